/** @file Loads the images of frames over an unreliable connection. */

import { createRetryScheduler } from "./retry.js";

const IMAGE_TIMEOUT_MS = 20000; // A heuristic.

/**
 * Load an image. Reject if the request fails or times out, or if `signal` aborts.
 *
 * @param {string} url
 * @param {string} altText
 * @param {AbortSignal} signal
 * @returns {Promise<HTMLImageElement>}
 */
export function loadImage(url, altText, signal) {
  return new Promise((resolve, reject) => {
    const image = new Image();
    image.alt = altText;
    image.src = url;
    const timer = setTimeout(cancelRequest, IMAGE_TIMEOUT_MS);

    function cancelRequest() {
      image.src = "";
      reject(new Error(`The request for ${url} was aborted or timed out.`));
    }

    function removeCancelTriggers() {
      clearTimeout(timer);
      signal.removeEventListener("abort", cancelRequest);
    }

    signal.addEventListener("abort", cancelRequest);
    image.onload = () => {
      removeCancelTriggers();
      resolve(image);
    };
    image.onerror = () => {
      removeCancelTriggers();
      reject(new Error(`The request for ${url} failed.`));
    };
  });
}

/** Reload the page's frame images that have failed: now, and after each later error. */
export function retryFailedImages() {
  document.addEventListener("error", createRetryScheduler(reloadFailedImages), { capture: true });
  reloadFailedImages();
}

function reloadFailedImages() {
  for (const image of document.querySelectorAll("img[src^='frames/']")) {
    const hasFailed = image.complete && image.naturalWidth === 0;
    if (hasFailed) image.src = image.getAttribute("src");
  }
}
