"""Atomic file creation, replacement and moves."""

import errno
import os
from pathlib import Path

import pytest

from justright.atomic_files import create_file, move_file, replace_file


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_create_file_never_overwrites(tmp_path, monkeypatch, has_hard_links):
    def reject_link(*_):
        raise OSError(errno.EPERM, "Operation not permitted")

    if not has_hard_links:
        monkeypatch.setattr(os, "link", reject_link)
    create_file(tmp_path / "file", b"first")
    with pytest.raises(FileExistsError):
        create_file(tmp_path / "file", b"second")
    assert (tmp_path / "file").read_bytes() == b"first"
    assert os.listdir(tmp_path) == ["file"]


def test_interrupted_replace_file_keeps_old_content(tmp_path):
    path = tmp_path / "slider.gif"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replace_file(path) as temporary_path:
        temporary_path.write_text("partial")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert os.listdir(tmp_path) == [path.name]


def test_move_file_crosses_file_systems(tmp_path, monkeypatch):
    source = tmp_path / "source"
    source.write_text("content")
    replace = Path.replace

    def replace_within_device(path, destination):
        if path == source:
            raise OSError(errno.EXDEV, "Invalid cross-device link")
        return replace(path, destination)

    monkeypatch.setattr(Path, "replace", replace_within_device)
    move_file(source, tmp_path / "other" / "destination")
    assert (tmp_path / "other" / "destination").read_text() == "content"
    assert not source.exists()
