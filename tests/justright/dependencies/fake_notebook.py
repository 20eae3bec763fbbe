"""A notebook without a kernel, for tests of dependency tracking."""

import pytest

from justright.dependencies.cells import Cell
from justright.dependencies.tracker import DependencyTracker
from justright.dependencies.value_summary import summarize_value
from justright.widgets.cell_hooks import notify_figures
from justright.widgets.figure_view import FigureView
from justright.widgets.outputs import outputs_by_cell


class Notebook:
    """Runs cells in this process, with the hooks that a kernel would call."""

    def __init__(self, monkeypatch):
        self.namespace = {"__name__": "__main__"}
        self.tracker = DependencyTracker(self.namespace)
        self.sources = {}
        self.execution_count = 0
        self.parent_header = {}
        outputs_by_cell.clear()
        monkeypatch.setattr("justright.widgets.outputs.get_ipython", lambda: self)

    def run_cell(self, cell_id, source=None, succeeds=True):
        source = self.sources[cell_id] = source or self.sources[cell_id]
        self.execution_count += 1
        self.parent_header = {"metadata": {"cellId": cell_id}}
        if succeeds:
            exec(source, self.namespace)
        else:
            with pytest.raises(ZeroDivisionError):
                exec(source, self.namespace)
        self.tracker.record_cell(Cell(source, self.execution_count, cell_id), succeeds)
        notify_figures(self.tracker)

    def get_views(self):
        views = [view for cell_outputs in outputs_by_cell.values() for view in cell_outputs.views]
        return {view.figure.name: view for view in views if isinstance(view, FigureView)}

    def find_stale_cells(self, name):
        value = self.namespace[name]
        function = getattr(value, "function", value)
        global_names = summarize_value(function, self.namespace).global_names
        staleness = self.tracker.find_staleness(global_names, name)
        return [cell.id for cell in staleness.cells] if staleness else []
