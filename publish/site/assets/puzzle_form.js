/**
 * @file The form of a puzzle. The build has graded every sequence of answers, so this is a state
 * machine over the stages that it embeds: `case` counts the answered cases, `said` is the feedback
 * on the last answer, and `next` has the following stage's index for each option.
 */

import { TaskForm } from "./task_form.js";

const FIRST_STAGE_INDEX = 0;

/**
 * Make a puzzle's form work, and restore its stored stage.
 *
 * @param {HTMLFormElement} form
 */
export function initializePuzzle(form) {
  const task = new TaskForm(form);
  const stages = task.data;
  const { check: checkButton, next: nextButton, restart: restartButton } = form.elements;
  const radioButtons = form.elements.option;

  /** With `isReview`, show the last answered case and its feedback, instead of the next case. */
  function enterStage(stageIndex, { isReview }) {
    task.saveProgress({ stage: stageIndex });
    const stage = stages[stageIndex];
    const isFinished = !stage.next;
    const isAnswered = isReview || isFinished;

    const visibleCaseIndex = isAnswered ? stage.case - 1 : stage.case;
    form.querySelectorAll(".case").forEach((caseElement, index) => {
      caseElement.hidden = index !== visibleCaseIndex;
    });
    updateControls(isAnswered, isFinished);
    if (isAnswered || stageIndex === FIRST_STAGE_INDEX) task.showFeedback(stage.said);
    else task.clearFeedback();
  }

  function updateControls(isAnswered, isFinished) {
    if (!isAnswered) form.reset();
    form.querySelector(".options").disabled = isAnswered;
    // Check keeps its position and the focus, so a second tap or Enter cannot reach "Next case".
    checkButton.ariaDisabled = isAnswered ? "true" : null;
    nextButton.hidden = !isAnswered || isFinished;
    restartButton.hidden = !isFinished;
    form.querySelector(".last").hidden = !isFinished;
  }

  function submitAnswer(event) {
    event.preventDefault();
    if (checkButton.ariaDisabled) return;
    const nextStageIndex = stages[task.progress.stage].next[radioButtons.value];
    enterStage(nextStageIndex, { isReview: true });
    checkButton.focus({ preventScroll: true });
  }

  function presentCase(stageIndex) {
    enterStage(stageIndex, { isReview: false });
    radioButtons[0].focus({ preventScroll: true });
    form.scrollIntoView();
  }

  form.addEventListener("submit", submitAnswer);
  nextButton.addEventListener("click", () => presentCase(task.progress.stage));
  restartButton.addEventListener("click", () => presentCase(FIRST_STAGE_INDEX));
  task.enableButtons();
  const hasValidStage = task.progress.stage in stages;
  enterStage(hasValidStage ? task.progress.stage : FIRST_STAGE_INDEX, { isReview: false });
}
