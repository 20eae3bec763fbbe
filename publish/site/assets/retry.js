/** @file Retries with exponential backoff. */

// Both are heuristics.
const FIRST_RETRY_DELAY_MS = 2000;
const MAX_RETRY_DELAY_MS = 15000;

/**
 * Return a function that schedules a call of `retry`, unless one is already scheduled.
 * The delay doubles each time. A scheduled call runs at once if the browser comes back online.
 *
 * @param {() => void} retry
 * @returns {() => void}
 */
export function createRetryScheduler(retry) {
  let delayMs = FIRST_RETRY_DELAY_MS;
  let timer;

  function retryNow() {
    clearTimeout(timer);
    timer = undefined;
    retry();
  }

  function scheduleRetry() {
    if (timer !== undefined) return;
    timer = setTimeout(retryNow, delayMs);
    delayMs = Math.min(2 * delayMs, MAX_RETRY_DELAY_MS);
  }

  window.addEventListener("online", () => {
    if (timer !== undefined) retryNow();
  });
  return scheduleRetry;
}
