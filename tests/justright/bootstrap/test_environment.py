"""The set-up of the virtual environment, with a fake pip that needs no network."""

import errno
import shutil
import subprocess
import sys
import sysconfig
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from justright.bootstrap import environment
from justright.bootstrap.environment import Environment, SetupError, ensure_environment

ERROR_PRIVILEGE_NOT_HELD = 1314  # A Windows error code.
REG_DWORD = 4  # A Windows registry value type.


def get_site_packages(environment_directory):
    return Path(sysconfig.get_path("purelib", "venv", {"base": environment_directory}))


def create_symlink(path, target_directory):
    try:
        path.symlink_to(target_directory, target_is_directory=True)
    except OSError as error:
        if getattr(error, "winerror", None) != ERROR_PRIVILEGE_NOT_HELD:
            raise
        pytest.skip("This Windows user may not create symbolic links.")


def set_path_length_margin(monkeypatch, clone, margin):
    """Change the limit, since a test cannot choose the length of its temporary directory."""
    longest_length = len(str(clone)) + len("/.venv/") + environment.MAX_INSTALLED_PATH_LENGTH
    monkeypatch.setattr(environment, "WINDOWS_PATH_LIMIT", longest_length + margin)


def simulate_windows(monkeypatch, long_paths_enabled):
    """Simulate that value of LongPathsEnabled in the registry. None means that it is absent."""

    def query_value(_key, name):
        if long_paths_enabled is None or name != "LongPathsEnabled":
            raise FileNotFoundError
        return long_paths_enabled, REG_DWORD

    winreg = SimpleNamespace(
        HKEY_LOCAL_MACHINE=0, OpenKey=lambda *_: nullcontext(), QueryValueEx=query_value
    )
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "winreg", winreg)
        patch.setattr(environment, "sys", SimpleNamespace(platform="win32"))
        is_limited = environment._is_path_length_limited()
    monkeypatch.setattr(environment, "_is_path_length_limited", lambda: is_limited)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.setattr(environment, "WINDOWS_PATH_LIMIT", 1000)  # pytest's own paths are long.
    directory = tmp_path.resolve() / "내 공부 clone"
    directory.mkdir()
    return directory


@pytest.fixture
def installed_names(monkeypatch):
    """Replace pip with a fake, and return the list of the packages that it installs.

    Like pip, the fake skips a package that has a .dist-info directory.
    """
    names = []

    def run_fake_python(self, *arguments):
        site_packages = get_site_packages(self.directory)
        packages_by_module = {"ensurepip": ["pip"], "pip": arguments[4:]}
        for name in packages_by_module.get(arguments[1], []):
            dist_info = site_packages / f"{name}-1.dist-info"
            if not dist_info.exists():
                dist_info.mkdir()
                (dist_info / "RECORD").write_text(f"{name}/__init__.py,,\n")
                (site_packages / name).mkdir(exist_ok=True)
                names.append(name)

    monkeypatch.setattr(Environment, "_run_python", run_fake_python)
    return names


def test_setup_runs_only_for_new_requirements(clone, installed_names, capsys):
    for requirements in {"a"}, {"a"}, {"a", "b"}, {"a"}, {"a", "b"}:
        assert ensure_environment(clone, requirements).is_relative_to(clone / ".venv")
    assert installed_names == ["pip", "a", "b"]
    assert capsys.readouterr().out.count("Setting up") == 2


@pytest.mark.parametrize("kind", ["directory", "link", "link to managed", "broken link", "file"])
def test_unmanaged_venv_is_not_modified(clone, installed_names, kind):
    other_venv = clone / ".venv" if kind == "directory" else clone.parent / ".venv"
    if kind == "link to managed":
        ensure_environment(clone.parent, {"old"})
    other_venv.mkdir(exist_ok=True)
    (other_venv / "thesis.txt").write_text("years of work")
    if kind == "file":
        (clone / ".venv").write_text("the name of an environment")
    elif kind == "broken link":
        create_symlink(clone / ".venv", other_venv / "missing")
    elif kind != "directory":
        create_symlink(clone / ".venv", other_venv)
    paths_before = sorted(other_venv.rglob("*"))
    for _ in range(2):
        assert ensure_environment(clone, {"a"}).is_relative_to(clone / ".venv-justright")
    assert sorted(other_venv.rglob("*")) == paths_before
    assert installed_names.count("a") == 1


def test_setup_fails_if_both_names_are_taken(clone, installed_names):
    for name in ".venv", ".venv-justright":
        (clone / name / "work").mkdir(parents=True)
    with pytest.raises(SetupError, match="Rename one"):
        ensure_environment(clone, {"a"})


def test_format_1_environment_is_reused_with_user_packages(clone, installed_names):
    directory = clone / ".venv"
    ensure_environment(clone, {"jupyterlab-slideshow", "seaborn"})
    (directory / "justright-packages.txt").unlink()
    (directory / "installed.txt").write_text(f"{directory}\njupyterlab-slideshow", "utf-8")
    assert ensure_environment(clone, {"a"}).is_relative_to(directory)
    assert (get_site_packages(directory) / "seaborn").exists()


