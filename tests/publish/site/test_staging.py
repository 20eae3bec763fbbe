"""A build replaces only what a build wrote, and a failed build changes nothing."""

import json
import os
from itertools import count

import pytest

from justright.atomic_files import move_file
from publish import generated_files
from publish.generated_files import MANIFEST_NAME, OutputError
from publish.lessons import get_lesson_names
from publish.site import staging
from publish.site.staging import choose_output_directory, stage_site

LESSON_NAME = get_lesson_names()[0]
NOTEBOOK_PATH = f"notebooks/{LESSON_NAME}.ipynb"
WINDOWS_PRIVILEGE_NOT_HELD = 1314
USER_FILES = {
    "CNAME": "example.org",
    ".git/HEAD": "ref: refs/heads/gh-pages",
    "assets/logo.svg": "<svg/>",
    f"frames/{LESSON_NAME}/notes.txt": "notes",
    "notebooks/mine.ipynb": "{}",
}


def make_site_files(version):
    paths = ["index.html", f"{LESSON_NAME}.html", NOTEBOOK_PATH, "assets/book.js", "just-right.zip"]
    paths += [f"frames/{LESSON_NAME}/{version:012x}.webp", f"frames/lesson_{version}/{0:012x}.webp"]
    return dict.fromkeys(paths, f"version {version}") | {".nojekyll": ""}


def write_files(directory, files):
    for path, text in files.items():
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_text(text)


def read_files(directory):
    paths = [path for path in directory.rglob("*") if path.is_file()]
    return {path.relative_to(directory).as_posix(): path.read_text() for path in paths}


def read_site(site):
    return {path: text for path, text in read_files(site).items() if path != MANIFEST_NAME}


def create_symlink(path, target):
    try:
        path.symlink_to(target, target_is_directory=True)
    except OSError as error:
        if getattr(error, "winerror", None) != WINDOWS_PRIVILEGE_NOT_HELD:
            raise
        pytest.skip("Windows does not let this user create symbolic links.")


def build_version(site, version):
    with stage_site(site, [LESSON_NAME]) as staging_directory:
        write_files(staging_directory, make_site_files(version))


@pytest.fixture
def site(tmp_path):
    build_version(tmp_path / "site", 1)
    write_files(tmp_path / "site", USER_FILES)
    return tmp_path / "site"


def test_rebuild_keeps_user_files_and_deletes_stale_frames(site):
    build_version(site, 2)
    assert read_site(site) == make_site_files(2) | USER_FILES
    assert not (site / "frames" / "lesson_1").exists()
    assert os.listdir(site.parent) == ["site"]
    assert json.loads((site / MANIFEST_NAME).read_text()).keys() == make_site_files(2).keys()


@pytest.mark.parametrize("path", make_site_files(1))
def test_edited_file_stops_the_build_before_it_starts(site, path):
    (site / path).write_text("edited")
    expected = read_files(site.parent)
    with pytest.raises(OutputError, match=rf"{path} \(modified"), stage_site(site, [LESSON_NAME]):
        pytest.fail("The build started.")
    assert read_files(site.parent) == expected


@pytest.mark.parametrize("path", [NOTEBOOK_PATH, f"frames/{LESSON_NAME}/{2:012x}.webp"])
def test_file_written_during_the_build_is_not_overwritten(site, path):
    expected = read_site(site) | {path: "mine"}
    with (
        pytest.raises(OutputError, match=path),
        stage_site(site, [LESSON_NAME]) as staging_directory,
    ):
        write_files(staging_directory, make_site_files(2))
        write_files(site, {path: "mine"})
    assert read_site(site) == expected


def test_unrelated_site_is_not_overwritten(tmp_path):
    write_files(tmp_path, {"site/index.html": "home page"})
    with pytest.raises(OutputError, match=r"index.html \(not generated"):
        build_version(tmp_path / "site", 1)
    assert read_files(tmp_path) == {"site/index.html": "home page"}


