/**
 * @file The entry point that anywidget loads for a live figure.
 * It connects the player to the ipywidgets controls, and to the kernel that renders the frames.
 */

import { HandleOverlay } from "./handles.js";
import { KernelClient, releaseFrame } from "./kernel_client.js";
import { Player } from "./player.js";
import { commitReadout, createControl } from "./widget_controls.js";

const ATTACH_POLL_INTERVAL_MS = 20; // About one screen refresh.
const VIEW_HTML =
  '<div class="jr-tile"><img alt="" draggable="false"></div><div class="jr-caption"></div>';

/** Keep a double click on an answer from opening its cell's source, which has every verdict. */
function installDoubleClickGuard() {
  // Each figure loads its own copy of this module. They share a listener, so it is added once.
  window.justRightDoubleClickGuard ??= (event) => {
    if (event.target.closest?.(".jp-MarkdownOutput details")) event.stopPropagation();
  };
  window.addEventListener("dblclick", window.justRightDoubleClickGuard, { capture: true });
}

/** Resolve to the figure that contains `element`. ipywidgets attaches a view after rendering it. */
function waitForFigure(element) {
  return new Promise((resolve) => {
    function poll() {
      const figure = element.closest(".jr-live");
      if (figure) resolve(figure);
      else setTimeout(poll, ATTACH_POLL_INTERVAL_MS);
    }
    poll();
  });
}

/** Handle hover, focus and typed values on the figure's control widgets, until `signal` aborts. */
function addControlListeners(figure, controls, player, signal) {
  function addListener(eventType, handleEvent) {
    function dispatchToControl(event) {
      const widgets = [...figure.querySelector(".jr-controls").children];
      const controlIndex = widgets.findIndex((widget) => widget.contains(event.target));
      if (controlIndex >= 0) handleEvent(event, controlIndex);
    }
    figure.addEventListener(eventType, dispatchToControl, { signal });
  }

  addListener("focusin", (_, controlIndex) => player.setActiveControl(controlIndex));
  addListener("pointerover", (_, controlIndex) => player.setActiveControl(controlIndex));
  addListener("focusout", ({ target }, controlIndex) => {
    if (target.matches(".widget-readout")) commitReadout(target, controls[controlIndex]);
  });
  addListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches(".widget-readout")) {
      event.preventDefault();
      event.target.blur();
    }
  });
}

/** The image, caption and drag handles of one figure, and the player that updates them. */
class FigureView {
  #element;
  #image;
  #caption;
  #controls;
  #client;
  #player;
  #overlay;
  #abortController = new AbortController();

  constructor(element, figure, channel, controls) {
    this.#element = element;
    this.#image = element.querySelector("img");
    this.#caption = element.querySelector(".jr-caption");
    this.#controls = controls;
    this.#client = new KernelClient(channel, () => this.#player.invalidateCache());
    this.#player = new Player(figure, {
      controls,
      fetchFrame: (state, isPrefetch) => this.#client.requestFrame(state, isPrefetch),
      showFrame: (frame) => this.#showFrame(frame),
      releaseFrame,
    });
    const tile = element.querySelector(".jr-tile");
    this.#overlay = new HandleOverlay(tile, controls, (controlIndex) => {
      this.#player.setActiveControl(controlIndex);
    });

    const { signal } = this.#abortController;
    window.addEventListener("pagehide", () => this.#client.setAttached(false), { signal });
    for (const { model, trait } of controls) model.on(`change:${trait}`, this.#handleControlChange);
    addControlListeners(figure, controls, this.#player, signal);
  }

  dispose() {
    this.#abortController.abort();
    for (const { model, trait } of this.#controls) {
      model.off(`change:${trait}`, this.#handleControlChange);
    }
    this.#player.dispose();
    this.#client.dispose();
  }

  #handleControlChange = () => {
    this.#player.handleControlChange();
    this.#overlay.redraw();
  };

  /** The previous image stays until the new one has loaded, and the caption changes with it. */
  #showFrame(frame) {
    this.#image.onload = () => this.#handleFrameLoaded(frame);
    if (frame.images) this.#image.src = frame.images[0].src;
    if (!frame.images || this.#image.complete) this.#handleFrameLoaded(frame);
  }

  #handleFrameLoaded(frame) {
    this.#caption.role = frame.images ? "status" : "alert";
    if (this.#caption.textContent !== frame.caption) this.#caption.textContent = frame.caption;
    if (frame.images) this.#overlay.setRegions(frame.dragRegions);
    const aspectRatio = this.#image.naturalWidth / this.#image.naturalHeight;
    this.#element.style.setProperty("--image-aspect-ratio", aspectRatio);
    this.#element.classList.toggle("jr-ready", true); // Unlike add(), it makes no needless write.
    this.#element.classList.toggle("jr-blank", !this.#image.src);
    this.#client.setAttached(true);
  }
}

/**
 * Render one view of a figure. This is anywidget's lifecycle hook.
 *
 * @param {{model: object, el: HTMLElement}} context
 * @returns {Promise<() => void>} The function that anywidget calls when it removes the view.
 */
async function render({ model, el: element }) {
  const channel = await model.widget_manager.get_model(model.get("channel_id"));
  const descriptions = model.get("controls");
  const controls = await Promise.all(
    descriptions.map((description) => createControl(channel, description)),
  );
  element.innerHTML = VIEW_HTML;
  const figure = await waitForFigure(element);
  const view = new FigureView(element, figure, channel, controls);
  return () => view.dispose();
}

installDoubleClickGuard();

export default { render };
