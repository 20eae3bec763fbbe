"""Grade exercises and puzzles. docs/editing.md describes how to write one.

A submission passes through these stages. They need only numpy, so they also run on Pyodide:

1. `spec`, `spec_files` and `exercise_record` load the solution and the test inputs.
2. `execution` calls the submission and captures its result.
3. `comparison` compares the result with the expected value.
4. `grader` repeats 2 and 3 for each input, and returns a `grades.Grade`.
5. `feedback` converts the grade to text.

The entry points are `exercise` and `puzzle` in a notebook, `requirements` in a homework
assignment, and `publish.site.pyodide_grader` on the site. `progress` lists the verdicts in a
running notebook, and `saved_progress` reads them from saved notebooks.
"""
