"""The specification of an exercise or a puzzle, and its TOML representation."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum


class SpecKind(StrEnum):
    """What the learner submits: a function for an exercise, a list of options for a puzzle."""

    EXERCISE = "exercise"
    PUZZLE = "puzzle"


@dataclass(frozen=True)
class ExerciseSpec:
    """Everything that a checker needs, whether it comes from a file or from an inline record.

    Parameters
    ----------
    name : str
        The identifier that a notebook loads. For an exercise, also the solution's name.
    kind : SpecKind
        Which checker reads `record`.
    record : str
        Python source that defines the solution and the inputs, or a puzzle's options and cases.
        docs/editing.md lists its names.
    """

    name: str
    kind: SpecKind
    record: str

    @classmethod
    def from_toml(cls, text: str) -> "ExerciseSpec":
        """Parse the content of a specification file.

        Parameters
        ----------
        text : str
            TOML with the string keys `name`, `kind` and `record`.

        Returns
        -------
        ExerciseSpec

        Raises
        ------
        ValueError
            If `text` is not TOML, or a key is missing or invalid.
        """
        fields = tomllib.loads(text)
        for key in "name", "kind", "record":
            if not isinstance(fields.get(key), str):
                raise ValueError(f"{key} must be a string; got {fields.get(key)!r}")
        return cls(fields["name"], SpecKind(fields["kind"]), fields["record"])

    def to_toml(self) -> str:
        """Return the content of the specification file.

        Returns
        -------
        str
            TOML in which `record` is a literal string, so that a diff shows plain Python.

        Raises
        ------
        ValueError
            If `record` contains three single quotes, which would end that string.
        """
        if "'''" in self.record:
            raise ValueError(f"The record of {self.name!r} must not contain '''.")
        return (
            "# Generated from lessons/. Do not edit: see docs/editing.md.\n"
            f'name = "{self.name}"\n'
            f'kind = "{self.kind}"\n'
            f"record = '''\n{self.record}'''\n"
        )
