/**
 * @file Mirrors each control that is not at its default in the query string, such as
 * `?two_errors.degree=3`. So a reload restores the controls, and a link shares them.
 */

import { findNearestIndex } from "../../../justright/widgets/browser/arrays.js";

const URL_DEBOUNCE_MS = 150; // A heuristic. Browsers limit the rate of history.replaceState.

// All figures of the page share these.
const pageUrl = new URL(location.href);
let urlUpdateTimer;

function scheduleUrlUpdate() {
  clearTimeout(urlUpdateTimer);
  urlUpdateTimer = setTimeout(() => {
    history.replaceState(null, "", location.pathname + pageUrl.search + location.hash);
  }, URL_DEBOUNCE_MS);
}

/** Return the index of the label that equals `text` or is numerically nearest, or undefined. */
function findOptionIndex(labels, text) {
  if (labels.includes(text)) return labels.indexOf(text);
  const optionValues = labels.map(Number);
  if (text && Number.isFinite(Number(text)) && optionValues.every(Number.isFinite)) {
    return findNearestIndex(optionValues, Number(text));
  }
  return undefined;
}

/** Resolve to whether the browser allowed `text` to be copied. */
async function copyToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false; // The permission was denied, or an insecure origin has no clipboard API.
  }
}

/** Synchronizes one figure's inputs with the page's URL, and with the figure's share link. */
export class UrlState {
  #figureId;
  #parameters;
  #shareLink;
  #shareLinkText;

  /**
   * @param {HTMLElement} figure
   * @param {(HTMLInputElement | HTMLSelectElement)[]} inputs Still at their default values.
   * @param {string[][]} labelsByInput The label of each option of each input.
   */
  constructor(figure, inputs, labelsByInput) {
    this.#figureId = figure.id;
    this.#parameters = inputs.map((input, index) => ({
      name: `${figure.id}.${input.name}`,
      input,
      labels: labelsByInput[index],
      defaultValue: input.value,
    }));
    this.#shareLink = figure.nextElementSibling.querySelector(".share");
    this.#shareLinkText = this.#shareLink.textContent;
    this.#shareLink.addEventListener("click", (event) => this.#handleShareClick(event));
  }

  /** Set the inputs from the query string. Invalid values are ignored. */
  restoreInputs() {
    for (const { name, input, labels } of this.#parameters) {
      const optionIndex = findOptionIndex(labels, pageUrl.searchParams.get(name));
      if (optionIndex !== undefined) input.value = optionIndex;
    }
  }

  /** Write the inputs to the query string and to the share link. */
  saveInputs() {
    const figureQuery = new URLSearchParams();
    for (const { name, input, labels, defaultValue } of this.#parameters) {
      if (input.value === defaultValue) {
        pageUrl.searchParams.delete(name);
      } else {
        pageUrl.searchParams.set(name, labels[input.value]);
        figureQuery.set(name, labels[input.value]);
      }
    }
    this.#shareLink.href = `?${figureQuery}#${this.#figureId}`;
    this.#shareLink.textContent = this.#shareLinkText;
    scheduleUrlUpdate();
  }

  async #handleShareClick(event) {
    event.preventDefault();
    history.replaceState(null, "", `${pageUrl.search}#${this.#figureId}`);
    const isCopied = await copyToClipboard(location.href);
    this.#shareLink.textContent = isCopied ? "Link copied" : "Copy the address bar";
  }
}
