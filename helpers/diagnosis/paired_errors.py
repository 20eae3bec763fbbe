"""Compare two models by their paired errors on the same test rows, where most noise cancels."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

RELEVANT_GAIN_FRACTION = 0.1  # Chosen by trial on synthetic tables; see docs/diagnosis.md.
RELATIVE_TOLERANCE = 1e-12  # Of the baseline's error. A smaller difference is numerical noise.
LARGE_REDUCTION = 0.5
FALLBACK_TOLERANCE = 1e-300  # Prevents division by zero if the baseline's error is 0.
ROWS_PER_CLIPPED_DIFFERENCE = 200  # A heuristic: winsorize the most extreme 0.5%.

# In standard errors. A pattern needs the most, because the best of many models is tested.
PATTERN_Z_SCORE = 2.5
SIGNIFICANT_Z_SCORE = 1.9
SUGGESTIVE_Z_SCORE = 1

RowErrors = NDArray[np.float64]  # The last axis runs over the test rows of all splits.


class Gain(NamedTuple):
    """How much lower one model's mean error is than another's."""

    size: float
    standard_error: float
    z_score: float  # Computed from winsorized differences, if those are enabled.


class PairedErrors:
    """The error of every model on every test row.

    Attributes
    ----------
    grid : ndarray of shape (n_settings, n_sizes, n_test_rows)
        The errors of the models in the grid.
    baseline : ndarray of shape (n_test_rows,)
        The errors of the baseline.
    references : ndarray of shape (n_references, n_test_rows)
        The errors of the reference models.
    best : ndarray of shape (n_test_rows,)
        The errors of the setting or reference model with the lowest mean, at the full size.
    reduction : float
        The fraction of the baseline's error that `best` removes. It can be negative.
    cluster_count : int
        The number of independent observations among the test rows.
    tolerance : float
        The difference in mean error below which two models are numerically equal.
    relevant_gain : float
        The smallest gain that is of practical importance.
    """

    def __init__(
        self,
        grid: RowErrors,
        baseline: RowErrors,
        references: RowErrors,
        cluster_ids: NDArray[np.intp],
        winsorize: bool,
    ) -> None:
        self.grid = grid
        self.baseline = baseline
        self.references = references
        _, self._cluster_ids = np.unique(cluster_ids, return_inverse=True)
        self.cluster_count = int(self._cluster_ids.max()) + 1
        self._winsorize = winsorize
        self.best: RowErrors = min([*grid[:, -1], *references], key=np.mean)
        tolerance = RELATIVE_TOLERANCE * baseline.mean()
        self.tolerance: float = tolerance if tolerance else FALLBACK_TOLERANCE

        best_error = self.best.mean()
        self.reduction = float(1 - best_error / max(baseline.mean(), self.tolerance))

        # If the error is mostly irreducible, every gain is small relative to it. So the scale is
        # the explained error whenever that is lower.
        explained_error = max(baseline.mean() - best_error, 0)
        error_scale = min(best_error, explained_error)
        self.relevant_gain: float = RELEVANT_GAIN_FRACTION * error_scale + self.tolerance

    def has_large_consistent_gain(self) -> bool:
        """Return whether `best` halves the baseline's error, and gains in nearly every cluster.

        With few clusters, absolute gains are too skewed to be significant. Relative ones are not.
        """
        baseline_sums = np.bincount(self._cluster_ids, weights=self.baseline)
        best_sums = np.bincount(self._cluster_ids, weights=self.best)
        gains = (baseline_sums - best_sums) / (baseline_sums + best_sums + self.tolerance)
        standard_error = gains.std(ddof=1) / self.cluster_count**0.5
        is_significant = gains.mean() > PATTERN_Z_SCORE * standard_error
        return bool(is_significant and self.reduction >= LARGE_REDUCTION)

    def compute_gain(self, old_errors: RowErrors, new_errors: RowErrors) -> Gain:
        """Return the gain of `new_errors` over `old_errors`, with a clustered standard error."""
        differences = old_errors - new_errors
        row_count = len(differences)
        if self._winsorize:  # One huge squared error must not outweigh all the other rows.
            clipped_count = 1 + row_count // ROWS_PER_CLIPPED_DIFFERENCE
            limit = np.sort(np.abs(differences))[-1 - clipped_count]
            differences = differences.clip(-limit, limit)
        # A row that is tested twice, or a subject with many rows, is one observation.
        cluster_sums = np.bincount(self._cluster_ids, weights=differences - differences.mean())
        standard_error = cluster_sums.std(ddof=1) * self.cluster_count**0.5 / row_count
        standard_error += self.tolerance
        return Gain(
            size=old_errors.mean() - new_errors.mean(),
            standard_error=standard_error,
            z_score=differences.mean() / standard_error,
        )
