"""The TOML representation of a specification."""

from justright.exercises.spec import ExerciseSpec, SpecKind


def test_toml_preserves_the_record():
    spec = ExerciseSpec("오차", SpecKind.EXERCISE, '\n"""σ²\\n"""\n\tx = \'\'')
    assert ExerciseSpec.from_toml(spec.to_toml()) == spec
