"""The verdict on a submission."""

from enum import StrEnum


class Verdict(StrEnum):
    """The heading of a checker's output.

    Saved notebooks and browser storage contain these values, so they must never change.
    """

    CORRECT = "✓ Right."
    INCORRECT = "✗ Not yet."
    NOT_ATTEMPTED = "○ Not attempted."
    # Puzzles only. The last answer is correct, but the streak is too short to pass.
    IN_PROGRESS = "→ Keep going."
    # Puzzles only. The last answer is incorrect, but an earlier streak passed.
    INCORRECT_AFTER_PASS = "✗ Not this time."

    @property
    def symbol(self) -> str:
        """The character that represents the verdict in a progress list."""
        return self.value[0]


def get_progress_verdict(verdict: Verdict) -> Verdict:
    """Convert the verdict on the last answer to the verdict on the whole exercise."""
    if verdict is Verdict.INCORRECT_AFTER_PASS:
        return Verdict.CORRECT
    return verdict
