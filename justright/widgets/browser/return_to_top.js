/**
 * @file The entry point of the output that `return_to_top` displays. It scrolls a notebook back
 * to its first cell after Run All Cells.
 */

/* global element -- JupyterLab defines it as the output's DOM node. */

// These values are heuristics.
const POLL_INTERVAL_MS = 50;
const MAX_ACTIVE_CELL_RETRIES = 400; // A notebook that has just opened may take seconds to render.
const MAX_SCROLL_ATTEMPTS = 200;
const REQUIRED_CONSECUTIVE_PASSES = 10;
const MIN_CELL_COUNT = 3; // With fewer, running only the first cell also activates the last.

/** Run All activates the last cell at once. So if that cell is active now, the user ran all. */
function scrollToTopAfterRunAll(remainingRetries) {
  if (!document.querySelector(".jp-Notebook")) return; // Such as in Colab or VS Code.
  const notebook =
    element.closest(".jp-Notebook") ?? document.querySelector(".jp-Notebook:focus-within");
  const activeCell = notebook?.querySelector(".jp-Cell.jp-mod-active");
  if (!activeCell) {
    if (remainingRetries > 0) {
      setTimeout(scrollToTopAfterRunAll, POLL_INTERVAL_MS, remainingRetries - 1);
    }
    return;
  }
  const cells = [...notebook.querySelectorAll(".jp-Cell")];
  if (activeCell === cells.at(-1) && cells.length >= MIN_CELL_COUNT) scrollUntilStable(notebook);
}

/**
 * JupyterLab 4.4 hides the cells outside the viewport, which then cannot take the focus, and it
 * scrolls back to the last cell when outputs resize. So repeat, unless the user intervenes.
 */
function scrollUntilStable(notebook) {
  let hasUserInput = false;
  function recordUserInput() {
    hasUserInput = true;
  }
  for (const eventType of ["wheel", "pointerdown", "keydown"]) {
    window.addEventListener(eventType, recordUserInput, { capture: true, once: true });
  }

  function attemptScroll(remainingAttempts, passCount) {
    if (hasUserInput || remainingAttempts === 0) return;
    if (passCount === REQUIRED_CONSECUTIVE_PASSES) return;
    const wasAtTop = selectFirstCell(notebook);
    const nextPassCount = wasAtTop ? passCount + 1 : 0;
    setTimeout(attemptScroll, POLL_INTERVAL_MS, remainingAttempts - 1, nextPassCount);
  }
  attemptScroll(MAX_SCROLL_ATTEMPTS, 0);
}

/** Focus the first cell and scroll to it. Return whether it was already active and at the top. */
function selectFirstCell(notebook) {
  const viewport = notebook.querySelector(".jp-WindowedPanel-outer");
  const cell = notebook.querySelector(".jp-Cell");
  const isFirstCell = (cell.dataset.windowedListIndex ?? "0") === "0";
  const wasAtTop = isFirstCell && cell.matches(".jp-mod-active") && !viewport?.scrollTop;
  if (isFirstCell && !wasAtTop) cell.focus({ preventScroll: true });
  viewport?.scrollTo(0, 0);
  return wasAtTop;
}

scrollToTopAfterRunAll(MAX_ACTIVE_CELL_RETRIES);