@pytest.mark.parametrize(
    "deleted_names", [["a"], ["a-1.dist-info"], ["a", "a-1.dist-info"], ["pip"]]
)
def test_deleted_package_is_reinstalled(clone, installed_names, deleted_names):
    ensure_environment(clone, {"a", "b"})
    for name in deleted_names:
        shutil.rmtree(get_site_packages(clone / ".venv") / name)
    ensure_environment(clone, {"b"})
    assert installed_names[3:] == [deleted_names[0].partition("-")[0]]


def test_moved_clone_gets_new_environment(clone, installed_names):
    ensure_environment(clone, {"a"})
    ensure_environment(clone.rename(clone.with_name("moved")), {"a"})
    assert installed_names == ["pip", "a"] * 2


@pytest.mark.parametrize("cause", ["moved", "no interpreter", "no state file"])
def test_unusable_environment_is_renamed_with_user_files(clone, installed_names, capsys, cause):
    python = ensure_environment(clone, {"a"})
    (clone / ".venv" / "notes.txt").write_text("mine")
    if cause == "moved":
        clone = clone.rename(clone.with_name("moved"))
    elif cause == "no interpreter":
        python.unlink()
    else:
        (clone / ".venv" / "installed.txt").unlink()
    assert ensure_environment(clone, {"a"}).exists()
    assert (clone / ".venv-justright-backup" / "notes.txt").read_text() == "mine"
    assert ".venv-justright-backup" in capsys.readouterr().out


@pytest.mark.parametrize("error", [KeyboardInterrupt(), subprocess.CalledProcessError(1, "pip")])
@pytest.mark.parametrize("is_first_setup", [True, False])
def test_interrupted_setup_resumes(clone, installed_names, monkeypatch, error, is_first_setup):
    def raise_error(*_):
        raise error

    if not is_first_setup:
        ensure_environment(clone, {"a"})
    with monkeypatch.context() as patch, pytest.raises(SetupError, match="did not finish"):
        patch.setattr(Environment, "_run_python", raise_error)
        ensure_environment(clone, {"a", "b"})
    assert ensure_environment(clone, {"a", "b"}).is_relative_to(clone / ".venv")
    assert installed_names == ["pip", "a", "b"]
    assert not (clone / ".venv-justright-backup").exists()


def test_concurrent_setup_is_rejected(clone, monkeypatch):
    monkeypatch.setattr(Environment, "_run_python", lambda *_: ensure_environment(clone, {"a"}))
    with pytest.raises(SetupError, match="Another process is setting up"):
        ensure_environment(clone, {"a"})


def test_read_only_clone_raises_setup_error(clone, monkeypatch):
    def raise_read_only(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "open", raise_read_only)  # File modes would not stop root.
    with pytest.raises(SetupError, match="Read-only file system. .* writable directory"):
        ensure_environment(clone, {"a"})


def test_child_process_prints_unencodable_path_with_replacements(clone, monkeypatch, capfd):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")  # As in a pipe, on an English Windows.
    stdout = SimpleNamespace(encoding="cp1252")
    monkeypatch.setattr(environment, "sys", SimpleNamespace(stdout=stdout))
    virtual_environment = Environment(clone / ".venv")
    virtual_environment.python = Path(sys.executable)
    virtual_environment._run_python("-c", "import os; print(os.getcwd())")
    assert "? ?? clone" in capfd.readouterr().out


@pytest.mark.parametrize("long_paths_enabled", [0, None])
def test_path_above_windows_limit_is_rejected_before_any_write(
    clone, installed_names, monkeypatch, long_paths_enabled
):
    simulate_windows(monkeypatch, long_paths_enabled)
    set_path_length_margin(monkeypatch, clone, -1)
    length = len(str(clone))
    with pytest.raises(SetupError, match=f"(?s)too long.* {length} char.* {length - 1}. Move"):
        ensure_environment(clone, {"a"})
    assert not installed_names
    assert not list(clone.iterdir())


@pytest.mark.parametrize(("long_paths_enabled", "margin"), [(0, 0), (1, -1)])
def test_path_allowed_by_windows_is_accepted(
    clone, installed_names, monkeypatch, long_paths_enabled, margin
):
    simulate_windows(monkeypatch, long_paths_enabled)
    set_path_length_margin(monkeypatch, clone, margin)
    assert ensure_environment(clone, {"a"}).exists()


def test_ready_environment_skips_path_length_check(clone, installed_names, monkeypatch):
    python = ensure_environment(clone, {"a"})
    simulate_windows(monkeypatch, long_paths_enabled=0)
    set_path_length_margin(monkeypatch, clone, -1)
    assert ensure_environment(clone, {"a"}) == python


@pytest.mark.skipif(sys.platform == "win32", reason="Windows limits the path length.")
def test_path_length_is_unlimited_on_other_platforms(clone, installed_names, monkeypatch):
    set_path_length_margin(monkeypatch, clone, -1)
    assert ensure_environment(clone, {"a"}).exists()
