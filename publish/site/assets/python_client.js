/**
 * @file The page's end of the protocol in worker.js. Python starts at the first check, and runs in
 * a Web Worker so that it can be terminated.
 */

const WORKER_URL = "python/worker.js";
const BYTES_PER_MEGABYTE = 1e6;
// Both are heuristics.
const SLOW_CHECK_WARNING_MS = 5000;
const DOWNLOAD_STALL_TIMEOUT_MS = 60000;

const LOAD_FAILED_MESSAGE = "Python did not load. Check your connection, and press Check again.";
const SLOW_CHECK_MESSAGE = "Still running. Does a loop never end? You can press Stop.";

function formatDownloadProgress(loadedBytes, totalBytes) {
  const loadedMegabytes = Math.round(loadedBytes / BYTES_PER_MEGABYTE);
  const totalMegabytes = Math.round(totalBytes / BYTES_PER_MEGABYTE);
  return `Loading Python: ${loadedMegabytes} of ${totalMegabytes} MB`;
}

/** Runs one check at a time in the worker. */
export class PythonClient {
  #worker = null;
  #pendingCheck = null;
  #timer; // Fires if the worker's next message is late.

  /** Whether a check is in progress. */
  get isBusy() {
    return this.#pendingCheck !== null;
  }

  /**
   * Grade a submission. Call it only while `isBusy` is false.
   *
   * @param {{name: string, record: string, code: string}} submission
   * @param {(status: string, fraction?: number) => void} onProgress
   * @returns {Promise<import("./task_form.js").Feedback>} It has no verdict if grading was
   *   stopped or Python failed.
   */
  checkSubmission(submission, onProgress) {
    this.#worker ??= this.#createWorker();
    return new Promise((resolve) => {
      this.#pendingCheck = { resolve, onProgress };
      onProgress("Loading Python…");
      this.#worker.postMessage(submission);
    });
  }

  /** Cancel the check in progress. The next check starts Python again. */
  cancelCheck() {
    this.#terminateWorker("Stopped. Your code is kept.");
  }

  #createWorker() {
    const worker = new Worker(WORKER_URL, { type: "module" });
    worker.onerror = () => this.#terminateWorker(LOAD_FAILED_MESSAGE);
    worker.onmessage = (event) => this.#handleMessage(event.data);
    return worker;
  }

  #handleMessage(message) {
    if (!this.#pendingCheck) return;
    const { onProgress } = this.#pendingCheck;
    clearTimeout(this.#timer);
    if (message.result) {
      this.#finishCheck(message.result);
    } else if (message.loadFailed) {
      this.#terminateWorker(LOAD_FAILED_MESSAGE);
    } else if (message.fatalError) {
      this.#terminateWorker(`Python stopped: ${message.fatalError}`);
    } else if (message.checking) {
      onProgress("Checking…");
      this.#timer = setTimeout(() => onProgress(SLOW_CHECK_MESSAGE), SLOW_CHECK_WARNING_MS);
    } else if (message.loaded < message.total) {
      const status = formatDownloadProgress(message.loaded, message.total);
      onProgress(status, message.loaded / message.total);
      const handleStall = () => this.#terminateWorker(LOAD_FAILED_MESSAGE);
      this.#timer = setTimeout(handleStall, DOWNLOAD_STALL_TIMEOUT_MS);
    } else {
      onProgress("Starting Python…");
    }
  }

  #terminateWorker(advice) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#finishCheck({ advice });
  }

  #finishCheck(feedback) {
    clearTimeout(this.#timer);
    this.#pendingCheck?.resolve(feedback);
    this.#pendingCheck = null;
  }
}
