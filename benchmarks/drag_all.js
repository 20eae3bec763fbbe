/**
 * @file Drags each slider or panel that has the attribute `data-drag`, and measures how many
 * screen refreshes a second show a new image. The file is one function, for `page.evaluate`.
 *
 * It sets `window.rates` to a promise of one pair for each element: the rate over uncached frames
 * (null if the figure has already been dragged), and the rate over cached frames.
 */

/* global frameTimes -- sliders.py appends the time of each image load to it. */

() => {
  const POINTER_INTERVAL_MS = 8; // A mouse that reports at 125 Hz.
  // The other values are heuristics.
  const SCROLL_DELAYS_MS = [300, 700]; // Scroll twice, since the layout may shift.
  const PRESS_DELAY_MS = 400;
  const HANDLE_OFFSET_PX = 8;
  const UNCACHED_SWEEP = { durationMs: 800, passCount: 1 };
  const WARM_UP_SWEEP = { durationMs: 1500, passCount: 4 };
  const CACHED_SWEEP = { durationMs: 1000, passCount: 8 };

  let refreshCount = 0;

  function sleep(durationMs) {
    return new Promise((resolve) => setTimeout(resolve, durationMs));
  }

  function countRefreshes() {
    if (frameTimes.length > 0) refreshCount += 1;
    frameTimes.length = 0;
    requestAnimationFrame(countRefreshes);
  }

  /** Return a simulated mouse. Its positions run from 0 to 1, from left to right of `element`. */
  function createMouse(element) {
    const handle = element.querySelector(".noUi-handle"); // Null for a panel.
    const track = element.querySelector(".noUi-base") ?? element;
    const { x, y, width, height } = track.getBoundingClientRect();
    const eventPrefix = handle ? "mouse" : "pointer";
    const moveTarget = handle ? document.documentElement : element;

    function dispatchMouseEvent(target, action, clientX) {
      const event = new PointerEvent(eventPrefix + action, {
        clientX,
        clientY: y + height / 2,
        buttons: action === "up" ? 0 : 1,
        bubbles: true,
        pointerId: 1,
        isPrimary: true,
      });
      target.dispatchEvent(event);
    }

    return {
      press() {
        const clientX = handle ? handle.getBoundingClientRect().x + HANDLE_OFFSET_PX : x;
        dispatchMouseEvent(handle ?? element, "down", clientX);
      },
      moveTo: (position) => dispatchMouseEvent(moveTarget, "move", x + width * position),
      release: () => dispatchMouseEvent(moveTarget, "up", x),
    };
  }

  /** Move the mouse back and forth. Resolve to the refreshes a second that had a new image. */
  async function measureSweep(mouse, { durationMs, passCount }) {
    const startTime = performance.now();
    const interval = setInterval(() => {
      const elapsedPasses = ((performance.now() - startTime) / durationMs) * passCount;
      const triangleWave = 1 - Math.abs((elapsedPasses % 2) - 1);
      mouse.moveTo(triangleWave);
    }, POINTER_INTERVAL_MS);
    refreshCount = 0;
    await sleep(durationMs);
    clearInterval(interval);
    return (1000 * refreshCount) / (performance.now() - startTime);
  }

  async function measureDrag(element) {
    document.activeElement.blur();
    for (const delayMs of SCROLL_DELAYS_MS) {
      element.scrollIntoView({ block: "center" });
      await sleep(delayMs);
    }
    const mouse = createMouse(element);
    mouse.press();
    mouse.moveTo(0);
    await sleep(PRESS_DELAY_MS);
    const uncachedRate = await measureSweep(mouse, UNCACHED_SWEEP);
    await measureSweep(mouse, WARM_UP_SWEEP);
    const cachedRate = await measureSweep(mouse, CACHED_SWEEP);
    mouse.release();
    return { uncachedRate, cachedRate };
  }

  async function measureAllDrags() {
    const rates = [];
    const draggedFigures = new Set();
    for (const element of document.querySelectorAll("[data-drag]")) {
      const { uncachedRate, cachedRate } = await measureDrag(element);
      const figure = element.closest(".jr-live") ?? element;
      rates.push([draggedFigures.has(figure) ? null : uncachedRate, cachedRate]);
      draggedFigures.add(figure);
    }
    return rates;
  }

  countRefreshes();
  window.rates = measureAllDrags();
};
