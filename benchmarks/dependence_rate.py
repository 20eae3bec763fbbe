"""Measure how often `diagnose` handles dependent rows correctly. See docs/diagnosis.md."""

from collections.abc import Iterable

import pandas as pd
from joblib import Parallel, delayed

from benchmarks.dependent_tables import Structure, make_case
from helpers import diagnose
from helpers.diagnosis.findings import BestAuc, ErrorReduction
from helpers.diagnosis.verdicts import assess_setting

HELD_OUT_SEEDS = range(12_000, 12_360)  # The rules were tuned on seeds below 1,000, never on these.


def score_case(seed: int) -> dict[str, object]:
    """Diagnose one table with default options, and return the result beside the truth."""
    case = make_case(seed)
    curves = diagnose(case.table, case.target, case.features)
    verdict = assess_setting(curves, curves.place_of(curves.chosen))
    has_pattern = any(isinstance(each, ErrorReduction | BestAuc) for each in verdict.findings)
    return {
        "structure": case.structure.name,
        "has_relation": case.has_relation,
        "reads_as_pattern": has_pattern,
        "called_dependent": curves.dependence is not None,
    }


def score_cases(seeds: Iterable[int], n_jobs: int = 1) -> pd.DataFrame:
    """Return one row for each table."""
    return pd.DataFrame(Parallel(n_jobs)(map(delayed(score_case), seeds)))


def print_report(results: pd.DataFrame) -> None:
    """Print the counts by structure, and the three overall rates."""
    by_kind = results.groupby(["has_relation", "structure"], sort=False)
    print(by_kind.sum().assign(tables=by_kind.size()), end="\n\n")
    is_dependent = results.structure != Structure.INDEPENDENT.name
    patterns = results.reads_as_pattern[is_dependent]
    outcomes = {
        "Dependent tables with no relation that read as a pattern": patterns[~results.has_relation],
        "Dependent tables with a relation that read as a pattern": patterns[results.has_relation],
        "Independent tables that are called dependent": results.called_dependent[~is_dependent],
    }
    for description, values in outcomes.items():
        print(f"{description}: {values.sum()} of {len(values)} ({values.mean():.1%})")
