"""Find the globals that each top-level statement of a cell reads and writes."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

# Methods of containers and estimators that change their object in place.
CONTAINER_MUTATORS = {
    "add",
    "append",
    "clear",
    "discard",
    "extend",
    "insert",
    "pop",
    "remove",
    "reverse",
    "setdefault",
    "sort",
    "update",
}
ESTIMATOR_MUTATORS = {"fit", "fit_predict", "fit_transform", "partial_fit", "set_params"}
MUTATING_METHODS = CONTAINER_MUTATORS | ESTIMATOR_MUTATORS


class Reference(NamedTuple):
    """A global, or one attribute of it, as in ``world.span``."""

    name: str
    attribute: str | None = None


@dataclass
class Statement:
    """What one top-level statement does to the globals."""

    reads: set[Reference] = field(default_factory=set)
    deferred_reads: set[str] = field(default_factory=set)  # In the body of a lambda.
    assigned_names: set[str] = field(default_factory=set)
    mutated_names: set[str] = field(default_factory=set)


def analyze_cell(source: str) -> list[Statement]:
    """Return one `Statement` for each top-level statement of `source`.

    Raises
    ------
    SyntaxError
        If `source` is not valid Python.
    """
    statements = []
    for node in ast.parse(source).body:
        timed_source = _get_timed_source(node)
        if timed_source is not None:
            statements += analyze_cell(timed_source)
            continue
        visitor = _StatementVisitor()
        visitor.visit(node)
        statement = visitor.statement
        if isinstance(node, ast.Assign | ast.AnnAssign):
            # `table = table.dropna()` reads its own target, so it counts as a mutation.
            read_names = {reference.name for reference in statement.reads}
            statement.mutated_names |= statement.assigned_names & read_names
            statement.assigned_names -= read_names
        statements.append(statement)
    return statements


def _get_timed_source(node: ast.stmt) -> str | None:
    """Return the code inside `%time` or `%%time`, which IPython has turned into a call."""
    match node:
        case ast.Expr(
            ast.Call(
                func=ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                args=[ast.Constant("time"), *_, ast.Constant(str(source))],
            )
        ):
            return source
    return None


class _StatementVisitor(ast.NodeVisitor):
    def __init__(self) -> None:
        self.statement = Statement()

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Load):
            self.statement.reads.add(Reference(node.id))
        else:
            self.statement.assigned_names.add(node.id)

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load) or node.attr in MUTATING_METHODS:
            self._record_mutation(node)
        if isinstance(node.value, ast.Name):
            self.statement.reads.add(Reference(node.value.id, node.attr))
        else:
            self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        for keyword in node.keywords:  # As in pandas' `table.dropna(inplace=True)`.
            if keyword.arg == "inplace" and ast.unparse(keyword.value) != "False":
                self._record_mutation(node.func)
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._record_mutation(node)
        self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self._record_mutation(node.target)
        self.visit(node.value)

    def visit_alias(self, node: ast.alias) -> None:
        self.statement.assigned_names.add(node.asname or node.name.partition(".")[0])

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        """Visit the decorators and the defaults. The body runs later, with current values."""
        self.statement.assigned_names.add(node.name)
        for child in [*node.decorator_list, node.args]:
            self.visit(child)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.statement.assigned_names.add(node.name)
        self._visit_nested_scope(node)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.visit(node.args)
        parameters = {child.arg for child in ast.walk(node.args) if isinstance(child, ast.arg)}
        names = {child.id for child in ast.walk(node.body) if isinstance(child, ast.Name)}
        self.statement.deferred_reads |= names - parameters

    def _visit_nested_scope(self, node: ast.AST) -> None:
        visitor = _StatementVisitor()
        visitor.generic_visit(node)
        nested = visitor.statement
        local_names = nested.assigned_names
        self.statement.reads |= {read for read in nested.reads if read.name not in local_names}
        self.statement.deferred_reads |= nested.deferred_reads - local_names

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _visit_nested_scope

    def _record_mutation(self, node: ast.expr) -> None:
        while isinstance(node, ast.Attribute | ast.Subscript):
            node = node.value
        if isinstance(node, ast.Name):
            self.statement.mutated_names.add(node.id)
