"""A figure's widgets and static preview follow the cells that run after it."""

import pytest

from devtools.figure_controls import set_control
from tests.justright.dependencies.fake_notebook import Notebook


@pytest.fixture
def notebook(monkeypatch):
    return Notebook(monkeypatch)


SANDBOX_FIGURE = """
@live(k=[1, 2], points=sandbox)
def draw_sandbox(ax, points, k=1):
    ax.set(xlim=(0, 10), ylim=(0, 5))
    return str(points.y.tolist())
"""


@pytest.fixture
def sandbox_view(notebook):
    notebook.run_cell("sandbox", "from helpers import Sandbox, live\nsandbox = Sandbox([1], [2])")
    notebook.run_cell("figure", SANDBOX_FIGURE)
    return notebook.get_views()["draw_sandbox"]


def test_figure_follows_a_sandbox_whose_cell_runs_again(notebook, sandbox_view):
    for height in 3.0, 4.0:
        notebook.run_cell("sandbox", f"sandbox = Sandbox([1], [{height}])")
        assert sandbox_view.frame[1] == f"[{height}]"
        sandbox_view.controls["points"].buttons["Add"].click()
        assert notebook.namespace["sandbox"].y.tolist() == [height, 0]
        assert sandbox_view.frame[1] == f"[{height}, 0.0]"
    assert sandbox_view.notice.value == ""


def test_sandbox_of_another_kind_asks_for_the_figures_cell(notebook, sandbox_view):
    notebook.run_cell("sandbox", "sandbox = Sandbox([[1, 1]], [0])")
    assert "@live(k=[1, 2], points=sandbox)" in sandbox_view.notice.value


@pytest.mark.parametrize(("x", "y"), [(-0.1, 1), (10.1, 1), (1, -1), (1, 5.5), (1e300, 1)])
def test_sandbox_rejects_a_point_outside_its_chart(sandbox_view, x, y):
    tools = sandbox_view.controls["points"]
    tools.fields[0].value = x
    tools.fields[1].value = y
    tools.buttons["Add"].click()
    assert "outside the chart" in tools.message.value and len(tools.value.rows) == 1
    tools.fields[0].value = 10
    tools.fields[1].value = 0
    tools.buttons["Add"].click()
    assert tools.message.value == "" and tools.value.rows[-1] == [10, 0, 0]


def test_static_preview_is_marked_after_an_edit_and_redrawn_with_the_next_frame(
    notebook, monkeypatch
):
    class Handle:
        captions = []

        def update(self, bundle, raw):
            self.captions.append(bundle["text/plain"])

    monkeypatch.setattr("justright.widgets.outputs.display", lambda *_, **__: Handle())
    notebook.run_cell("slope", "from helpers import live\nslope = 2")
    notebook.run_cell("figure", "@live(k=[1, 2])\ndef line(ax, k=1): return f'{slope * k}'")
    view = notebook.get_views()["line"]
    notebook.run_cell("unrelated", "other = 1")
    set_control(view, "k", 2)
    assert Handle.captions == []
    notebook.run_cell("slope", "slope = 7")
    assert "out of date" in Handle.captions[0] and "out of date" in view.caption.value
    notebook.run_cell("unrelated")
    set_control(view, "k", 1)
    set_control(view, "k", 2)
    assert Handle.captions[1:] == ["7"] and view.frame[1] == "14"
