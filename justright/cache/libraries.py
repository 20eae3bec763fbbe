"""Tell installed code, which is assumed to be constant, from code that the user may edit."""

import site
import sys
import sysconfig

LIBRARY_DIRECTORIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
)
PROJECT_PACKAGES = ("helpers", "justright")


def is_library(module_name: str | None) -> bool:
    """Return whether a module is installed, and so is not edited while the kernel runs."""
    package = (module_name or "").partition(".")[0]
    if package == "__main__":  # The notebook, whichever installed program runs it.
        return False
    if package in sys.stdlib_module_names or package in PROJECT_PACKAGES:
        return True
    path = getattr(sys.modules.get(package), "__file__", None) or ""
    return path.startswith(LIBRARY_DIRECTORIES)
