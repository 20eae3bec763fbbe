"""Executions of cells, and the history of the cells that have written one global."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher

MIN_EDIT_SIMILARITY = 0.6  # The ratio above which difflib calls two texts a close match.


@dataclass(frozen=True)
class Cell:
    """One execution of a cell. Its `id` is None if the front end gave none."""

    source: str
    execution_count: int
    id: str | None = None

    def is_rerun_of(self, earlier: "Cell") -> bool:
        """Return whether this is a later execution of the same cell, edited or not."""
        if self.id is None or self.execution_count <= earlier.execution_count:
            return False
        if earlier.id is not None:
            return self.id == earlier.id
        return SequenceMatcher(None, self.source, earlier.source).ratio() >= MIN_EDIT_SIMILARITY


@dataclass(frozen=True)
class Mutation:
    """A cell that changed a global after its assignment, as ``model.fit(X, y)`` does."""

    cell: Cell  # Its latest execution.
    first_execution_count: int


@dataclass(frozen=True)
class WriteHistory:
    """The cell that assigned a global, and the cells that mutate it."""

    assigning_cell: Cell
    mutations: tuple[Mutation, ...] = ()

    def with_assignment(self, cell: Cell) -> "WriteHistory":
        """Return the history after `cell` assigns the global. A rerun keeps the mutations."""
        return WriteHistory(cell, self.mutations if cell.is_rerun_of(self.assigning_cell) else ())

    def with_mutation(self, cell: Cell) -> "WriteHistory":
        """Return the history after `cell` mutates the global."""
        first_execution_count = cell.execution_count
        other_mutations = []
        for mutation in self.mutations:
            if cell.is_rerun_of(mutation.cell):
                first_execution_count = mutation.first_execution_count
            else:
                other_mutations.append(mutation)
        return replace(self, mutations=(*other_mutations, Mutation(cell, first_execution_count)))

    def get_mutating_cells(self, figure_cell: Cell) -> list[Cell]:
        """Return the mutating cells that first ran before a figure's. Others are experiments."""
        return [
            mutation.cell
            for mutation in self.mutations
            if mutation.first_execution_count < figure_cell.execution_count
        ]

    def get_skipped_cells(self, figure_cell: Cell) -> list[Cell]:
        """Return the mutating cells whose effect was lost after the figure's cell had run."""
        assignment_count = self.assigning_cell.execution_count
        if assignment_count < figure_cell.execution_count:
            return []
        cells = self.get_mutating_cells(figure_cell)
        return [cell for cell in cells if cell.execution_count < assignment_count]
