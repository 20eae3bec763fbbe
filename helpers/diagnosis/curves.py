"""The result of `diagnose`: validation curves, learning curves and notes."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from helpers.diagnosis.dataset import Dataset, count_rows_per_class
from helpers.diagnosis.evaluation import Evaluation
from helpers.diagnosis.findings import Finding
from helpers.diagnosis.messages import CLOSING_NOTE, format_finding, format_title
from helpers.diagnosis.models import Setting
from helpers.diagnosis.paired_errors import SIGNIFICANT_Z_SCORE
from justright.errors import InputError

# The residual of an exact fit, relative to the largest target value. The factor is a heuristic
# allowance for the rounding errors that a least-squares solver accumulates.
RELATIVE_ROUNDING_RESIDUAL = 1000 * float(np.finfo(float).eps)
# A heuristic: the smallest relevant difference in error rate, relative to the baseline's.
RELEVANT_ERROR_RATE_FRACTION = 0.15


class Dependence(NamedTuple):
    """Dependence between rows that changes the result of cross-validation.

    Attributes
    ----------
    groups : str or None
        The subject column.
    order : str or None
        The time column. It is None for the order of the rows, and if time does not matter.
    is_chronological : bool
        Whether each split trains on earlier rows.
    shuffled_reduction, reduction : float
        The fraction of the baseline's error that the best model removes in shuffled folds, and in
        the folds that respect the dependence. Either can be negative.
    """

    groups: str | None
    order: str | None
    is_chronological: bool
    shuffled_reduction: float
    reduction: float


class Curves:
    """The cross-validation errors that `diagnose` returns.

    Attributes
    ----------
    settings : list
        The hyperparameter values. They are converted to strings unless all are numbers, and if
        they mix counts with fractions.
    dial : str
        The name of the hyperparameter.
    ordered : bool
        Whether `settings` is known to run from simple to flexible.
    chosen : int, float or str
        The simplest setting whose validation error is close to the lowest.
    measure : {"MSE", "error rate", "1 − AUC"}
        The error metric.
    sizes : ndarray of shape (4,)
        The training sizes: 1/8, 1/4, 1/2 and all of a shuffled training fold.
    train, validation : ndarray of shape (n_settings, 4, n_folds)
        The error for each setting, size and fold. NaN where a size is too small for the model,
        and 0 where the error is only floating-point rounding.
    baseline : ndarray of shape (n_folds,)
        The validation error of a model that ignores the features.
    references : dict of str to ndarray of shape (n_folds,)
        The validation errors of a linear model and of boosted trees, by name.
    X : ndarray of shape (n_rows, n_features)
        The features that were used, as floats.
    problem : Dataset
        The rows and columns that were used. ``problem.classes`` lists the class names.
    title, notes : str
        The table, target and features; and a report of all that was dropped or assumed.
    dependence : Dependence or None
        Repeated subjects or time order, if they change the result.
    evaluation : Evaluation
        The errors before rounding to 0, from which `chosen` and the verdicts are computed.
    cautions, note_findings : tuple of Finding
        The contents of `notes`, as data.

    Examples
    --------
    >>> from helpers import diagnose, load_abalone
    >>> curves = diagnose(load_abalone()[:100], "weight_g", ["length_mm"], cv=2)
    >>> curves.validation[curves.place_of(2), -1].shape  # Degree 2 at the full size, by fold.
    (2,)
    """

    def __init__(
        self,
        dataset: Dataset,
        evaluation: Evaluation,
        cautions: Iterable[Finding],
        notes: Iterable[Finding],
        dependence: Dependence | None,
    ) -> None:
        self.problem = dataset
        self.X = dataset.X
        self.evaluation = evaluation
        self.dependence = dependence
        self.cautions = tuple(cautions)
        self.note_findings = tuple(notes)

        grid = evaluation.evaluator.grid
        self.dial = grid.parameter
        self.settings = list(grid.models)
        self.ordered = grid.is_ordered
        # Figures use it as an axis label, and their fast renderer records only an exact `str`.
        self.measure = evaluation.evaluator.metric.value

        rounding_level = _compute_rounding_level(dataset, evaluation)
        self.sizes = evaluation.train_sizes
        self.train = _round_to_zero(evaluation.train_errors, rounding_level)
        self.validation = _round_to_zero(evaluation.validation_errors, rounding_level)
        self.baseline = evaluation.baseline_errors
        self.references = {
            name: _round_to_zero(errors, rounding_level)
            for name, errors in evaluation.reference_errors.items()
        }

    def place_of(self, setting: object) -> int:
        """Return the index of a setting in `settings`, `train` and `validation`.

        Parameters
        ----------
        setting : object
            A member of `settings`, or a value whose `str` is one, such as None.

        Returns
        -------
        int
            The index along the first axis of `train` and `validation`.

        Raises
        ------
        ValueError
            If `setting` was not evaluated.

        Examples
        --------
        >>> from helpers import diagnose, load_abalone
        >>> curves = diagnose(load_abalone()[:100], "weight_g", ["length_mm"], cv=2)
        >>> curves.place_of(3)
        2
        """
        for candidate in setting, str(setting):
            for index, evaluated_setting in enumerate(self.settings):
                if evaluated_setting == candidate:
                    return index
        raise InputError(
            f"setting must be one of the evaluated values of {self.dial}, {self.settings}; "
            f"got {setting!r}."
        )

    @cached_property
    def chosen(self) -> Setting:
        """The simplest setting whose validation error is close to the lowest.

        Close means within one standard error, and within half of a relevant gain. If the settings
        are not `ordered`, it is the setting with the lowest error. Settings with a clearly higher
        error rate than another are passed over, however good their AUC.
        """
        paired_errors = self.evaluation.paired_errors
        fold_errors = self.evaluation.validation_errors[:, -1]
        mean_errors = np.where(self.has_high_error_rate, np.inf, fold_errors.mean(axis=1))
        margin = 0.0
        if self.ordered:
            best_fold_errors = fold_errors[mean_errors.argmin()]
            standard_error = best_fold_errors.std(ddof=1) / len(best_fold_errors) ** 0.5
            margin = min(standard_error, paired_errors.relevant_gain / 2)
        is_close = mean_errors <= mean_errors.min() + margin + paired_errors.tolerance
        return self.settings[int(np.argmax(is_close))]

    @cached_property
    def has_high_error_rate(self) -> NDArray[np.bool_]:
        """For each setting judged by AUC, whether another has a clearly lower error rate."""
        misclassifications = self.evaluation.misclassifications
        if not misclassifications.any():
            return np.zeros(len(self.settings), dtype=bool)
        y = self.problem.y
        baseline_error_rate = 1 - count_rows_per_class(y).max() / len(y)
        best = min(misclassifications, key=np.mean)
        is_high = []
        for errors in misclassifications:
            gain = self.evaluation.paired_errors.compute_gain(errors, best)
            is_relevant = gain.size > RELEVANT_ERROR_RATE_FRACTION * baseline_error_rate
            is_high.append(is_relevant and gain.z_score > SIGNIFICANT_Z_SCORE)
        return np.array(is_high)

    @property
    def title(self) -> str:
        """One sentence that names the table, the target and the features."""
        return format_title(self.problem.name, self.problem.target, self.problem.features.columns)

    @property
    def notes(self) -> str:
        """The title, then one line for each thing that was dropped or assumed."""
        lines = [format_finding(finding) for finding in (*self.cautions, *self.note_findings)]
        return "\n".join([self.title, *lines, CLOSING_NOTE])


def _compute_rounding_level(dataset: Dataset, evaluation: Evaluation) -> float:
    """Return the error below which a fit is exact, up to the float64 precision of the target."""
    if dataset.is_classification:
        return 0.0
    residual = RELATIVE_ROUNDING_RESIDUAL * float(np.abs(dataset.y).max())
    # The cap keeps real errors of a target whose variation is tiny relative to its magnitude.
    return min(residual * residual, evaluation.paired_errors.tolerance)


def _round_to_zero(errors: NDArray[np.float64], rounding_level: float) -> NDArray[np.float64]:
    return np.where(np.abs(errors) < rounding_level, 0.0, errors)