def test_file_named_site_is_not_overwritten(tmp_path):
    (tmp_path / "site").write_text("mine")
    with pytest.raises(OutputError, match="not a directory"):
        build_version(tmp_path / "site", 1)
    assert read_files(tmp_path) == {"site": "mine"}


@pytest.mark.parametrize("path", ["index.html", "frames", MANIFEST_NAME])
def test_symbolic_link_at_generated_path_is_not_followed(site, path):
    target = (site / path).rename(site.parent / "target")
    create_symlink(site / path, target)
    expected = read_files(site.parent)
    with pytest.raises(OutputError, match=path):
        build_version(site, 2)
    assert read_files(site.parent) == expected
    assert (site / path).is_symlink()


def test_site_may_be_a_symbolic_link(site):
    target = site.rename(site.parent / "served")
    create_symlink(site, target)
    build_version(site, 2)
    assert site.is_symlink()
    assert read_site(target) == make_site_files(2) | USER_FILES


@pytest.mark.parametrize("text", ["<<<<<<< HEAD", "[]", '{"../thesis.txt": ""}'])
def test_invalid_manifest_stops_the_build(site, text):
    (site / MANIFEST_NAME).write_text(text)
    with pytest.raises(OutputError, match="not a valid manifest"):
        build_version(site, 2)


def test_site_without_manifest_is_backed_up(site, capsys):
    (site / MANIFEST_NAME).unlink()
    (site / NOTEBOOK_PATH).write_text("edited")
    write_files(site.parent, {"site-backup/index.html": "earlier backup"})
    build_version(site, 2)
    assert read_site(site) == make_site_files(2) | USER_FILES
    assert read_files(site.parent / "site-backup-2") == make_site_files(1) | {
        NOTEBOOK_PATH: "edited"
    }
    assert "site-backup-2" in capsys.readouterr().out


def test_oversized_build_changes_nothing(site, monkeypatch):
    monkeypatch.setattr(staging, "MAX_MEGABYTES", 1e-5)
    expected = read_files(site.parent)
    with pytest.raises(OutputError, match="Lower MAX_FRAMES_PER_FIGURE"):
        build_version(site, 2)
    assert read_files(site.parent) == expected


def test_interrupted_build_changes_nothing(site):
    expected = read_files(site.parent)
    with pytest.raises(KeyboardInterrupt), stage_site(site, [LESSON_NAME]) as staging_directory:
        write_files(staging_directory, make_site_files(2))
        raise KeyboardInterrupt
    assert read_files(site.parent) == expected


@pytest.mark.parametrize("has_manifest", [True, False])
@pytest.mark.parametrize("fails_after_move", [True, False])
def test_failure_at_any_move_is_rolled_back(site, monkeypatch, has_manifest, fails_after_move):
    def move_or_fail(source, destination):
        should_fail = next(move_indices) == failing_index
        if should_fail and not fails_after_move:
            raise PermissionError
        move_file(source, destination)
        if should_fail:
            raise KeyboardInterrupt

    monkeypatch.setattr(generated_files, "move_file", move_or_fail)
    if not has_manifest:
        (site / MANIFEST_NAME).unlink()
    expected = read_files(site.parent)
    for failing_index in count():
        move_indices = count()
        try:
            build_version(site, 2)
        except (PermissionError, KeyboardInterrupt):
            assert read_files(site.parent) == expected, failing_index
        else:
            break
    assert failing_index > len(make_site_files(2))
    assert read_site(site) == make_site_files(2) | USER_FILES


def test_partial_build_does_not_replace_complete_site(site):
    names = get_lesson_names()
    assert choose_output_directory(site, names[3:4]) == site
    write_files(site, {f"{name}.html": "" for name in names})
    assert choose_output_directory(site, names[3:4]) == site.parent / "site-preview"
    assert choose_output_directory(site, names) == site
