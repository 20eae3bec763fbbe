import gc

from ipywidgets.widgets import widget as registry

from helpers import live
from justright.widgets import outputs
from tests.justright.live.drawing_functions import draw_reciprocal


def get_open_widgets():
    """Return the registry of widgets, which ipywidgets 7 keeps on the class."""
    return registry._instances if hasattr(registry, "_instances") else registry.Widget.widgets


def test_rerunning_cell_closes_its_previous_widgets(monkeypatch):
    class Shell:
        parent_header = {"metadata": {"cellId": "cell-1"}}

    monkeypatch.setattr(outputs, "get_ipython", lambda: Shell)
    counts = []
    for Shell.execution_count in range(3):
        live(k=[1, 2, 5])(draw_reciprocal)
        live(k=range(1, 3))(draw_reciprocal)
        gc.collect()
        counts.append(len(get_open_widgets()))
    assert len(set(counts)) == 1 and len(outputs.outputs_by_cell["cell-1"].views) == 2
