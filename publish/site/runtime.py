"""Download and package the Python that grades exercises in a page: Pyodide, numpy and our code."""

import gzip
import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from publish.lessons import PROJECT_ROOT

PYODIDE_VERSION = "314.0.8"
NUMPY_VERSION = "2.6.0"
PYODIDE_PIP_OPTIONS = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
CACHE_DIRECTORY = PROJECT_ROOT / ".site-python" / f"{PYODIDE_VERSION}-{NUMPY_VERSION}"
# Name in the npm package -> name on the site. Some hosts serve .mjs with a MIME type that
# browsers refuse to run.
PYODIDE_FILE_NAMES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
LICENSE_NOTICE = f"""\
Pyodide {PYODIDE_VERSION} is under the Mozilla Public License 2.0. It is unchanged here.
Its source and licence, and those of the Python in it: https://github.com/pyodide/pyodide
numpy's licence is inside its wheel, from which its tests are left out.
"""


def download_runtime() -> Path | None:
    """Return the cache of Pyodide and numpy, or None if it is missing and npm is not on PATH."""
    if CACHE_DIRECTORY.is_dir():
        return CACHE_DIRECTORY
    npm_path = shutil.which("npm")
    if not npm_path:
        return None
    CACHE_DIRECTORY.parent.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=CACHE_DIRECTORY.parent) as temporary_directory:
        staging_directory = Path(temporary_directory, "runtime")
        staging_directory.mkdir()
        package_path = _download_pyodide(npm_path, Path(temporary_directory))
        _extract_pyodide(package_path, staging_directory)
        _download_numpy(staging_directory)
        try:
            staging_directory.rename(CACHE_DIRECTORY)
        except OSError:
            if not CACHE_DIRECTORY.is_dir():  # Otherwise a concurrent process has filled it.
                raise
    return CACHE_DIRECTORY


def write_runtime(output_directory: Path, runtime_directory: Path) -> int:
    """Write the runtime, and return the number of bytes that the first check downloads."""
    ignore_repackaged = shutil.ignore_patterns("*.wasm", "*.whl")
    shutil.copytree(runtime_directory, output_directory, ignore=ignore_repackaged)
    (wasm_path,) = runtime_directory.glob("*.wasm")
    _compress_wasm(wasm_path, output_directory)
    (wheel_path,) = runtime_directory.glob("*.whl")
    _copy_wheel_without_tests(wheel_path, output_directory)
    _write_checker_archive(output_directory / "checker.zip")
    download_bytes = _write_worker_script(output_directory)
    (output_directory / "LICENSE.txt").write_text(LICENSE_NOTICE, "utf-8")
    return download_bytes


def _download_pyodide(npm_path: str, output_directory: Path) -> Path:
    command = [npm_path, "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
    subprocess.run(command, cwd=output_directory, check=True)
    return next(output_directory.glob("*.tgz"))


def _extract_pyodide(package_path: Path, output_directory: Path) -> None:
    with tarfile.open(package_path) as package:
        for member_name, output_name in PYODIDE_FILE_NAMES.items():
            member_file = package.extractfile(f"package/{member_name}")
            assert member_file is not None
            (output_directory / output_name).write_bytes(member_file.read())


def _download_numpy(output_directory: Path) -> None:
    command = [sys.executable, "-m", "pip", "download", f"numpy=={NUMPY_VERSION}"]
    options = ["--quiet", "--no-deps", "--only-binary=:all:", *PYODIDE_PIP_OPTIONS]
    subprocess.run([*command, *options], cwd=output_directory, check=True)


def _compress_wasm(wasm_path: Path, output_directory: Path) -> None:
    """Gzip it for the web worker to decompress, since some hosts apply no compression."""
    compressed = gzip.compress(wasm_path.read_bytes(), compresslevel=6, mtime=0)
    # With the suffix .gz, some hosts would have the browser decompress it first.
    (output_directory / f"{wasm_path.name}.packed").write_bytes(compressed)


def _copy_wheel_without_tests(wheel_path: Path, output_directory: Path) -> None:
    with ZipFile(wheel_path) as source, ZipFile(output_directory / wheel_path.name, "w") as copy:
        for entry in source.infolist():
            if "/tests/" not in entry.filename:
                copy.writestr(entry, source.read(entry))


def _write_checker_archive(archive_path: Path) -> None:
    module_paths = [*PROJECT_ROOT.glob("helpers/*.py"), *PROJECT_ROOT.glob("justright/**/*.py")]
    with ZipFile(archive_path, "w", ZIP_DEFLATED) as archive:
        archive.write(Path(__file__).with_name("pyodide_grader.py"), "pyodide_grader.py")
        for path in sorted(module_paths):
            archive.write(path, path.relative_to(PROJECT_ROOT))


def _write_worker_script(output_directory: Path) -> int:
    """Write the script with the size of each file that it downloads, and return their sum."""
    sizes = {path.name: path.stat().st_size for path in sorted(output_directory.iterdir())}
    worker = (Path(__file__).parent / "assets" / "worker.js").read_text("utf-8")
    (output_directory / "worker.js").write_text(
        f"const SIZES = {json.dumps(sizes)};\n{worker}", "utf-8"
    )
    return sum(sizes.values())
