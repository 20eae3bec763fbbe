/** @file Makes a `<textarea>` usable as an editor for Python. */

const INDENT = "    ";
const SPARE_ROW_COUNT = 2; // As in the template, so that the height does not change on load.
// A phone's keyboard, or text pasted from the page, brings characters that Python rejects.
const ASCII_REPLACEMENTS = new Map([
  ["\u00a0", " "],
  ["\t", INDENT],
  ["“", '"'],
  ["”", '"'],
  ["‘", "'"],
  ["’", "'"],
  ["−", "-"],
]);

/**
 * Replace tabs and typographic characters in place, preserving the selection.
 *
 * @param {HTMLTextAreaElement} editor
 */
export function normalizeCharacters(editor) {
  for (let index = editor.value.length - 1; index >= 0; index--) {
    const replacement = ASCII_REPLACEMENTS.get(editor.value[index]);
    if (replacement) editor.setRangeText(replacement, index, index + 1);
  }
}

/**
 * Make the editor as tall as its code.
 *
 * @param {HTMLTextAreaElement} editor
 */
export function resizeToContent(editor) {
  editor.rows = editor.value.split("\n").length + SPARE_ROW_COUNT;
}

/**
 * Indent on Tab and after a line break, and submit on Enter with Shift, Ctrl or Meta.
 * Directly after Escape, Tab moves the focus as usual.
 *
 * @param {HTMLTextAreaElement} editor
 */
export function addKeyBindings(editor) {
  let isAfterEscape = false;
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !event.shiftKey && !isAfterEscape) {
      event.preventDefault();
      insertText(INDENT);
    }
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      editor.form.requestSubmit();
    }
    isAfterEscape = event.key === "Escape";
  });
  // A virtual keyboard reports no keys, but it does report a line break.
  editor.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const indentation = getNextIndentation(editor);
    if (!indentation) return;
    event.preventDefault();
    insertText(`\n${indentation}`);
  });
}

function getNextIndentation(editor) {
  const textBeforeCursor = editor.value.slice(0, editor.selectionStart);
  const line = textBeforeCursor.split("\n").at(-1);
  const [indentation] = line.match(/^ */);
  const opensBlock = /:\s*$/.test(line);
  return opensBlock ? indentation + INDENT : indentation;
}

/** Insert at the cursor. Unlike setRangeText, execCommand keeps the undo history. */
function insertText(text) {
  document.execCommand("insertText", false, text);
}
