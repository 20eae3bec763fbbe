"""The contact sheets' output directory."""

import os

import pytest

from devtools.contact_sheet import write_contact_sheets
from publish.generated_files import MANIFEST_NAME


def test_rerun_replaces_only_unedited_sheets(tmp_path, monkeypatch):
    def write_sheet(directory, lessons):
        (directory / f"{lessons[0]}.png").write_text(content)

    monkeypatch.setattr("devtools.contact_sheet._render_sheets", write_sheet)
    content = "first"
    write_contact_sheets(tmp_path, ["01"])
    write_contact_sheets(tmp_path, ["02"])
    content = "second"
    write_contact_sheets(tmp_path, ["01"])
    assert sorted(os.listdir(tmp_path)) == [MANIFEST_NAME, "01.png", "02.png"]
    assert (tmp_path / "01.png").read_text() == "second"

    (tmp_path / "02.png").write_text("annotated")
    with pytest.raises(SystemExit, match=r"02.png \(modified"):
        write_contact_sheets(tmp_path, ["02"])
    assert (tmp_path / "02.png").read_text() == "annotated"
