"""Decide whether there is a pattern, whether a setting fits, and whether more rows help.

The thresholds are heuristics, chosen by trial on synthetic tables. docs/diagnosis.md states the
rules, and how often they are correct on other tables.
"""

from dataclasses import dataclass
from typing import NamedTuple

from helpers.diagnosis import findings
from helpers.diagnosis.curves import Curves
from helpers.diagnosis.findings import (
    Finding,
    Fit,
    MoreData,
    NoImprovementReason,
    NoPatternReason,
)
from helpers.diagnosis.messages import format_finding
from helpers.diagnosis.paired_errors import (
    SIGNIFICANT_Z_SCORE,
    PairedErrors,
    RowErrors,
)
from helpers.diagnosis.pattern import (
    compare_folds,
    find_monotonic_relation,
    find_no_pattern_reason,
    measure_pattern_strength,
)

MIN_ROWS_FOR_VERDICT = 30

# Multiples of `PairedErrors.relevant_gain`.
SMALL_GAIN_FACTOR = 1.5
SMALL_GAIN_UPPER_BOUND_FACTOR = 2
HUGE_GAIN_FACTOR = 20
HUGE_GAIN_STANDARD_ERRORS = 10

# Fractions of the setting's validation error.
USEFUL_DATA_GAIN = 0.06  # From four times as many rows.
SMALL_GENERALIZATION_GAP = 0.2


@dataclass(frozen=True)
class Verdict:
    """The assessment of one setting, with the findings that explain it in reading order."""

    fit: Fit
    more_data: MoreData
    findings: tuple[Finding, ...]


class Reading(NamedTuple):
    """A verdict with its findings as text. `read_curves` describes the fields."""

    fit: Fit
    more_data: MoreData
    text: str


def read_curves(curves: Curves, setting: object) -> Reading:
    """Say whether there is a pattern, whether a setting fits it, and whether more rows would help.

    Parameters
    ----------
    curves : Curves
        The result of `diagnose`.
    setting : int, float or str
        One of ``curves.settings``, such as ``curves.chosen``.

    Returns
    -------
    Reading
        A named tuple of three strings. ``fit`` is one of:

        - ``"no pattern"``: no model beats the baseline.
        - ``"underfitting"``, ``"overfitting"``: a more flexible setting, or a simpler one, is
          clearly better.
        - ``"another setting"``: a setting is clearly better, and the settings are not ordered.
        - ``"another model"``: a reference model is clearly better.
        - ``"about right"``: nothing that was evaluated is much better.
        - ``"cannot tell"``: the evidence is insufficient, as always with fewer than 30 rows.

        ``more_data`` is ``"helps"``, ``"helps little"`` or ``"cannot tell"``, for four times as
        many rows. ``text`` gives both in sentences, with the strength of the pattern and any
        cautions about the table.

    Raises
    ------
    ValueError
        If `setting` was not evaluated.

    Examples
    --------
    >>> import numpy as np
    >>> import pandas as pd
    >>> from helpers import diagnose, read_curves
    >>> x = np.linspace(-3, 3, 100)
    >>> curves = diagnose(pd.DataFrame({"x": x, "y": x**2}), "y", ["x"])
    >>> read_curves(curves, setting=1).fit
    'underfitting'
    >>> read_curves(curves, setting=2).fit
    'about right'
    """
    verdict = assess_setting(curves, curves.place_of(setting))
    text = " ".join(format_finding(finding) for finding in verdict.findings)
    return Reading(verdict.fit, verdict.more_data, text)


def assess_setting(curves: Curves, setting_index: int) -> Verdict:
    """Return the verdict on ``curves.settings[setting_index]``, as data."""
    row_count = len(curves.X)
    if row_count < MIN_ROWS_FOR_VERDICT:
        return Verdict(Fit.CANNOT_TELL, MoreData.CANNOT_TELL, (findings.TableTooSmall(row_count),))

    cautions = (*curves.cautions, *compare_folds(curves))
    reason = find_no_pattern_reason(curves)
    if reason is not None:
        explanation = find_monotonic_relation(curves) or reason
        fit = Fit.NO_PATTERN if explanation is NoPatternReason.NO_GAIN else Fit.CANNOT_TELL
        return Verdict(fit, MoreData.CANNOT_TELL, (explanation, *cautions))

    fit, fit_findings = _assess_fit(curves, setting_index)
    strength = measure_pattern_strength(curves)
    more_data = _forecast_more_data(curves, setting_index)
    forecast = findings.Forecast(more_data)
    if curves.has_high_error_rate[setting_index]:
        fit_findings.append(_compare_error_rates(curves, setting_index))
    return Verdict(fit, more_data, (*fit_findings, strength, forecast, *cautions))


def _compare_error_rates(curves: Curves, setting_index: int) -> Finding:
    error_rates = curves.evaluation.misclassifications.mean(axis=1)
    chosen_rate = error_rates[curves.place_of(curves.chosen)]
    return findings.HighErrorRate(
        error_rates[setting_index], curves.dial, curves.chosen, chosen_rate
    )


