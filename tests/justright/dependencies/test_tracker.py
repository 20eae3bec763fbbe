"""A figure that would mix edited and unedited values names the cells to run again."""

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from justright.dependencies.cell_analysis import analyze_cell
from publish.lessons import get_numbered_lesson_names
from publish.notebook_layout import make_notebook
from tests.justright.dependencies.fake_notebook import Notebook
from tests.lessons.test_edited_worlds import EDITS


@pytest.fixture
def notebook(monkeypatch):
    return Notebook(monkeypatch)


WORLD = """
import numpy as np
from helpers import RegressionWorld
def f(x): return 2 * x
world = RegressionWorld(f, noise=1)
"""
CELLS = {
    "world": WORLD,
    "data": "X, y = world.sample(20)",
    "grid": "grid = np.linspace(*world.span, 9)",
    "fit": "from sklearn.neighbors import KNeighborsRegressor as K\nmodel = K(3)\nmodel.fit(X, y)",
    "figures": """
def truth_only(): return world.truth([0, 1])
def data_only(): return X, y
def everything(): return world.truth(grid), model.predict(X)
""",
}


@pytest.fixture
def lesson(notebook):
    for cell_id, source in CELLS.items():
        notebook.run_cell(cell_id, source)
    return notebook


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("2 * x", "3 * x", ["data", "fit"]),
        ("noise=1", "noise=2", ["data", "fit"]),
        ("noise=1", "noise=1, span=(0, 1)", ["data", "grid", "fit"]),
        ("def f", "# A comment.\ndef f", []),
    ],
)
def test_edit_lists_exactly_the_cells_that_depend_on_it(lesson, old, new, expected):
    lesson.run_cell("world", WORLD.replace(old, new))
    assert lesson.find_stale_cells("truth_only") == []
    assert lesson.find_stale_cells("data_only") == expected[:1]
    for index, cell_id in enumerate(expected):
        assert lesson.find_stale_cells("everything") == expected[index:]
        lesson.run_cell(cell_id)
    assert lesson.find_stale_cells("everything") == []


def test_undoing_an_edit_clears_the_staleness(lesson):
    lesson.run_cell("world", WORLD.replace("2 * x", "x"))
    lesson.run_cell("world", WORLD)
    assert lesson.find_stale_cells("everything") == []


@pytest.mark.parametrize(
    "source",
    [
        "world.noise = 3",
        "world.noise *= 3",
        "world = world.with_noise(3)",
        "world = RegressionWorld(np.cos)",
        "exec('world = RegressionWorld(np.cos)')",
    ],
)
def test_change_in_a_new_cell_is_stale_only_where_both_values_are_drawn(lesson, source):
    lesson.run_cell("new", source)
    assert lesson.find_stale_cells("everything") == ["data", "fit"]
    assert lesson.find_stale_cells("data_only") == []


@pytest.mark.parametrize(
    "source",
    ["model.predict(X)", "print(world.error(model))", "np.sort(y)", "[X for X in range(3)]"],
)
def test_reading_a_value_makes_nothing_stale(lesson, source):
    lesson.run_cell("new", source)
    assert lesson.find_stale_cells("everything") == []


def test_failed_cell_counts_only_for_what_it_assigned(lesson):
    lesson.run_cell("world", WORLD.replace("noise=1", "noise=2") + "1 / 0", succeeds=False)
    lesson.run_cell("data", "1 / 0\n" + CELLS["data"], succeeds=False)
    assert lesson.find_stale_cells("data_only") == ["data"]


def test_global_that_a_function_reads_reaches_only_computed_values(notebook):
    notebook.run_cell("slope", "slope = 2")
    notebook.run_cell("world", WORLD.replace("(f, ", "(lambda x: slope * x, "))
    notebook.run_cell("data", "def sample(): return world.sample(5)\nX, y = sample()")
    notebook.run_cell("figure", "def draw(): return world, X")
    notebook.run_cell("slope", "slope = 3")
    assert notebook.find_stale_cells("draw") == ["data"]


