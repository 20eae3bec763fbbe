/** @file JSON values in Web Storage. If the browser denies access, pages work without them. */

/**
 * Return accessors for one stored value of this page. `read` returns null if there is none.
 * Readers' browsers hold entries from released sites, so keys and values must stay compatible.
 *
 * @param {"localStorage" | "sessionStorage"} storageName A name, since even the access can throw.
 * @param {string} name Unique within the page.
 * @returns {{read: () => unknown, write: (value: unknown) => void}}
 */
export function createStorageEntry(storageName, name) {
  const pagePath = location.pathname.replace(/\.html$/, "");
  const key = `justright:${pagePath}:${name}`;
  return {
    read() {
      try {
        return JSON.parse(window[storageName].getItem(key));
      } catch {
        return null;
      }
    },
    write(value) {
      try {
        window[storageName].setItem(key, JSON.stringify(value));
      } catch {
        // Storage is disabled or full.
      }
    },
  };
}
