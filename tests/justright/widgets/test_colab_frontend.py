"""The widgets accept the messages that Colab's frontend and ipywidgets 7 send."""

from types import SimpleNamespace

from helpers import TablePicker, load_penguins
from justright.widgets.controls import create_control
from justright.widgets.outputs import get_or_replace_cell_outputs


def test_picker_accepts_uploads_in_ipywidgets_7_and_8_formats():
    picker = TablePicker(load_penguins())
    assert picker.accordion.get_state()["titles"] == ("Mend how the table is read",)
    for _ in range(2):
        picker.path.value = ""
        picker.path.value = "nowhere.csv"
        picker.upload.set_trait("value", {"a.csv": {"metadata": {}, "content": b"a,b\n1,2"}})
        assert list(picker.table) == ["a", "b"]
    picker.upload.set_state({"value": [{"name": "c.csv", "content": memoryview(b"c,d\n1,2")}]})
    assert list(picker.table) == ["c", "d"]
    assert not picker.upload.value


def test_slider_accepts_index_with_rounding_error():
    slider = create_control(list(range(1, 16)), 1, "degree", get_sandbox_limits=list)
    slider.set_state({"index": 9.000000000000002})
    assert slider.label == "10"


def test_cell_outputs_are_keyed_by_colab_cell_id(monkeypatch):
    def execute_cell(cell_id, execution_count):
        request = {"metadata": {"colab": {"cell_id": cell_id}}}
        shell = SimpleNamespace(parent_header=request, execution_count=execution_count)
        monkeypatch.setattr("justright.widgets.outputs.get_ipython", lambda: shell)
        return get_or_replace_cell_outputs("picked")

    first_outputs = execute_cell("a", 1)
    first_outputs.display_handles.append(None)
    execute_cell("b", 2)
    assert first_outputs.display_handles
    execute_cell("a", 3)
    assert not first_outputs.display_handles