@pytest.mark.parametrize("value", ["np.full(10**6, {})", "(i for i in [{}])"])
def test_large_or_unpicklable_value_is_tracked_by_identity(notebook, value):
    notebook.run_cell("source", f"import numpy as np\nsource = {value.format(1)}")
    notebook.run_cell("total", "total = next(iter(source))\ndef draw(): return total")
    assert notebook.find_stale_cells("draw") == []
    notebook.run_cell("source", f"import numpy as np\nsource = {value.format(2)}")
    assert notebook.find_stale_cells("draw") == ["total"]


@pytest.mark.parametrize("name", get_numbered_lesson_names())
@pytest.mark.wide
def test_after_an_edit_the_listed_cells_give_the_figures_of_a_full_run(name, notebook):
    cells = [cell for cell in make_notebook(name).cells if cell.cell_type == "code"]
    for cell in cells:
        notebook.run_cell(cell.id, cell.source)
    assert [view.figure.name for view in notebook.get_views().values() if view.notice.value] == []
    assert not any("out of date" in view.caption.value for view in notebook.get_views().values())

    for old, new in EDITS[name[:2]]:
        for cell_id, source in list(notebook.sources.items()):
            if old in source:
                notebook.run_cell(cell_id, source.replace(old, new))
    frames = {}
    for figure_name, view in notebook.get_views().items():
        if view.figure.get_sandbox():
            continue  # Its points are the learner's, whichever world they came from.
        stale_cells = notebook.find_stale_cells(figure_name)
        assert bool(notebook.get_views()[figure_name].notice.value) == bool(stale_cells)
        for cell_id in stale_cells:
            notebook.run_cell(cell_id)
        assert notebook.find_stale_cells(figure_name) == []
        frames[figure_name] = notebook.namespace[figure_name].render()

    for cell in cells:
        notebook.run_cell(cell.id)
    for figure_name, frame in frames.items():
        assert notebook.namespace[figure_name].render() == frame, figure_name


@pytest.mark.filterwarnings("ignore:The inplace keyword")  # Deprecated in pandas 3.1.
def test_pandas_inplace_call_is_a_mutation(notebook):
    notebook.run_cell("table", "import pandas as pd\ntable = pd.DataFrame({'a': [1, None]})")
    notebook.run_cell("count", "count = len(table)\ndef draw(): return table, count")
    notebook.run_cell("clean", "table.dropna(inplace=True)")
    assert notebook.find_stale_cells("draw") == ["count"]


def test_new_seed_makes_samples_stale(notebook):
    notebook.run_cell("rng", "import numpy as np\nrng = np.random.default_rng(0)")
    notebook.run_cell("sample", "sample = rng.normal(size=3)\ndef draw(): return sample")
    notebook.run_cell("rng")
    assert notebook.find_stale_cells("draw") == []
    notebook.run_cell("rng", "rng = np.random.default_rng(1)")
    assert notebook.find_stale_cells("draw") == ["sample"]


@pytest.mark.parametrize("mutation", ["values = values * 2", "values.append(0)"])
def test_mutating_cell_must_run_again_after_its_assignment(notebook, mutation):
    notebook.run_cell("size", "size = 3")
    notebook.run_cell("assign", "values = list(range(size))")
    notebook.run_cell("mutate", mutation)
    notebook.run_cell("figure", "def draw(): return values")
    for size in 4, 5:
        notebook.run_cell("size", f"size = {size}")
        assert notebook.find_stale_cells("draw") == ["assign", "mutate"]
        notebook.run_cell("assign")
        assert notebook.find_stale_cells("draw") == ["mutate"]
        notebook.run_cell("mutate")
        assert notebook.find_stale_cells("draw") == []


def test_undone_experiment_need_not_run_again(notebook):
    notebook.run_cell("assign", "values = [1]")
    notebook.run_cell("figure", "def draw(): return values")
    notebook.run_cell("experiment", "values.append(0)")
    notebook.run_cell("assign")
    assert notebook.find_stale_cells("draw") == []


@pytest.mark.parametrize("magic", ["%time ", "%%time\n"])
def test_timed_code_is_analyzed(magic):
    source = TransformerManager().transform_cell(f"{magic}b = a * 2")
    assert analyze_cell(source) == analyze_cell("b = a * 2")
