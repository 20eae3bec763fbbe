"""Analyze the names that an exercise's code defines and uses, to run it outside its chapter."""

import ast
import builtins

from publish.exercises import RECORD_PREAMBLE, ExerciseSource


def is_self_contained(exercise: ExerciseSource) -> bool:
    """Return whether the solution needs only imports, and no variable of its chapter."""
    imported_namespace: dict[str, object] = {}
    exec("\n".join([RECORD_PREAMBLE, *exercise.imports]), imported_namespace)
    tree = ast.parse(exercise.solution)
    available_names = _find_bound_names(tree) | set(imported_namespace) | set(vars(builtins))
    return _find_variable_names(tree) <= available_names


def extract_definitions(exercise: ExerciseSource, names: set[str]) -> str:
    """Return the statements of the check part that define `names`, with their dependencies.

    Parameters
    ----------
    exercise : ExerciseSource
        The exercise.
    names : set of str
        The names to define. Those that the check part does not define are ignored.

    Returns
    -------
    str
        Python source, with the record's imports and without comments.

    Raises
    ------
    ValueError
        If the statements depend on the solution, which students must not receive.
    """
    statements = ast.parse(exercise.checker).body
    selected: set[ast.stmt] = {
        node for node in statements if isinstance(node, ast.Import | ast.ImportFrom)
    }
    required_names = set(names)
    while True:
        dependencies = {node for node in statements if _find_defined_names(node) & required_names}
        if dependencies <= selected:
            break
        selected |= dependencies
        for node in dependencies:
            required_names |= _find_variable_names(node)
    if exercise.name in required_names:
        raise ValueError(
            f"The test inputs of {exercise.name!r} depend on its solution, which students must "
            f"not receive. Define {sorted(names)} without calling {exercise.name}()."
        )
    selected_code = [ast.unparse(node) for node in statements if node in selected]
    return "\n".join([RECORD_PREAMBLE, *selected_code])


def _find_variable_names(tree: ast.AST) -> set[str]:
    """Return every variable that `tree` reads or assigns."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _find_bound_names(tree: ast.AST) -> set[str]:
    """Return the names that `tree` binds in any scope, and the keywords in its calls."""
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        # Definitions, imports and exception handlers have `name`. Parameters have `arg`.
        name = node.arg if isinstance(node, ast.arg) else getattr(node, "name", None)
        if name:
            names.add(name)
    return names


def _find_defined_names(statement: ast.stmt) -> set[str]:
    """Return the names that a top-level statement defines, assigns or deletes."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {statement.name}
    names: set[str] = set()
    if isinstance(statement, ast.Assign | ast.Delete):
        for target in statement.targets:
            names |= _find_variable_names(target)
    return names
