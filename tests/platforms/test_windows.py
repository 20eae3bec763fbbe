"""Windows' own Python under Wine, in a directory whose name has Hangul and a space.

It needs Debian's wine, wine64, binutils and chromium, the internet, and about 15 minutes:

    CONDA_OVERRIDE_WIN=10 micromamba create -p PREFIX --platform win-64 -c conda-forge python=3.11
    JUSTRIGHT_WINDOWS_PYTHON=PREFIX/python.exe pytest tests/platforms/test_windows.py

Python 3.12 crashes under Wine 8. Wine sees this machine's files as drive Z:, so an absolute path
needs no translation.
"""

import os
import shutil
import subprocess
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT

import pytest
from playwright.sync_api import expect

from devtools.jupyter_server import start_jupyterlab
from devtools.jupyterlab import open_notebook, run_all
from justright.bootstrap.environment import MAX_INSTALLED_PATH_LENGTH
from publish.lessons import PROJECT_ROOT
from tests.platforms import selections

WINDOWS_PYTHON = os.environ.get("JUSTRIGHT_WINDOWS_PYTHON", "")
pytestmark = [
    pytest.mark.skipif(not shutil.which("wine"), reason="Wine is not on PATH."),
    pytest.mark.skipif(
        not Path(WINDOWS_PYTHON).is_file(), reason="JUSTRIGHT_WINDOWS_PYTHON names no python.exe."
    ),
]
FILE_SYSTEM_KEY = r"HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
VENV_PYTHON = ".venv/Scripts/python.exe"
PRINT_PATH_LIMIT_SCRIPT = (
    "from justright.bootstrap import environment; print(environment._is_path_length_limited())"
)


@pytest.fixture(scope="module")
def run_in_wine(tmp_path_factory):
    """Return a function that runs a command on a new Windows 10, and returns its output."""
    wine_directory = tmp_path_factory.mktemp("wine")

    def run_command(*command, cwd=wine_directory, expected_status=0):
        result = subprocess.run(
            ["wine", *command], cwd=cwd, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT
        )
        output = result.stdout.decode("cp1252", errors="replace")
        assert result.returncode == expected_status, output[-5000:]
        return output

    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setenv("WINEPREFIX", str(wine_directory / "prefix"))
        monkeypatch.setenv("JUSTRIGHT_STRICT", "1")
        monkeypatch.setenv("WINEDEBUG", "-all")
        monkeypatch.setenv("WINEDLLOVERRIDES", "ucrtbase=n,b;mscoree,mshtml=")
        monkeypatch.setenv("LC_ALL", "C.UTF-8")  # English Windows: its code page has no Hangul.
        for variable in ("PYTHONPATH", "PYTHONUTF8", "PYTHONIOENCODING"):
            monkeypatch.delenv(variable, raising=False)
        run_command("winecfg", "-v", "win10")
        install_bcrypt_stub(wine_directory / "prefix/drive_c/windows/system32")
        yield run_command
        subprocess.run(["wineserver", "--kill"])  # This affects only WINEPREFIX.
    shutil.rmtree(wine_directory)


def install_bcrypt_stub(system_directory):
    """Create a forwarding bcryptprimitives.dll, which Rust extensions need and Wine 8 lacks."""
    dll_path = system_directory / "bcryptprimitives.dll"
    if dll_path.exists():
        return
    def_path = dll_path.with_suffix(".def")
    def_path.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    subprocess.check_call(["ld", "-m", "i386pep", "-shared", "-e", "0", def_path, "-o", dll_path])


