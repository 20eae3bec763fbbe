"""Cross-validate a model on a table, and say whether it underfits or overfits.

Each stage returns data and leaves its arguments unchanged::

    dataset -> dependence -> splits -> evaluation -> verdicts -> plots

`diagnose.diagnose` runs the first four and returns `curves.Curves`, which the last two read.
Notes, cautions and verdicts are the types in `findings`; `messages` turns them into text.
docs/diagnosis.md describes the method.
"""
