/** @file The entry point of the site's script. It activates the elements that a page has. */

import { persistOpenDetails } from "./details_state.js";
import { initializeExercise } from "./exercise_form.js";
import { initializeFigure } from "./figure.js";
import { retryFailedImages } from "./images.js";
import { initializePuzzle } from "./puzzle_form.js";

persistOpenDetails();
retryFailedImages();
for (const figure of document.querySelectorAll(".player")) initializeFigure(figure);
for (const form of document.querySelectorAll(".editor")) initializeExercise(form);
for (const form of document.querySelectorAll(".puzzle")) initializePuzzle(form);
