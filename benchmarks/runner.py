"""Run benchmarks by name."""

import os
import platform
from collections.abc import Sequence
from importlib import import_module


def run_benchmarks(names: Sequence[str]) -> None:
    """Run the `main` function of each of these modules of this package."""
    system = platform.platform(terse=True)
    print(f"{system}, {os.cpu_count()} cores, Python {platform.python_version()}")
    for name in names:
        print(f"\n== {name}", flush=True)
        import_module(f"benchmarks.{name}").main()
