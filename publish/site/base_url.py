"""Determine the site's base URL, from which its notebooks install the wheel."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from justright.errors import InputError
from publish.lessons import PROJECT_ROOT

# Matches https://github.com/OWNER/REPOSITORY.git, git@github.com:OWNER/REPOSITORY.git and their
# variants. Only the two names are captured, so credentials in a remote are never published.
GITHUB_REMOTE_PATTERN = re.compile(
    r"(?:[a-z+]+://)?(?:[^/]*@)?(?:www\.|ssh\.)?github\.com(?::\d+/|:/?|/)"
    r"(?P<owner>[\w-]+)/(?P<repository>[\w.-]+?)(?:\.git)?/?",
    re.ASCII | re.IGNORECASE,
)
GITHUB_PAGES_PATTERN = re.compile(
    r"https?://(?P<owner>[\w-]+)\.github\.io/(?:(?P<repository>[\w.-]+)/)?(?P<directory>.*)"
)
HOST_PATTERN = re.compile(r"(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?")
INVALID_HOST_MESSAGE = "--address must name a host, as in https://example.org/just-right/."


@dataclass(frozen=True)
class BaseUrl:
    """The URL at which the site is served. `url` ends in a slash."""

    url: str

    def get_colab_url(self, lesson_name: str) -> str | None:
        """Return the link that opens a lesson in Colab, or None unless the host is GitHub Pages."""
        match = GITHUB_PAGES_PATTERN.fullmatch(self.url)
        if not match:
            return None
        owner = match["owner"]
        repository = match["repository"] or _get_pages_host(owner)
        return (
            f"https://colab.research.google.com/github/{owner}/{repository}"
            f"/blob/gh-pages/{match['directory']}notebooks/{lesson_name}.ipynb"
        )


def find_base_url(address: str | None) -> BaseUrl | None:
    """Parse the `--address` option, or else derive the GitHub Pages URL from the git remote."""
    if address is not None:
        return _parse_address(address)
    match = GITHUB_REMOTE_PATTERN.fullmatch(_get_remote_url())
    if not match:
        return None
    host = _get_pages_host(match["owner"].lower())
    if match["repository"].lower() == host:
        return BaseUrl(f"https://{host}/")
    return BaseUrl(f"https://{host}/{match['repository']}/")


def _get_pages_host(owner: str) -> str:
    """Return the GitHub Pages host of `owner`. A repository of that name is served at its root."""
    return f"{owner}.github.io"


def _parse_address(address: str) -> BaseUrl:
    """Validate and normalize `address`. No message quotes it, since it may contain a password."""
    if not address.lower().startswith(("https://", "http://")):
        raise InputError("--address must start with https:// or http://.")
    if re.search(r"[\s?#]", address):
        raise InputError("--address must contain no space, ? or #.")
    try:
        parts = urlsplit(address)
    except ValueError:
        raise InputError(INVALID_HOST_MESSAGE) from None
    if "@" in parts.netloc:
        raise InputError("--address must contain no user name or password: it will be published.")
    host = parts.netloc.lower()
    if not HOST_PATTERN.fullmatch(host):
        raise InputError(INVALID_HOST_MESSAGE)
    if host in ("github.com", "www.github.com"):
        raise InputError(
            "--address must be the site's URL, https://OWNER.github.io/REPOSITORY/, "
            "and not the repository's."
        )
    if parts.path.endswith(".html"):
        raise InputError("--address must be the site's directory, and not one of its pages.")
    # Percent-encoding makes the path safe in a code cell, a shell command and a Markdown link.
    path = quote(parts.path.rstrip("/"), safe="/%")
    return BaseUrl(f"{parts.scheme}://{host}{path}/")


def _get_remote_url() -> str:
    """Return the URL of `origin` or of the only remote. Any other may belong to someone else."""
    # Without its own .git, git would report the remote of an enclosing repository.
    if not (PROJECT_ROOT / ".git").exists() or not shutil.which("git"):
        return ""
    remote_names = _run_git("remote").split()
    remote_name = remote_names[0] if len(remote_names) == 1 else "origin"
    if remote_name not in remote_names:
        return ""
    return _run_git("remote", "get-url", remote_name)


def _run_git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=PROJECT_ROOT, encoding="utf-8").strip()
