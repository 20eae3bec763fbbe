/** @file The form of a coding exercise: its editor, its buttons and its stored code. */

import { addKeyBindings, normalizeCharacters, resizeToContent } from "./code_editor.js";
import { PythonClient } from "./python_client.js";
import { TaskForm } from "./task_form.js";

const FILE_PROTOCOL_MESSAGE =
  "A page that is opened as a file cannot start Python. In the site's folder, type " +
  "“python -m http.server --bind 127.0.0.1”, and open http://127.0.0.1:8000. Or use the notebook.";
const PYTHON_BUSY_MESSAGE = "Another exercise is being checked. Wait for it, or press its Stop.";
const RESET_CONFIRMATION = "Replace your code with the empty exercise?";

const pythonClient = new PythonClient(); // All exercises of the page share it.

/** Handles the events of one exercise's form. */
class ExerciseForm {
  #form;
  #task;
  #editor;
  #isChecking = false;

  constructor(form) {
    this.#form = form;
    this.#task = new TaskForm(form);
    this.#editor = form.querySelector("textarea");
  }

  /** Add the listeners, and restore the stored code and feedback. */
  activate() {
    const { check: checkButton, stop: stopButton, restart: resetButton } = this.#form.elements;
    this.#form.addEventListener("submit", (event) => this.#handleSubmit(event));
    stopButton.addEventListener("click", () => {
      pythonClient.cancelCheck();
      checkButton.focus();
    });
    resetButton.addEventListener("click", () => this.#resetCode());
    this.#editor.addEventListener("input", () => this.#handleEdit());
    addKeyBindings(this.#editor);
    this.#task.enableButtons();
    this.#restoreProgress();
  }

  #restoreProgress() {
    const { code: storedCode, said: storedFeedback } = this.#task.progress;
    const editor = this.#editor;
    this.#task.showFeedback(storedFeedback ?? {});
    if (editor.value === editor.defaultValue) {
      editor.value = storedCode ?? editor.value;
    } else if (editor.value !== storedCode) {
      this.#handleEdit(); // The user typed before this script loaded.
    }
    resizeToContent(editor);
  }

  #handleEdit() {
    const storedFeedback = this.#task.progress.said;
    if (storedFeedback) this.#showOutdatedFeedback(storedFeedback);
    this.#task.saveProgress({ code: this.#editor.value, said: undefined });
    resizeToContent(this.#editor);
  }

  #resetCode() {
    const editor = this.#editor;
    if (editor.value === editor.defaultValue || !confirm(RESET_CONFIRMATION)) return;
    editor.value = editor.defaultValue;
    this.#handleEdit();
    this.#task.clearFeedback();
  }

  #handleSubmit(event) {
    event.preventDefault();
    if (this.#isChecking) return;
    if (location.protocol === "file:") this.#task.showFeedback({ advice: FILE_PROTOCOL_MESSAGE });
    else if (pythonClient.isBusy) this.#task.showFeedback({ advice: PYTHON_BUSY_MESSAGE });
    else this.#checkCode();
  }

  async #checkCode() {
    normalizeCharacters(this.#editor);
    const code = this.#editor.value;
    this.#task.saveProgress({ code, said: undefined });
    this.#task.clearFeedback();

    this.#setChecking(true);
    const submission = { name: this.#form.name, record: this.#task.data, code };
    const feedback = await pythonClient.checkSubmission(submission, (status, fraction) => {
      this.#showStatus(status, fraction);
    });
    this.#setChecking(false);

    if (!feedback.verdict) {
      this.#task.showFeedback(feedback);
    } else if (code !== this.#editor.value) {
      this.#showOutdatedFeedback(feedback);
    } else {
      this.#task.saveProgress({ said: feedback });
      this.#task.showFeedback(feedback);
    }
  }

  #setChecking(isChecking) {
    this.#isChecking = isChecking;
    this.#form.elements.check.ariaDisabled = isChecking ? "true" : null;
    this.#form.elements.stop.hidden = !isChecking;
    this.#form.querySelector(".busy").hidden = !isChecking;
  }

  /** Without a `fraction`, the progress bar is indeterminate. */
  #showStatus(status, fraction) {
    const [progressBar, statusElement] = this.#form.querySelector(".busy").children;
    if (statusElement.textContent !== status) statusElement.textContent = status;
    if (fraction === undefined) progressBar.removeAttribute("value");
    else progressBar.value = fraction;
  }

  /** A verdict applies only to the code that was checked. A failure's details help with an edit. */
  #showOutdatedFeedback(feedback) {
    if (this.#task.isPassing(feedback)) {
      this.#task.saveProgress({ passed: true });
      this.#task.clearFeedback();
    } else {
      this.#task.showFeedback({ ...feedback, verdict: "Before your edit:", colour: "" });
    }
  }
}

/**
 * Make an exercise's form work.
 *
 * @param {HTMLFormElement} form
 */
export function initializeExercise(form) {
  const exerciseForm = new ExerciseForm(form);
  exerciseForm.activate();
}