def copy_project(destination):
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for path in subprocess.check_output(command, cwd=PROJECT_ROOT, text=True).split("\0"):
        if (PROJECT_ROOT / path).is_file():
            (destination / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(PROJECT_ROOT / path, destination / path)
    return destination


def get_max_path_length(directory):
    return max(len(str(path.relative_to(directory))) for path in directory.rglob("*"))


@pytest.fixture(scope="module")
def clone(run_in_wine, tmp_path_factory):
    """A copy of the project, after a learner's first run of start.py."""
    directory = copy_project(tmp_path_factory.mktemp("home") / "내 공부")
    output = run_in_wine(WINDOWS_PYTHON, "start.py", "--copy-only", cwd=directory)
    assert "Copied: 00_start_here.ipynb" in output
    yield directory
    shutil.rmtree(directory)


@pytest.fixture(scope="module")
def run_module(run_in_wine, clone):
    """Return a function that runs `python -m` in the clone, which then has the `dev` extra."""
    output = run_in_wine(WINDOWS_PYTHON, "start.py", "homework", "내 course", "01", cwd=clone)
    assert "Wrote 01_" in output
    assert "Traceback" not in output
    return lambda *arguments: run_in_wine(clone / VENV_PYTHON, "-m", *arguments, cwd=clone)


def test_long_path_is_rejected_unless_long_paths_are_enabled(run_in_wine, tmp_path):
    clone = copy_project(tmp_path / ("long " * 20).strip())
    initial_paths = sorted(clone.iterdir())
    output = run_in_wine(WINDOWS_PYTHON, "start.py", cwd=clone, expected_status=1)
    assert "too long for Windows" in output
    assert sorted(clone.iterdir()) == initial_paths

    for registry_value, expected in [("1", "False"), ("0", "True")]:
        options = ["/v", "LongPathsEnabled", "/t", "REG_DWORD", "/d", registry_value, "/f"]
        run_in_wine("reg", "add", FILE_SYSTEM_KEY, *options)
        output = run_in_wine(WINDOWS_PYTHON, "-c", PRINT_PATH_LIMIT_SCRIPT, cwd=clone)
        assert output.split()[-1] == expected


def test_second_run_installs_nothing(run_in_wine, clone):
    output = run_in_wine(WINDOWS_PYTHON, "start.py", "progress", cwd=clone)
    assert "Setting up" not in output
    assert "01_polynomial_overfitting.ipynb: 0 of" in output


@pytest.mark.browser
def test_slider_updates_image_and_caption(browser, clone):
    command = ["wine", WINDOWS_PYTHON, str(clone / "start.py"), "open"]
    with start_jupyterlab(clone / "my-notebooks", program=command) as get_url:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        open_notebook(page, get_url("01_polynomial_overfitting.ipynb"))
        run_all(page)
        # The caption will change, so locate the figure by its index.
        get_index_script = "(figure) => [...document.querySelectorAll('.jr-live')].indexOf(figure)"
        index = page.locator(".jr-live", has_text="Degree 15:").evaluate(get_index_script)
        figure = page.locator(".jr-live").nth(index)
        initial_screenshot = figure.locator("img:visible").screenshot()
        for _ in range(5):
            figure.locator(".noUi-handle").first.press("ArrowRight")
        expect(figure).to_contain_text("Degree 20: the training error is 0.680.", timeout=60_000)
        assert figure.locator("img:visible").screenshot() != initial_screenshot
        page.close()


def test_chapters_reproduce_their_saved_outputs(run_module):
    print(run_module("pytest", "-q", "--nbval", "notebooks"))


def test_selected_tests_pass_on_windows(run_module):
    paths = selections.find_test_paths(selections.WINDOWS_PATTERNS)
    excluded_tests = [
        f"({selections.SYMLINK_TEST} and link)",
        selections.SOCKET_OPTION_TEST,
        selections.NBGRADER_TEST,
    ]
    print(run_module("pytest", "-q", *paths, "-k", f"not ({' or '.join(excluded_tests)})"))


def test_nbgrader_grades_homework_from_an_ascii_path(run_in_wine, run_module, clone, tmp_path):
    """The path of nbgrader must fit the code page. The course's name still has Hangul."""
    ascii_clone = tmp_path / "plain"
    ascii_clone.symlink_to(clone)
    paths = selections.find_test_paths([selections.HOMEWORK_PATTERN])
    arguments = ["-m", "pytest", "-q", *paths, "-k", selections.NBGRADER_TEST]
    print(run_in_wine(ascii_clone / VENV_PYTHON, *arguments, cwd=ascii_clone))


def test_installed_paths_do_not_exceed_the_assumed_maximum(run_module, clone):
    assert get_max_path_length(clone / ".venv") <= MAX_INSTALLED_PATH_LENGTH
