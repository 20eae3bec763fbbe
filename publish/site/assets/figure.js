/** @file Connects the player to a page's HTML inputs, and to frames that the build rendered. */

import { HandleOverlay } from "../../../justright/widgets/browser/handles.js";
import { Player } from "../../../justright/widgets/browser/player.js";
import { loadImage } from "./images.js";
import { addInputListener } from "./input_listener.js";
import { createRetryScheduler } from "./retry.js";
import { UrlState } from "./url_state.js";

const LOAD_FAILED_CAPTION = "This picture did not load. Trying again…";

/**
 * The JSON that the build embeds in a figure.
 *
 * @typedef {object} FrameManifest
 * @property {string[][]} labels The label of each option of each control.
 * @property {string[]} altTexts The distinct alt texts.
 * @property {object[][]} dragRegions The distinct lists of drag regions.
 * @property {[string, number, [string, number][]][]} frames For each state, in row-major
 *   order: the caption, an index into `dragRegions`, and for each panel its image's
 *   name and an index into `altTexts`.
 */

/** Load the images of the frame for `state`, from the directory `baseUrl`. Return the frame. */
async function loadFrame(manifest, baseUrl, state, signal) {
  let frameIndex = 0;
  for (const [controlIndex, optionIndex] of state.entries()) {
    frameIndex = frameIndex * manifest.labels[controlIndex].length + optionIndex;
  }
  const [caption, regionsIndex, panels] = manifest.frames[frameIndex];
  const imagePromises = panels.map(([name, altIndex]) =>
    loadImage(`${baseUrl}/${name}.webp`, manifest.altTexts[altIndex], signal),
  );
  const images = await Promise.all(imagePromises);
  return { caption, images, dragRegions: manifest.dragRegions[regionsIndex] };
}

/** The inputs, images and caption of one figure, and the player that updates them. */
class FigureView {
  #figure;
  /** @type {FrameManifest} */
  #manifest;
  #inputs;
  #state; // The committed values. An input's own value may come from a touch that is a scroll.
  #tiles;
  #player;
  #overlays;
  #urlState;
  #scheduleRetry = createRetryScheduler(() => this.#player.invalidateCache());

  constructor(figure) {
    this.#figure = figure;
    this.#manifest = JSON.parse(figure.querySelector("script").textContent);
    this.#inputs = [...figure.querySelectorAll("input, select")];
    this.#state = this.#inputs.map((input) => Number(input.value));
    this.#tiles = [...figure.querySelectorAll(".jr-tile")];

    const controls = this.#inputs.map((input, index) => this.#createControl(input, index));
    this.#player = new Player(figure, {
      controls,
      fetchFrame: (state, isPrefetch, signal) => this.#fetchFrame(state, isPrefetch, signal),
      showFrame: (frame) => this.#showFrame(frame),
    });
    const setActiveControl = (index) => this.#player.setActiveControl(index);
    this.#overlays = this.#tiles.map((tile) => new HandleOverlay(tile, controls, setActiveControl));
    this.#urlState = new UrlState(figure, this.#inputs, this.#manifest.labels);
  }

  /** Restore the inputs from the URL, and enable them. */
  activate() {
    this.#urlState.restoreInputs();
    this.#inputs.forEach((input, index) => {
      addInputListener(input, () => this.#commitInputs());
      input.addEventListener("focus", () => this.#player.setActiveControl(index));
      input.addEventListener("pointerenter", () => this.#player.setActiveControl(index));
      input.disabled = false;
    });
    this.#figure.querySelector(".loading-notice").remove();
    this.#commitInputs();
  }

  #createControl(input, index) {
    return {
      optionCount: this.#manifest.labels[index].length,
      getValue: () => this.#state[index],
      setValue: (optionIndex) => {
        input.value = optionIndex;
        this.#commitInputs();
      },
    };
  }

  #commitInputs() {
    this.#inputs.forEach((input, index) => {
      const optionIndex = Number(input.value);
      const label = this.#manifest.labels[index][optionIndex];
      this.#state[index] = optionIndex;
      input.nextElementSibling.textContent = label;
      if (input.type === "range") input.setAttribute("aria-valuetext", label);
    });
    this.#player.handleControlChange();
    for (const overlay of this.#overlays) overlay.redraw();
    this.#urlState.saveInputs();
  }

  async #fetchFrame(state, isPrefetch, signal) {
    try {
      return await loadFrame(this.#manifest, this.#figure.dataset.frames, state, signal);
    } catch {
      if (signal.aborted) return null;
      const isCurrentState = String(state) === String(this.#state);
      if (isCurrentState) this.#scheduleRetry();
      return isPrefetch ? null : { caption: LOAD_FAILED_CAPTION };
    }
  }

  #showFrame(frame) {
    this.#figure.querySelector("[role=status]").textContent = frame.caption;
    if (!frame.images) return;
    frame.images.forEach(({ src, alt }, panelIndex) => {
      const image = this.#tiles[panelIndex].querySelector("img");
      image.loading = "eager";
      image.src = src;
      image.alt = alt;
      const regions = frame.dragRegions.filter((region) => region.panel === panelIndex);
      this.#overlays[panelIndex].setRegions(regions);
    });
  }
}

/**
 * Make a figure's controls and drag handles work.
 *
 * @param {HTMLElement} figure
 */
export function initializeFigure(figure) {
  const view = new FigureView(figure);
  view.activate();
}
