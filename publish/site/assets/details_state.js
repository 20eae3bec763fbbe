/** @file Keeps a page's `<details>` elements open across a reload. */

import { createStorageEntry } from "./storage.js";

/**
 * Restore the open state of each `<details>` element, and store it when it changes.
 * The state ends with the tab's session, so that a shared computer hides the answers again.
 */
export function persistOpenDetails() {
  document.querySelectorAll("main details").forEach((details, index) => {
    const entry = createStorageEntry("sessionStorage", `fold ${index}`);
    if (entry.read()) details.open = true;
    details.addEventListener("toggle", () => entry.write(details.open));
  });
}
