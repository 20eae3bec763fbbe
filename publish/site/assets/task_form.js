/** @file What exercise and puzzle forms share: stored progress, and the display of feedback. */

import { createStorageEntry } from "./storage.js";

/**
 * The result of a check, as Python reports it. A message of the page itself has only `advice`.
 *
 * @typedef {object} Feedback
 * @property {string} [verdict]
 * @property {string} [advice]
 * @property {string} [details]
 * @property {string} [printed] The standard output of the submitted code.
 * @property {string} [colour] The color of the border.
 */

/**
 * The value in localStorage. Released sites have written these keys, so they cannot change.
 *
 * @typedef {object} Progress
 * @property {boolean} [passed] Whether any submission has passed.
 * @property {string} [code] An exercise's code.
 * @property {Feedback} [said] The feedback on exactly that code.
 * @property {number} [stage] A puzzle's stage index.
 */

/** Wraps the form of one exercise or puzzle. */
export class TaskForm {
  /** The JSON that the build embeds in the form. */
  data;
  /** @type {Progress} */
  progress;
  #form;
  #storageEntry;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.#form = form;
    this.#storageEntry = createStorageEntry("localStorage", form.name);
    this.data = JSON.parse(form.querySelector("script").textContent);
    this.progress = this.#storageEntry.read() ?? {};
  }

  /** Remove the loading notice, and enable the buttons. */
  enableButtons() {
    this.#form.querySelector(".loading-notice").remove();
    for (const button of this.#form.querySelectorAll("button")) button.disabled = false;
  }

  /**
   * Merge `changes` into the progress, and store it.
   *
   * @param {Progress} changes
   */
  saveProgress(changes) {
    Object.assign(this.progress, changes);
    this.#storageEntry.write(this.progress);
  }

  /**
   * Return whether `feedback` has the passing verdict, which the build names in the form.
   *
   * @param {Feedback} feedback
   */
  isPassing(feedback) {
    return feedback.verdict === this.#form.dataset.correctVerdict;
  }

  /**
   * Display `feedback`, and record a pass.
   *
   * @param {Feedback} feedback
   */
  showFeedback(feedback) {
    const isPassing = this.isPassing(feedback);
    if (isPassing) this.saveProgress({ passed: true });

    const box = this.#form.querySelector(".verdict");
    box.style.borderColor = feedback.colour ?? "";
    box.querySelector("b").textContent = feedback.verdict ?? "";
    box.querySelector("span").textContent = feedback.advice ?? "";
    box.querySelector("pre").textContent = formatDetails(feedback);
    const passedEarlierBadge = this.#form.querySelector(".passed");
    passedEarlierBadge.hidden = isPassing || !this.progress.passed;
  }

  /** Empty the feedback box. */
  clearFeedback() {
    this.showFeedback({});
  }
}

function formatDetails({ details, printed }) {
  const paragraphs = [];
  if (details) paragraphs.push(details);
  if (printed) paragraphs.push(`Your code printed:\n${printed}`);
  return paragraphs.join("\n\n");
}
