/** @file An overlay on a figure's image, in which a drag sets the figure's controls. */

import { findNearestIndex } from "./arrays.js";
import { getSliderAxes, layOutOverlay } from "./handle_layout.js";

/** @import { DragRegion } from "./handle_layout.js" */
/** @import { Control } from "./player.js" */

const DRAG_THRESHOLD_PX = 4; // A heuristic: a pointer that moves no farther has clicked.

/** Return the inline style for a box whose values are fractions of the overlay's size. */
function formatStyle(box) {
  const declarations = Object.entries(box).map(([name, fraction]) => `${name}:${100 * fraction}%`);
  return declarations.join(";");
}

/** Draws the drag handles of one image, and turns pointer events into values of the controls. */
export class HandleOverlay {
  #controls;
  #onControlHover;
  #overlay = document.createElement("div");
  #itemsByElement = new WeakMap();
  #regions = [];
  #gesture = null; // Not null while the primary pointer is down.

  /**
   * @param {HTMLElement} tile The image's container, to which the overlay is appended.
   * @param {Control[]} controls
   * @param {(controlIndex: number) => void} onControlHover Called when the pointer enters a region.
   */
  constructor(tile, controls, onControlHover) {
    this.#controls = controls;
    this.#onControlHover = onControlHover;

    const overlay = this.#overlay;
    overlay.className = "jr-handles";
    overlay.addEventListener("pointerdown", (event) => this.#handlePointerDown(event));
    overlay.addEventListener("pointermove", (event) => this.#handlePointerMove(event));
    overlay.addEventListener("pointerup", (event) => this.#handlePointerUp(event));
    overlay.addEventListener("pointercancel", () => this.#endGesture());
    overlay.addEventListener("pointerover", (event) => this.#handlePointerOver(event));
    // JupyterLab would start to select cells, or to drag the image.
    overlay.addEventListener("mousedown", (event) => event.preventDefault());
    tile.append(overlay);
  }

  /**
   * Replace the drag regions with those of a new frame, and redraw.
   *
   * @param {DragRegion[]} regions
   */
  setRegions(regions) {
    this.#regions = regions;
    this.redraw();
  }

  /** Move the handles to the current values of the controls. */
  redraw() {
    const items = layOutOverlay(this.#regions, this.#controls);
    // Elements are reused, because removing the target of a touch would end its drag.
    const elements = this.#overlay.children;
    while (elements.length > items.length) this.#overlay.lastChild.remove();
    while (elements.length < items.length) this.#overlay.append(document.createElement("div"));
    items.forEach((item, index) => this.#updateElement(elements[index], item));
  }

  #updateElement(element, item) {
    const style = formatStyle(item.box);
    const previousItem = this.#itemsByElement.get(element);
    if (previousItem?.className !== item.className || previousItem.style !== style) {
      element.className = item.className;
      element.style.cssText = style;
    }
    this.#itemsByElement.set(element, { ...item, style });
  }

  #handlePointerDown(event) {
    const item = this.#itemsByElement.get(event.target);
    if (!item || event.button !== 0 || !event.isPrimary) return;
    this.#gesture = {
      regionIndex: item.regionIndex,
      pointIndex: item.pointIndex,
      isOnHandle: item.isHandle,
      startX: event.clientX,
      startY: event.clientY,
      // A touch outside a handle may be the start of a scroll, so it only counts as a tap.
      isDragging: !item.isHandle && event.pointerType !== "touch",
      hasMoved: false,
    };
    this.#overlay.setPointerCapture(event.pointerId);
    if (this.#gesture.isDragging) this.#setControlsFromPointer(event);
  }

  #handlePointerMove(event) {
    const gesture = this.#gesture;
    if (!gesture || !this.#regions[gesture.regionIndex]) return;
    const distance = Math.hypot(event.clientX - gesture.startX, event.clientY - gesture.startY);
    if (distance > DRAG_THRESHOLD_PX) {
      gesture.hasMoved = true;
      if (gesture.isOnHandle) gesture.isDragging = true;
    }
    if (gesture.isDragging) this.#setControlsFromPointer(event);
  }

  #handlePointerUp(event) {
    const gesture = this.#gesture;
    if (gesture && !gesture.isDragging && !gesture.hasMoved) this.#handleClick(event);
    this.#endGesture();
  }

  /** A click in a region acts like a drag to there. A click on a sandbox's point removes it. */
  #handleClick(event) {
    const { regionIndex, pointIndex, isOnHandle } = this.#gesture;
    const region = this.#regions[regionIndex];
    if (!region) return;
    if (!isOnHandle) {
      this.#setControlsFromPointer(event);
    } else if (region.sandboxIndex !== undefined) {
      const sandbox = this.#controls[region.sandboxIndex];
      const otherRows = sandbox.getValue().filter((_, index) => index !== pointIndex);
      sandbox.setValue(otherRows);
    }
  }

  #endGesture() {
    this.#gesture = null;
  }

  #handlePointerOver(event) {
    const item = this.#itemsByElement.get(event.target);
    if (!item || this.#gesture) return;
    const region = this.#regions[item.regionIndex];
    const [axis] = getSliderAxes(region);
    if (axis) this.#onControlHover(region[axis].control);
  }

  #setControlsFromPointer(event) {
    const region = this.#regions[this.#gesture.regionIndex];
    const { left, top, width, height } = this.#overlay.getBoundingClientRect();
    const position = { x: (event.clientX - left) / width, y: (event.clientY - top) / height };
    if (region.sandboxIndex === undefined) this.#moveSliders(region, position);
    else this.#moveSandboxPoint(region, position);
  }

  #moveSliders(region, position) {
    for (const axis of getSliderAxes(region)) {
      const control = this.#controls[region[axis].control];
      control.setValue(findNearestIndex(region[axis].positions, position[axis]));
    }
  }

  /** Move the gesture's point. A gesture that did not start on a point adds one. */
  #moveSandboxPoint(region, position) {
    const sandbox = this.#controls[region.sandboxIndex];
    const rows = [...sandbox.getValue()];
    this.#gesture.pointIndex ??= rows.length;
    const { pointIndex } = this.#gesture;
    const dataX = region.x.values[findNearestIndex(region.x.positions, position.x)];
    const dataY = region.y.values[findNearestIndex(region.y.positions, position.y)];
    const classLabel = rows[pointIndex]?.[2] ?? sandbox.getSelectedClass();
    rows[pointIndex] = [dataX, dataY, classLabel];
    sandbox.setValue(rows);
  }
}
