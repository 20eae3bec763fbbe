"""A complete build of one page, in the process pool."""

import os

import pytest

from publish.chapter_runner import run_chapter
from publish.generated_files import MANIFEST_NAME, list_files
from publish.site.builder import build_site
from publish.site.staging import stage_site
from publish.site.state_sampling import count_states
from tests.publish.site.utils import START_PAGE, read_page


@pytest.mark.wide
def test_build_site_shows_progress_and_replaces_the_previous_site(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # The build sets it, and this restores it.
    with stage_site(tmp_path, [START_PAGE]) as staging_directory:
        (staging_directory / "old.html").touch()
    (tmp_path / "CNAME").write_text("example.org")

    build_site(tmp_path, [START_PAGE], base_url=None, runtime_directory=None)

    assert sorted(path.stem for path in tmp_path.glob("*.html")) == [START_PAGE, "index"]
    assert (tmp_path / "CNAME").read_text() == "example.org"
    for path in list_files(tmp_path):
        content = (tmp_path / path).read_bytes()
        assert b".site-build-" not in content, path
        assert os.fsencode(tmp_path.parent) not in content, path
    (figure,) = run_chapter(START_PAGE).figures
    assert len(list(tmp_path.rglob("*.webp"))) >= count_states(figure.controls)
    assert "100%" in capsys.readouterr().err
    assert "colab" not in str(read_page(tmp_path, START_PAGE)).lower()
    download_link = read_page(tmp_path, "index").select_one("a[download]")
    assert (tmp_path / download_link["href"]).is_file()

    # Without the manifest, each generated file must be recognized by its name.
    (tmp_path / MANIFEST_NAME).unlink()
    with stage_site(tmp_path, [START_PAGE]):
        pass
    assert list_files(tmp_path) == [MANIFEST_NAME, "CNAME"]
