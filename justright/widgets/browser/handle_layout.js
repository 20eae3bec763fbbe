/**
 * @file Computes the boxes of a figure's drag regions and handles. Every position is a fraction
 * of the image's size, from its top left corner. handle_boxes.py has the same geometry.
 */

import { findNearestIndex } from "./arrays.js";

/** @import { Control } from "./player.js" */

/**
 * @typedef {object} DragAxis
 * @property {number[]} positions The position of each option, or one fixed position.
 * @property {number} [control] The index of the control that this axis sets.
 * @property {number[]} [values] In a sandbox, the data coordinate of each position.
 */

/**
 * @typedef {object} DragRegion
 * @property {number} panel The index of its panel.
 * @property {number[]} box Left, top, right and bottom.
 * @property {DragAxis} [x]
 * @property {DragAxis} [y]
 * @property {number} [sandboxIndex] The index of the control, if the region is a sandbox.
 */

/**
 * The description of one element of the overlay: a region, or a handle in it.
 *
 * @typedef {object} OverlayItem
 * @property {string} className
 * @property {Record<string, number>} box The CSS properties that position the element.
 * @property {number} regionIndex
 * @property {boolean} isHandle
 * @property {number} [pointIndex] The row of the sandbox that the handle moves.
 */

/**
 * Return the axes of `region` that set a slider. A sandbox has none.
 *
 * @param {DragRegion} region
 * @returns {("x" | "y")[]}
 */
export function getSliderAxes(region) {
  return ["x", "y"].filter((axis) => region[axis]?.control !== undefined);
}

/**
 * Return an item for each region, followed by the items for its handles.
 *
 * @param {DragRegion[]} regions
 * @param {Control[]} controls
 * @returns {OverlayItem[]}
 */
export function layOutOverlay(regions, controls) {
  return regions.flatMap((region, regionIndex) => {
    const isSandbox = region.sandboxIndex !== undefined;
    const handles = isSandbox
      ? layOutPointHandles(region, controls[region.sandboxIndex].getValue())
      : [layOutSliderHandle(region, controls)];
    return [
      { ...layOutRegion(region), regionIndex, isHandle: false },
      ...handles.map((handle) => ({ ...handle, regionIndex, isHandle: true })),
    ];
  });
}

/** Return the CSS class that selects the cursor and the shape of a handle. */
function getKindClass(region) {
  if (region.sandboxIndex !== undefined) return "jr-points";
  return `jr-${getSliderAxes(region).join("")}`;
}

function layOutRegion(region) {
  const [left, top, right, bottom] = region.box;
  return {
    className: `jr-zone ${getKindClass(region)}`,
    box: { left, top, width: right - left, height: bottom - top },
  };
}

function layOutSliderHandle(region, controls) {
  const [left, top, right, bottom] = region.box;
  const x = getSliderPosition(region.x, controls) ?? left;
  const y = getSliderPosition(region.y, controls);
  if (y === undefined) {
    return {
      className: "jr-grip jr-x jr-bar",
      box: { left: clamp(x, left, right), top, height: bottom - top },
    };
  }
  return layOutRingHandle(region, x, y);
}

function layOutPointHandles(region, rows) {
  return rows.map(([dataX, dataY], pointIndex) => {
    const x = region.x.positions[findNearestIndex(region.x.values, dataX)];
    const y = region.y.positions[findNearestIndex(region.y.values, dataY)];
    return { ...layOutRingHandle(region, x, y), pointIndex };
  });
}

function layOutRingHandle(region, x, y) {
  const [left, top, right, bottom] = region.box;
  return {
    className: `jr-grip ${getKindClass(region)}`,
    box: { left: clamp(x, left, right), top: clamp(y, top, bottom) },
  };
}

function getSliderPosition(dragAxis, controls) {
  if (!dragAxis) return undefined;
  if (dragAxis.control === undefined) return dragAxis.positions[0];
  return dragAxis.positions[controls[dragAxis.control].getValue()];
}

function clamp(value, minimum, maximum) {
  return Math.min(Math.max(value, minimum), maximum);
}