def _assess_fit(curves: Curves, setting_index: int) -> tuple[Fit, list[Finding]]:
    errors = curves.evaluation.paired_errors
    grid_errors = errors.grid[:, -1]
    setting_errors = grid_errors[setting_index]
    best_index = int(grid_errors.mean(axis=1).argmin())

    reference_index = int(errors.references.mean(axis=1).argmin())
    reference_name = list(curves.references)[reference_index]
    reference_errors = errors.references[reference_index]
    reference_error = float(reference_errors.mean())
    if reference_error < errors.tolerance:  # An exact fit, up to numerical noise.
        reference_error = 0.0

    is_chosen = curves.settings[setting_index] == curves.chosen
    if not is_chosen and _is_significant_and_relevant_gain(
        errors, setting_errors, grid_errors[best_index]
    ):
        better_setting = _recommend_setting(curves, setting_index, best_index)
        reasons: list[Finding] = [better_setting]
        if _is_significant_and_relevant_gain(errors, grid_errors[best_index], reference_errors):
            reasons.append(findings.ReferenceBeatsBestSetting(reference_name, reference_error))
        return better_setting.fit, reasons
    if _is_significant_and_relevant_gain(errors, setting_errors, reference_errors):
        return Fit.ANOTHER_MODEL, [findings.ReferenceBeatsSetting(reference_name, reference_error)]
    if len(curves.settings) == 1 and not curves.ordered:
        return Fit.CANNOT_TELL, [NoImprovementReason.SINGLE_SETTING]
    alternatives = [*grid_errors, *errors.references]
    if all(_is_small_gain(errors, setting_errors, alternative) for alternative in alternatives):
        return Fit.ABOUT_RIGHT, [NoImprovementReason.ALL_GAINS_SMALL]
    return Fit.CANNOT_TELL, [NoImprovementReason.INCONCLUSIVE]


def _recommend_setting(
    curves: Curves, setting_index: int, best_index: int
) -> findings.BetterSetting:
    """Prefer `curves.chosen` if it is clearly better, and in the direction of `best_index`."""
    best_is_more_flexible = best_index > setting_index
    if not curves.ordered:
        fit = Fit.ANOTHER_SETTING
    elif best_is_more_flexible:
        fit = Fit.UNDERFITTING
    else:
        fit = Fit.OVERFITTING

    errors = curves.evaluation.paired_errors
    grid_errors = errors.grid[:, -1]
    chosen_index = curves.place_of(curves.chosen)
    is_same_direction = (chosen_index > setting_index) == best_is_more_flexible
    is_clear_gain = _is_significant_and_relevant_gain(
        errors, grid_errors[setting_index], grid_errors[chosen_index]
    )
    recommended_index = chosen_index if is_same_direction and is_clear_gain else best_index
    return findings.BetterSetting(fit, curves.dial, curves.settings[recommended_index])


def _is_significant_and_relevant_gain(
    errors: PairedErrors, old_errors: RowErrors, new_errors: RowErrors
) -> bool:
    """Return whether the gain is both relevant and significant."""
    gain = errors.compute_gain(old_errors, new_errors)
    if gain.size > errors.relevant_gain and gain.z_score > SIGNIFICANT_Z_SCORE:
        return True
    # Winsorizing hides a gain that a few outliers cause, so the raw gain is tested too.
    is_huge = gain.size > HUGE_GAIN_FACTOR * errors.relevant_gain
    return bool(is_huge and gain.size > HUGE_GAIN_STANDARD_ERRORS * gain.standard_error)


def _is_small_gain(errors: PairedErrors, old_errors: RowErrors, new_errors: RowErrors) -> bool:
    """Return whether the gain is small, even with one standard error added."""
    gain = errors.compute_gain(old_errors, new_errors)
    upper_bound = gain.size + gain.standard_error
    return bool(
        gain.size < SMALL_GAIN_FACTOR * errors.relevant_gain
        and upper_bound < SMALL_GAIN_UPPER_BOUND_FACTOR * errors.relevant_gain
    )


def _forecast_more_data(curves: Curves, setting_index: int) -> MoreData:
    """Extrapolate the learning curve to four times as many rows, in relative gains."""
    errors = curves.evaluation.paired_errors
    quarter_size_errors, half_size_errors, full_size_errors = errors.grid[setting_index, -3:]
    validation_error = full_size_errors.mean()
    train_error = curves.evaluation.train_errors[setting_index, -1].mean()
    scale = validation_error + errors.tolerance

    # The validation error cannot fall below the training error, unless that includes a bias
    # which another model lacks. More rows do lower the bias of KNN and of ridge regression.
    generalization_gap = (validation_error - train_error) / scale
    max_gain = max(generalization_gap, (validation_error - errors.best.mean()) / scale)

    # If the excess error halves with each doubling, two more gain about as much as the last one.
    last_gain = errors.compute_gain(half_size_errors, full_size_errors)
    expected_gain = min(last_gain.size / scale, max_gain / 2)
    rose_earlier = quarter_size_errors.mean() < half_size_errors.mean()  # False if either is NaN.
    is_falling = last_gain.z_score > SIGNIFICANT_Z_SCORE and not rose_earlier
    if expected_gain >= USEFUL_DATA_GAIN and is_falling:
        return MoreData.HELPS

    is_flat = (last_gain.size + last_gain.standard_error) / scale < USEFUL_DATA_GAIN
    if max_gain < USEFUL_DATA_GAIN or (generalization_gap < SMALL_GENERALIZATION_GAP and is_flat):
        return MoreData.HELPS_LITTLE
    return MoreData.CANNOT_TELL
