"""`TablePicker` and its settings form, without a browser."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from helpers import TablePicker, diagnose, read_table
from tests.justright.tables.homes import COLUMN_NAMES, make_homes


def upload_file(picker, content):
    metadata = {"name": "up.csv", "type": "", "size": 0, "last_modified": 0}
    picker.upload.set_state({"value": [metadata | {"content": memoryview(content)}]})


def test_picker_reads_and_previews_path_without_modifying_file(tmp_path):
    path = tmp_path / "my 집.csv"
    content = ("Homes sold\n\n" + make_homes().to_csv(index=False)).encode()
    path.write_bytes(content)
    picker = TablePicker(pd.DataFrame({"a": [1], "b": [2]}))
    picker.path.value = f'"{path}"'
    assert picker.choice["table"].equals(make_homes())
    assert path.read_bytes() == content
    assert picker.path.value == ""
    assert picker.choice["target"] == COLUMN_NAMES[2]
    assert picker.choice["features"] == COLUMN_NAMES[:1]
    assert "60 rows and 3 columns" in picker.preview.value
    assert "Left out row 1" in picker.preview.value
    assert "&lt;b&gt;m²" in picker.preview.value

    picker.features.value = COLUMN_NAMES
    picker.target_type.value = "a class"
    assert picker.choice["features"] == COLUMN_NAMES[:2]
    assert picker.choice["categorical"]


def test_default_selection_skips_identifier_constant_and_empty_columns():
    table = make_homes().assign(flat=1, empty=np.nan, street="High")
    identifiers = table.index.to_series().astype(str)
    choice = TablePicker(pd.concat([identifiers, table], axis=1)).choice
    assert choice["target"] == COLUMN_NAMES[2]
    assert choice["features"] == COLUMN_NAMES[:1]
    assert TablePicker(table[[COLUMN_NAMES[0], "street"]]).choice["target"] == "street"


@pytest.mark.parametrize(("content", "message"), [(None, "There is no file"), (b"", "empty")])
def test_failed_read_discards_previous_table(tmp_path, content, message):
    picker = TablePicker(make_homes())
    path = tmp_path / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    picker.path.value = str(path)
    assert message in picker.preview.value
    with pytest.raises(ValueError, match="No table is open"):
        diagnose(**picker.choice)


def test_constructor_options_apply_to_first_file_only(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("a;b\n1,234;5\n2,345;6\n")
    picker = TablePicker(path, decimal=",")
    assert picker.table["a"][0] == 1.234
    assert picker.accordion.selected_index is None
    picker.path.value = str(path)
    assert "decimal=" in picker.preview.value
    assert picker.accordion.selected_index == 0


def test_constructor_names_unknown_columns(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("a;b\n1,234;5\n2,345;6\n")
    with pytest.raises(ValueError, match=r"unknown names \['c'\]"):
        TablePicker(path, target="c", decimal=",")


@pytest.mark.parametrize(
    ("content", "expected_open"),
    [
        pytest.param(b"a,b\n1,2\n3,4", False, id="no note"),
        pytest.param(b"a,b\n$1,2\n$3,4", False, id="note without option"),
        pytest.param(b"a,b\n1,2\n3,4\nSource: run with seed=five", False, id="cell like option"),
        pytest.param(b"1,2\n3,4", True, id="note with option"),
        pytest.param(b"a,b\n-999,1\n-999,2\n3,4\n5,6", True, id="sentinel"),
        pytest.param(b"", False, id="error without option"),
        pytest.param(b"a,b\n1,2\n3,4,5\n6,7", True, id="error with option"),
    ],
)
def test_accordion_opens_only_if_option_is_suggested(content, expected_open):
    picker = TablePicker(make_homes())
    upload_file(picker, content)
    assert (picker.accordion.selected_index == 0) == expected_open


def test_picker_shows_notes_of_dataframe_from_read_table(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("a,b\n1,2\n3,4\n5,lost\n7,8\n9,10\n")
    picker = TablePicker(read_table(path))
    assert "stays text" in picker.preview.value
    assert picker.accordion.selected_index == 0
    assert "notes" not in picker.table.attrs


@pytest.mark.parametrize(
    ("content", "field", "value", "expected"),
    [
        ("a;b\n1,234;5\n2,345;6", "decimal", "comma: 1,5", 1.234),
        ("a,b\n01/02/2024,1\n03/04/2024,2", "dayfirst", "True: day, then month", "2024-02-01"),
        ("a,b\n24.01.05,1\n24.02.11,2", "yearfirst", "True: year comes first", "2024-01-05"),
        ("By,me\na,b\n1,2\n3,4", "header_row", "2", 1),
        ("a,b\n1,2,3\n4,5\n6,7", "skip_rows", "2", 4),
        ("a,b\nlost,1\n-999,2\n3,4", "missing", "-999, lost", "nan"),
        ("a,b\nрост,1\nx,2".encode("cp1251"), "encoding", "cp1251", "рост"),
    ],
)
def test_form_field_applies_to_current_file_and_resets_for_next(content, field, value, expected):
    picker = TablePicker(make_homes())
    upload_file(picker, content if isinstance(content, bytes) else content.encode())
    picker.form.fields[field].value = value
    assert str(picker.table["a"][0]).startswith(str(expected))
    upload_file(picker, b"a,b\n1,2\n3,4")
    assert picker.form.parse_options() == {}
    assert picker.table.shape == (2, 2)


def test_invalid_form_field_shows_option_and_value():
    picker = TablePicker(make_homes())
    picker.form.fields["header_row"].value = "two"
    assert "header_row has the invalid value &#x27;two&#x27;" in picker.preview.value
    assert picker.accordion.selected_index == 0


def test_sheet_column_type_and_subject_column_reach_diagnose(tmp_path):
    table = make_homes().assign(dose=range(60), who=np.arange(60) // 3, code=np.arange(60) % 3)
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as writer:
        make_homes().to_excel(writer, sheet_name="old", index=False)
        table.to_excel(writer, sheet_name="new", index=False)
    picker = TablePicker(path)
    picker.form.fields["sheet"].value = "new"
    picker.select_all_button.click()
    assert "dose" not in picker.choice["features"]
    assert "0 to 59" in picker.preview.value

    for name, column_type in [("dose", "numbers"), ("code", "text")]:
        picker.column.value = name
        picker.column_type.value = column_type
        picker.select_all_button.click()
    picker.subject_column.value = "who"
    notes = picker.run(diagnose).notes
    assert "dose" in picker.choice["features"]
    assert "identifier" not in notes
    assert notes.startswith("book.xlsx: ")
    assert "labels: 'code'" in notes
    assert "same 'who'" in notes


def test_new_file_discards_result():
    picker = TablePicker(make_homes())
    assert picker.run(diagnose) is picker.result
    upload_file(picker, b"a,b\n1,2")
    with pytest.raises(ValueError, match="no result for this table"):
        _ = picker.result


def test_failed_run_discards_result():
    picker = TablePicker(make_homes())
    assert picker.run(diagnose) is picker.result
    with pytest.raises(ValueError, match="cv must be"):
        picker.run(diagnose, cv=1)
    with pytest.raises(ValueError, match="no result for this table"):
        _ = picker.result


def test_picker_stays_open_when_result_in_same_cell_is_discarded(monkeypatch):
    shell = SimpleNamespace(parent_header={"metadata": {"cellId": "one"}}, execution_count=1)
    monkeypatch.setattr("justright.widgets.outputs.get_ipython", lambda: shell)
    picker = TablePicker(make_homes())
    picker.run(diagnose)
    upload_file(picker, b"a,b\n1,2")
    assert picker.box.comm
    assert picker.table.shape == (1, 2)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,829", "953", "few", "12,000"], [1829, 953, np.nan, 12000]),
        (["1,5", "2,25", "few", "3"], [1.5, 2.25, np.nan, 3]),
    ],
)
def test_numbers_setting_uses_the_parser_of_the_reader(cells, expected):
    picker = TablePicker(make_homes())
    upload_file(picker, "\n".join(["a\tb", *(f"{cell}\t1" for cell in cells)]).encode())
    picker.column.value = "a"
    picker.column_type.value = "numbers"
    assert picker.table.a.tolist() == pytest.approx(expected, nan_ok=True)
    assert "few" in picker.preview.value
    assert "stays text" not in picker.preview.value


@pytest.mark.parametrize("is_file", [False, True])
def test_missing_marker_applies_to_the_selected_column_only(is_file):
    table = pd.DataFrame({"a": [0, 5, 7], "b": [0, 1, 1]})
    picker = TablePicker(table)
    if is_file:
        upload_file(picker, table.to_csv(index=False).encode())
    picker.column.value = "a"
    picker.column_missing.value = "0"
    picker.column.value = "b"
    assert picker.column_missing.value == ""
    assert picker.table.isna().sum().tolist() == [1, 0]


def test_column_settings_belong_to_their_sheet(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as writer:
        for sheet, names in {"one": ["a", "b"], "two": ["b", "c"]}.items():
            pd.DataFrame([[1, 2], [3, 4]], columns=names).to_excel(
                writer, sheet_name=sheet, index=False
            )
    picker = TablePicker(path)
    picker.form.fields["sheet"].value = "one"
    for name, column_type in ("a", "numbers"), ("b", "text"):
        picker.column.value = name
        picker.column_type.value = column_type
    picker.form.fields["sheet"].value = "two"
    assert picker.table.to_dict("list") == {"b": [1, 3], "c": [2, 4]}
    assert picker.column_type.value == "as read"
    picker.form.fields["sheet"].value = "one"
    assert picker.table.b.tolist() == ["2", "4"]


def test_selection_survives_a_failed_read():
    picker = TablePicker(make_homes(), target=COLUMN_NAMES[0], features=COLUMN_NAMES[1:])
    picker.form.fields["header_row"].value = "two"
    picker.form.fields["header_row"].value = ""
    assert picker.choice["target"] == COLUMN_NAMES[0]
    assert picker.choice["features"] == COLUMN_NAMES[1:]


def test_checkbox_overrides_subject_column_until_the_next_file():
    picker = TablePicker(make_homes())
    picker.subject_column.value = COLUMN_NAMES[1]
    picker.independent_rows.value = True
    assert picker.choice["independent"]
    assert "groups" not in picker.choice
    upload_file(picker, b"a,b\n1,2\n3,4")
    assert "independent" not in picker.choice


def test_column_of_lists_is_shown_as_text():
    assert TablePicker(make_homes().assign(tags=[["a"]] * 60)).table.tags[0] == "['a']"
