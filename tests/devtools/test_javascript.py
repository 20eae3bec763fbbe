"""The JavaScript passes its linter, and the committed bundles match their sources."""

import json
import os
import shutil

import pytest

from devtools import javascript
from devtools.javascript import PROJECT_ROOT, Bundle


@pytest.fixture
def installed_tools():
    if not shutil.which("npm"):
        if os.environ.get("CI"):
            pytest.fail("npm is not on PATH.")
        pytest.skip("npm is not on PATH.")
    javascript.install_tools()


@pytest.mark.usefixtures("installed_tools")
def test_check_passes_on_the_committed_sources(capsys):
    assert javascript.main(["check"]) == 0, capsys.readouterr().err


@pytest.mark.usefixtures("installed_tools")
def test_check_fails_when_an_imported_module_changes(tmp_path, monkeypatch, capsys):
    entry_path = tmp_path / "entry.js"
    entry_path.write_text('export { value } from "./value.js";')
    module_path = tmp_path / "value.js"
    module_path.write_text("export const value = 1;")
    bundle = Bundle(str(entry_path), "esm")
    monkeypatch.setattr(javascript, "BUNDLES", [bundle])
    monkeypatch.setattr(javascript, "LINT_SCRIPTS", [])
    assert javascript.is_stale(bundle)

    javascript.write_bundles()
    assert javascript.main(["check"]) == 0

    module_path.write_text("export const value = 2;")
    assert javascript.main(["check"]) == 1
    assert "entry.bundle.js is stale" in capsys.readouterr().err


def test_check_reports_a_missing_npm(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert javascript.main(["check"]) == 1
    assert "npm is not on PATH" in capsys.readouterr().err


def test_lock_file_names_no_registry():
    lock = json.loads((PROJECT_ROOT / "package-lock.json").read_text(encoding="utf-8"))
    assert [name for name, package in lock["packages"].items() if "resolved" in package] == []
