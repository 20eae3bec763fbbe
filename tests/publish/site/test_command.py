"""The `site` command, with the build itself replaced by a stub."""

import pytest

import start
from publish.site import command
from publish.site.staging import stage_site
from tests.publish.site.utils import FIRST_CHAPTER


def test_command_builds_selected_lessons_and_prints_summary(tmp_path, monkeypatch, capsys):
    def build_empty_pages(site_directory, lesson_names, base_url, runtime_directory):
        with stage_site(site_directory, lesson_names) as staging_directory:
            for name in lesson_names:
                (staging_directory / f"{name}.html").touch()

    monkeypatch.setattr(command, "SITE_DIRECTORY", tmp_path / "site")
    monkeypatch.setattr(command, "build_site", build_empty_pages)
    monkeypatch.setattr(command, "download_runtime", lambda: None)
    monkeypatch.setattr(command.signal, "signal", lambda number, handler: None)
    command.run_site_command(["01"], "https://example.org/course")
    assert [path.stem for path in tmp_path.glob("site/*.html")] == [FIRST_CHAPTER]
    output = capsys.readouterr().out
    assert "from https://example.org/course/," in output
    assert "install npm" in output


def test_invalid_address_exits_with_a_message(monkeypatch):
    monkeypatch.setattr(command.signal, "signal", lambda number, handler: None)
    with pytest.raises(SystemExit, match="--address must start with"):
        start.main([start.IN_ENVIRONMENT_FLAG, "site", "--address", "example.org"])
