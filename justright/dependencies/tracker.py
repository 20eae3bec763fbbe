"""Track which cell computed each global from which others, to tell when a figure is stale.

A function reads its globals when it is called, so it follows an edit by itself. A value that a
cell has computed does not: after an edit of `world`, an `X` that was sampled from it is stale.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from types import ModuleType

from justright.dependencies.cell_analysis import Reference, Statement, analyze_cell
from justright.dependencies.cells import Cell, WriteHistory
from justright.dependencies.value_summary import ValueSummary, summarize_value
from justright.live.point_sandbox import Sandbox


@dataclass(frozen=True)
class Version:
    """The state of a global at the time when something read it."""

    digest: object
    cell: Cell
    attribute_digest: object = None


Snapshot = dict[Reference, Version]


@dataclass
class _Variable:
    value_id: int
    summary: ValueSummary
    cell: Cell  # The last one that assigned or mutated it.
    inputs_by_cell: dict[Cell, Snapshot]
    history: WriteHistory


@dataclass
class Staleness:
    """Why a figure is stale, and the cells to run again, in order."""

    changed_names: set[str] = field(default_factory=set)
    cells: list[Cell] = field(default_factory=list)


class DependencyTracker:
    """Follows the cells that run in `namespace`."""

    def __init__(self, namespace: dict[str, object]) -> None:
        self.namespace = namespace
        self._variables: dict[str, _Variable] = {}

    def record_cell(self, cell: Cell, succeeded: bool = True) -> None:
        """Record a cell that has just run. Unless it `succeeded`, only changed globals count."""
        try:
            statements = analyze_cell(cell.source)
        except (SyntaxError, RecursionError):
            return
        assigned_names: set[str] = set()
        mutated_names: set[str] = set()
        for statement in statements:
            assigned_names |= statement.assigned_names
            mutated_names |= statement.mutated_names
        # A magic, or a function with a `global` statement, rebinds names that the AST lacks.
        for name, variable in self._variables.items():
            if id(self.namespace.get(name)) != variable.value_id and name not in mutated_names:
                assigned_names.add(name)
        written_names = set()
        for name in assigned_names | mutated_names:
            if self._update_variable(name, cell, name in assigned_names, succeeded):
                written_names.add(name)
        for statement in statements:
            for name in written_names & (statement.assigned_names | statement.mutated_names):
                self._record_inputs(name, statement, cell)

    def take_snapshot(self, global_names: Iterable[str]) -> Snapshot:
        """Return the current versions of these globals, and of those that their code reads."""
        return self._get_versions(map(Reference, self._follow_references(global_names)))

    def has_edits_since(self, snapshot: Snapshot) -> bool:
        """Return whether a cell has been run again, and has changed a global in `snapshot`."""
        return any(self._is_edited(reference, version) for reference, version in snapshot.items())

    def find_staleness(
        self, global_names: Iterable[str], figure_name: str | None
    ) -> Staleness | None:
        """Return why a figure that reads `global_names` is stale, or None if it is not.

        `figure_name` is the global that holds the figure. Its inputs are the sliders' values.
        """
        used_names = self._follow_references(global_names)
        staleness = Staleness()
        is_stale_by_name: dict[str, bool] = {}
        figure = self._variables.get(figure_name) if figure_name else None

        def collect_stale_cells(name: str) -> bool:
            """Add the cells that make `name` stale, and return whether there are any."""
            if name in is_stale_by_name or name not in self._variables:
                return is_stale_by_name.get(name, False)
            is_stale_by_name[name] = False  # Ends a cycle.
            for cell, inputs in self._variables[name].inputs_by_cell.items():
                changed_names = self._find_changed_names(inputs, used_names)
                has_stale_input = False
                for reference in inputs:
                    has_stale_input |= collect_stale_cells(reference.name)
                if changed_names or has_stale_input:
                    is_stale_by_name[name] = True
                    staleness.changed_names |= changed_names
                    staleness.cells.append(cell)
            if figure:
                history = self._variables[name].history
                skipped_cells = history.get_skipped_cells(figure.cell)
                if is_stale_by_name[name] and history.assigning_cell in staleness.cells:
                    # Running that cell again will undo the mutations.
                    staleness.cells += history.get_mutating_cells(figure.cell)
                elif skipped_cells:
                    is_stale_by_name[name] = True
                    staleness.changed_names.add(name)
                    staleness.cells += skipped_cells
            return is_stale_by_name[name]

        root_names = used_names | ({figure_name} if figure_name else set())
        for name in root_names:
            collect_stale_cells(name)
        staleness.cells = sorted(set(staleness.cells), key=lambda cell: cell.execution_count)
        return staleness if staleness.cells else None

    def _update_variable(self, name: str, cell: Cell, is_assigned: bool, succeeded: bool) -> bool:
        """Return whether `cell` counts as having written the global."""
        if name not in self.namespace:
            self._variables.pop(name, None)
            return False
        summary = self._summarize(self.namespace[name])
        earlier = self._variables.get(name)
        value_id = id(self.namespace[name])
        is_unchanged = earlier and earlier.value_id == value_id and earlier.summary == summary
        if is_unchanged and not succeeded:
            return False
        if not is_assigned and isinstance(self.namespace[name], ModuleType):  # As in `np.sort`.
            return False
        inputs_by_cell = {}
        if earlier and not is_assigned:
            inputs_by_cell = {
                other: inputs
                for other, inputs in earlier.inputs_by_cell.items()
                if not cell.is_rerun_of(other)
            }
        if earlier is None:
            history = WriteHistory(cell)
        elif is_assigned:
            history = earlier.history.with_assignment(cell)
        else:
            history = earlier.history.with_mutation(cell)
        self._variables[name] = _Variable(value_id, summary, cell, inputs_by_cell, history)
        return True

    def _summarize(self, value: object) -> ValueSummary:
        if isinstance(value, Sandbox):  # Its figure redraws for new points, or a new sandbox.
            return ValueSummary(value.has_classes, frozenset())
        return summarize_value(value, self.namespace)

    def _record_inputs(self, name: str, statement: Statement, cell: Cell) -> None:
        if isinstance(self.namespace[name], Sandbox):  # Its points are user input, not computed.
            return
        variable = self._variables[name]
        indirect_names = set(statement.deferred_reads)
        for reference in statement.reads:
            indirect_names |= self._get_summary(reference).global_names
        # What the new value itself refers to is read when it is called, and cannot go stale.
        late_bound_names = self._follow_references(variable.summary.global_names)
        indirect_names = self._follow_references(indirect_names) - late_bound_names
        references = statement.reads | set(map(Reference, indirect_names))
        own_names = statement.assigned_names | {name}
        versions = self._get_versions(read for read in references if read.name not in own_names)
        variable.inputs_by_cell.setdefault(cell, {}).update(versions)

    def _get_versions(self, references: Iterable[Reference]) -> Snapshot:
        snapshot = {}
        for reference in references:
            if variable := self._variables.get(reference.name):
                attribute_digest = self._get_summary(reference).digest
                snapshot[reference] = Version(
                    variable.summary.digest, variable.cell, attribute_digest
                )
        return snapshot

    def _get_summary(self, reference: Reference) -> ValueSummary:
        """Summarize the attribute if it is plain data, and otherwise the whole global."""
        variable = self._variables.get(reference.name)
        if variable is None:
            return ValueSummary(None, frozenset())
        value = self.namespace.get(reference.name)
        attributes = {} if isinstance(value, ModuleType) else getattr(value, "__dict__", {})
        if reference.attribute in attributes:
            return self._summarize(attributes[reference.attribute])
        return variable.summary

    def _follow_references(self, names: Iterable[str]) -> set[str]:
        """Return `names`, and the globals that their code refers to, transitively."""
        found = set()
        pending = list(names)
        while pending:
            name = pending.pop()
            if name not in found and name in self._variables:
                found.add(name)
                pending.extend(self._variables[name].summary.global_names)
        return found

    def _find_changed_names(self, inputs: Snapshot, used_names: set[str]) -> set[str]:
        """Return the inputs that were edited, or whose new value the figure draws as well.

        A later cell that only reuses a name, such as `n`, makes no figure inconsistent.
        """
        changed_names = set()
        for reference, version in inputs.items():
            is_used_and_changed = reference.name in used_names and self._has_changed(
                reference, version
            )
            if is_used_and_changed or self._is_edited(reference, version):
                changed_names.add(reference.name)
        return changed_names

    def _has_changed(self, reference: Reference, version: Version) -> bool:
        variable = self._variables.get(reference.name)
        if variable is None or variable.summary.digest == version.digest:
            return False
        return self._get_summary(reference).digest != version.attribute_digest

    def _is_edited(self, reference: Reference, version: Version) -> bool:
        if not self._has_changed(reference, version):
            return False
        return self._variables[reference.name].cell.is_rerun_of(version.cell)
