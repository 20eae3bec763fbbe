"""The base URL, from the `--address` option or from the git remote."""

import shutil
import subprocess

import pytest

from publish.site.base_url import BaseUrl, find_base_url

BOOK_URL = "https://ada.github.io/book/"
requires_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH.")


@pytest.fixture
def add_remotes(tmp_path, monkeypatch):
    """Return a function that makes `tmp_path` the project's repository, with these remotes."""

    def add_to_repository(**urls):
        subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
        for name, url in urls.items():
            subprocess.run(["git", "remote", "add", name, url], cwd=tmp_path, check=True)

    monkeypatch.setattr("publish.site.base_url.PROJECT_ROOT", tmp_path)
    return add_to_repository


@requires_git
@pytest.mark.parametrize(
    ("remote_url", "expected_url"),
    [
        ("https://github.com/Ada/Just.Right.git", "https://ada.github.io/Just.Right/"),
        ("https://github.com/ada/book/", BOOK_URL),
        ("https://ada:se@cret@github.com/ada/book.git", BOOK_URL),
        ("git@github.com:ada/book.git", BOOK_URL),
        ("ssh://git@ssh.github.com:443/ada/book", BOOK_URL),
        ("git@github.com:1234/book", "https://1234.github.io/book/"),
        ("git@github.com:Ada/Ada.github.io.git", "https://ada.github.io/"),
        ("https://gitlab.com/ada/book.git", None),
        ("https://notgithub.com/ada/book.git", None),
        ("https://example.org/github.com/ada/book", None),
        ("../book", None),
    ],
)
def test_only_a_github_remote_gives_a_base_url(add_remotes, remote_url, expected_url):
    add_remotes(origin=remote_url, upstream="https://github.com/other/book")
    expected = BaseUrl(expected_url) if expected_url else None
    assert find_base_url(None) == expected


@requires_git
def test_address_overrides_remote_and_enclosing_repository_is_ignored(
    add_remotes, tmp_path, monkeypatch
):
    add_remotes()
    assert find_base_url(None) is None
    add_remotes(mine="git@github.com:ada/book")
    assert find_base_url(None) == BaseUrl(BOOK_URL)
    assert find_base_url("HTTP://Example.org:80/책").url == "http://example.org:80/%EC%B1%85/"
    nested_project = tmp_path / "copy"
    nested_project.mkdir()
    monkeypatch.setattr("publish.site.base_url.PROJECT_ROOT", nested_project)
    assert find_base_url(None) is None


@pytest.mark.parametrize(
    ("address", "expected_message"),
    [
        ("", "must start with"),
        ("ada.github.io/book", "must start with"),
        ("https:///book", "name a host"),
        ("https://example.org:web/", "name a host"),
        ("https://[example.org/", "name a host"),
        ("https://ada:secret@example.org/", "password"),
        ("https://example.org/?key=secret", "no space"),
        ("https://example.org/my book", "no space"),
        ("https://example.org/index.html", "directory"),
        ("https://github.com/ada/book", "not the repository's"),
    ],
)
def test_invalid_address_raises_without_quoting_it(address, expected_message):
    with pytest.raises(ValueError, match=expected_message) as error_info:
        find_base_url(address)
    assert "secret" not in str(error_info.value)


@pytest.mark.parametrize(
    ("address", "expected_path"),
    [
        ("https://ada.github.io/book", "ada/book/blob/gh-pages"),
        ("https://Ada.github.io", "ada/ada.github.io/blob/gh-pages"),
        ("https://ada.github.io/book/2027/", "ada/book/blob/gh-pages/2027"),
    ],
)
def test_colab_url_points_at_the_gh_pages_branch(address, expected_path):
    expected = f"https://colab.research.google.com/github/{expected_path}/notebooks/05_knn.ipynb"
    assert find_base_url(address).get_colab_url("05_knn") == expected


def test_colab_url_is_none_outside_github_pages():
    assert find_base_url("https://ada.github.io.example.org/book/").get_colab_url("05_knn") is None
