/** @file Distinguishes a touch that moves a slider from one that scrolls the page. */

const HORIZONTAL_DRAG_THRESHOLD_PX = 8; // A heuristic.

/**
 * Call `onInput` when the user changes `input` on purpose.
 *
 * A browser moves a range input as soon as it is touched, even at the start of a scroll. So a
 * touch's change is deferred until it moves horizontally or ends, and reverted if the page scrolls.
 *
 * @param {HTMLInputElement | HTMLSelectElement} input
 * @param {() => void} onInput
 */
export function addInputListener(input, onInput) {
  let pendingTouch = null;

  function commitChange() {
    pendingTouch = null;
    onInput();
  }

  input.addEventListener("pointerdown", (event) => {
    pendingTouch = null;
    if (event.pointerType === "touch" && input.type === "range") {
      pendingTouch = {
        startX: event.clientX,
        startY: event.clientY,
        startValue: input.value,
        isScroll: false,
      };
    }
  });
  input.addEventListener("pointermove", (event) => {
    if (!pendingTouch) return;
    const distanceX = Math.abs(event.clientX - pendingTouch.startX);
    const distanceY = Math.abs(event.clientY - pendingTouch.startY);
    if (distanceX > Math.max(HORIZONTAL_DRAG_THRESHOLD_PX, distanceY)) commitChange();
  });
  input.addEventListener("pointerup", commitChange);
  input.addEventListener("keydown", () => {
    pendingTouch = null;
  });
  input.addEventListener("pointercancel", () => {
    if (!pendingTouch) return;
    pendingTouch.isScroll = true;
    input.value = pendingTouch.startValue;
  });
  input.addEventListener("input", () => {
    if (!pendingTouch) onInput();
    else if (pendingTouch.isScroll) input.value = pendingTouch.startValue;
  });
}
