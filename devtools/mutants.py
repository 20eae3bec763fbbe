"""Generate mutants of a solution, each with one change, to test an exercise's inputs."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

# The global variable from which a mutant that ignores a parameter reads its constant value.
FIXED_INPUTS_VARIABLE = "FIXED_INPUTS"
FLOAT_STEP_DIVISOR = 5  # A heuristic: a float constant changes by 20%.

OPERATOR_REPLACEMENTS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
}
FUNCTION_REPLACEMENTS = {
    "min": ["max"],
    "max": ["min"],
    "argmin": ["argmax"],
    "argmax": ["argmin"],
    "mean": ["sum", "median"],
    "sum": ["mean"],
    "std": ["var"],
    "var": ["std"],
    "any": ["all"],
    "all": ["any"],
}

Mutation = tuple[str, object]  # The name of an AST node's field, and its new value.


class Mutant(NamedTuple):
    """A changed solution.

    Attributes
    ----------
    description : str
        The changed line, or the name of the ignored parameter. It is the key in a record's
        `harmless` dictionary.
    source : str
        The complete Python source.
    """

    description: str
    source: str


def generate_mutants(solution: str, fixed_input_count: int) -> Iterator[Mutant]:
    """Yield the mutants of the last function in `solution`, which must have a docstring.

    Parameters
    ----------
    solution : str
        Python source.
    fixed_input_count : int
        For each of this many leading parameters, one mutant ignores the argument. It uses the
        corresponding item of the global variable that `FIXED_INPUTS_VARIABLE` names.

    Yields
    ------
    Mutant
    """
    tree = ast.parse(solution)
    parameter_names = [parameter.arg for parameter in _get_function(tree).args.args]
    yield from _mutate_nodes(tree, parameter_names)
    for index, name in enumerate(parameter_names[:fixed_input_count]):
        yield _ignore_parameter(tree, name, index)


def _get_function(tree: ast.Module) -> ast.FunctionDef:
    function = tree.body[-1]
    if not isinstance(function, ast.FunctionDef):
        raise ValueError(
            f"solution must end with a function definition; got {type(function).__name__}."
        )
    return function


def _mutate_nodes(tree: ast.Module, parameter_names: list[str]) -> Iterator[Mutant]:
    original_source = ast.unparse(tree)
    nodes: list[ast.AST] = []
    for statement in _get_function(tree).body[1:]:  # The first statement is the docstring.
        nodes.extend(ast.walk(statement))
    for node in nodes:
        for field, new_value in _generate_mutations(node, parameter_names):
            original_value = getattr(node, field)
            setattr(node, field, new_value)
            source = ast.unparse(tree)
            setattr(node, field, original_value)
            changed_line = _find_changed_line(original_source, source)
            if changed_line is not None:
                yield Mutant(changed_line, source)


def _find_changed_line(original_source: str, source: str) -> str | None:
    for original_line, line in zip(original_source.splitlines(), source.splitlines(), strict=True):
        if line != original_line:
            return line.strip()
    return None


def _ignore_parameter(tree: ast.Module, name: str, index: int) -> Mutant:
    mutated_tree = deepcopy(tree)
    assignment = ast.parse(f"{name} = {FIXED_INPUTS_VARIABLE}[{index}]").body[0]
    _get_function(mutated_tree).body.insert(1, assignment)
    return Mutant(f"{name} is ignored", ast.unparse(mutated_tree))


def _generate_mutations(node: ast.AST, parameter_names: list[str]) -> Iterator[Mutation]:
    match node:
        case ast.BinOp(op=operator) | ast.AugAssign(op=operator):
            for operator_class in OPERATOR_REPLACEMENTS.get(type(operator), []):
                yield "op", operator_class()
        case ast.Compare(ops=[comparison]):
            for operator_class in OPERATOR_REPLACEMENTS.get(type(comparison), []):
                yield "ops", [operator_class()]
        case ast.UnaryOp(op=ast.USub()):
            yield "op", ast.UAdd()
        case ast.Constant(value=value):
            for new_value in _get_constant_replacements(value):
                yield "value", new_value
        case ast.Attribute(attr=attribute):
            for new_attribute in FUNCTION_REPLACEMENTS.get(attribute, []):
                yield "attr", new_attribute
        case ast.Name(id=name, ctx=ast.Load()):
            for new_name in _get_name_replacements(name, parameter_names):
                yield "id", new_name
        case ast.Call():
            yield from _generate_call_mutations(node)


def _get_constant_replacements(value: object) -> list[float]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, float):
        step = value / FLOAT_STEP_DIVISOR
        return [value + step, value - step]
    return []


def _get_name_replacements(name: str, parameter_names: list[str]) -> list[str]:
    if name in parameter_names:
        return [other_name for other_name in parameter_names if other_name != name]
    return FUNCTION_REPLACEMENTS.get(name, [])


def _generate_call_mutations(call: ast.Call) -> Iterator[Mutation]:
    """Swap each pair of adjacent positional arguments, and remove each keyword argument."""
    for index in range(len(call.args) - 1):
        swapped_arguments = list(call.args)
        swapped_arguments[index] = call.args[index + 1]
        swapped_arguments[index + 1] = call.args[index]
        yield "args", swapped_arguments
    for removed_keyword in call.keywords:
        yield "keywords", [keyword for keyword in call.keywords if keyword is not removed_keyword]
