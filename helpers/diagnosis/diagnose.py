"""`diagnose`: validate the arguments, then run the stages from the dataset to the evaluation."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
from sklearn.base import BaseEstimator, is_classifier, is_regressor

from helpers.diagnosis.curves import Curves, Dependence
from helpers.diagnosis.dataset import MIN_ROWS, Dataset, drop_subject_feature, make_dataset
from helpers.diagnosis.dependence import changes_result, detect_structure, may_be_spurious
from helpers.diagnosis.evaluation import TRAIN_FRACTIONS, Evaluation, ProgressWrapper, evaluate_grid
from helpers.diagnosis.findings import DependenceDetected, ModelWarning
from helpers.diagnosis.flexibility import ParamValue
from helpers.diagnosis.models import make_model_grid
from helpers.diagnosis.splits import (
    INDEPENDENT_ROWS,
    MIN_SPLITS,
    RowStructure,
    Splitter,
    describe_splits,
    make_splits,
)
from helpers.diagnosis.time_order import make_time_order
from justright.errors import InputError
from justright.validation import check_integer

MAX_REPORTED_WARNINGS = 5


def diagnose(
    table: pd.DataFrame,
    target: str,
    features: Sequence[str],
    *,
    model: BaseEstimator | None = None,
    dial: Mapping[str, Iterable[ParamValue]] | None = None,
    cv: int | Splitter = 5,
    groups: str | None = None,
    order: str | None = None,
    independent: bool = False,
    keep: Sequence[str] = (),
    categorical: bool | None = None,
    max_rows: int = 5_000,
    progress: ProgressWrapper = iter,
) -> Curves:
    """Cross-validate a model on a table, at several hyperparameter values and training sizes.

    A baseline, a linear model and boosted trees are evaluated on the same folds. Missing values
    are imputed and text is encoded inside each fold. Pass the result to `read_curves`.

    Parameters
    ----------
    table : DataFrame
        The data, with one row per observation. It is not modified. An index of dates, or one with
        a name, counts as a column.
    target : str
        The column to predict. Rows in which it is missing or infinite are dropped.
    features : str or sequence of str
        The columns to predict from. Empty, constant and identifier columns are dropped.
    model : scikit-learn regressor or classifier, optional
        It is cloned and its input is not scaled, so put any scaling in a pipeline. The default is
        a polynomial for regression on one numeric feature, and otherwise KNN on standardized
        features.
    dial : dict, optional
        One parameter of `model` with its values in any order, such as
        ``{"max_depth": [None, 1, 3]}``. Without it, `model` has the single setting ``"yours"``.
        The default models use degrees from 1 to 10, or K from 200 to 1.
    cv : int or cross-validation splitter, default=5
        The number of folds, or a splitter, which must respect `groups` and `order`. With a number,
        the folds are shuffled, stratified for classes, and keep duplicate rows together. Unless
        `groups`, `order` or `independent` is given, repeated subjects and time order are then
        detected from the values, and respected if they change the result.
    groups : str, optional
        The column that identifies each row's subject. No subject is on both sides of a split.
    order : str, optional
        The column that gives each row's time, as dates, numbers or labels such as "Q1 2024". Each
        split trains on earlier rows. With `groups`, it tests on later rows of other subjects.
    independent : bool, default=False
        If True, the rows are shuffled, with no search for subjects or time order.
    keep : str or sequence of str, default=()
        Features to use even if they look like identifiers, or name the subject.
    categorical : bool, optional
        Whether the target holds classes. The default is True for text and for a target with two
        values. If `model` is given, its type decides.
    max_rows : int, default=5000
        A larger table is reduced to a random sample of this size, in its original row order.
    progress : callable, optional
        Wraps the list of steps, as `tqdm` does. Pass `progress_bar` in a notebook.

    Returns
    -------
    Curves
        An object with these attributes:

        - ``settings``, ``dial``: the hyperparameter's values, and its name. Unless all values are
          numbers, they are strings. ``place_of(setting)`` returns the index of one.
        - ``ordered``: whether ``settings`` is known to run from simple to flexible.
        - ``chosen``: the simplest setting whose validation error is close to the lowest.
        - ``measure``: ``"MSE"``, ``"error rate"``, or for imbalanced classes ``"1 − AUC"``.
        - ``sizes``: the four training sizes.
        - ``train``, ``validation``: errors of shape (n_settings, 4, n_folds); NaN where a size is
          too small for the model.
        - ``baseline``, ``references``: the baseline's error in each fold, and a dict with those
          of the two reference models.
        - ``dependence``: None, unless subjects or time order change the result. It then has
          ``groups``, ``order``, and the fractions of the baseline's error that the best model
          removes in shuffled folds (``shuffled_reduction``) and in fair ones (``reduction``).
        - ``X``, ``problem.classes``: the features as floats, and the class names.
        - ``title``, ``notes``: the table, target and features; and a report of all that was
          dropped or assumed, with up to five warnings from `model`.

    Raises
    ------
    TypeError
        If `model` is not an instance of a classifier or regressor.
    ValueError
        If an argument is invalid, fewer than 10 rows have a target value, the target is constant
        or has over 30 classes, no feature is usable, or `cv` conflicts with `groups` or `order`.
        The message lists every unusable column.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> from helpers import diagnose, load_abalone
    >>> tree = DecisionTreeRegressor(random_state=0)
    >>> depths = {"max_depth": [8, 1, 3]}
    >>> curves = diagnose(load_abalone()[:200], "weight_g", ["length_mm"], model=tree, dial=depths)
    >>> curves.settings, curves.measure
    ([1, 3, 8], 'MSE')
    >>> curves.validation.shape
    (3, 4, 5)
    """
    _check_model(model, dial)
    feature_names = [features] if isinstance(features, str) else list(dict.fromkeys(features))
    table = _move_index_to_columns(table)
    _check_columns(table, target, feature_names, groups, order)
    keep = [keep] if isinstance(keep, str) else list(keep)
    if not set(keep) <= set(feature_names):
        raise InputError(f"keep must list only features, {feature_names}; got keep={keep}.")
    is_structure_given = groups is not None or order is not None
    if independent and is_structure_given:
        raise InputError(f"independent=True conflicts with groups={groups!r} and order={order!r}.")
    max_rows = check_integer("max_rows", max_rows, MIN_ROWS)
    has_splitter = isinstance(cv, Splitter) and not isinstance(cv, str)  # `str` has `split` too.
    if not has_splitter:
        cv = check_integer("cv", cv, MIN_SPLITS)
    if model is not None:
        categorical = is_classifier(model)
    if dial is not None:  # The grid may be built twice, so an iterator would be exhausted.
        dial = {name: list(values) for name, values in dial.items()}
    run = _Run(cv, model, dial, progress)

    # Only the warnings of the user's model are of use, and the notes report those.
    with warnings.catch_warnings(action="ignore"):
        full_dataset = make_dataset(table, target, feature_names, categorical, max_rows, keep)
        should_detect = not (independent or is_structure_given or has_splitter)
        if should_detect:
            structure = detect_structure(full_dataset)
        else:
            time_order = None if order is None else make_time_order(full_dataset.rows, order)
            structure = RowStructure(groups, time_order)
        dataset = full_dataset
        if structure.groups is not None and structure.groups not in keep:
            dataset = drop_subject_feature(full_dataset, structure.groups)

        with warnings.catch_warnings(record=True, action="always") as caught_warnings:
            evaluation = run.evaluate(dataset, structure, TRAIN_FRACTIONS)

        dependence = None
        may_leak = structure != INDEPENDENT_ROWS and not has_splitter
        if may_leak and (should_detect or changes_result(full_dataset, structure)):
            shuffled = run.evaluate(full_dataset, INDEPENDENT_ROWS, train_fractions=[1])
            dependence = _compare_evaluations(shuffled, evaluation)

    split_notes, split_cautions = describe_splits(dataset, evaluation.plan, cv)
    notes = [*dataset.notes, *split_notes]
    if should_detect and dependence is not None:
        notes.append(DependenceDetected())
    if model is not None:
        notes.extend(_summarize_warnings(caught_warnings))
    return Curves(dataset, evaluation, [*dataset.cautions, *split_cautions], notes, dependence)


@dataclass(frozen=True)
class _Run:
    """The arguments of `diagnose` that the fair and the shuffled evaluation share."""

    cv: int | Splitter
    model: BaseEstimator | None
    dial: Mapping[str, Iterable[ParamValue]] | None
    progress: ProgressWrapper

    def evaluate(
        self, dataset: Dataset, structure: RowStructure, train_fractions: Sequence[float]
    ) -> Evaluation:
        plan = make_splits(dataset, self.cv, structure)
        grid = make_model_grid(dataset, plan.splits, self.model, self.dial)
        forecast_order = plan.structure.order if may_be_spurious(dataset, plan.structure) else None
        return evaluate_grid(dataset, plan, grid, self.progress, train_fractions, forecast_order)


def _compare_evaluations(shuffled: Evaluation, evaluation: Evaluation) -> Dependence:
    groups, order = evaluation.plan.structure
    return Dependence(
        groups=groups,
        order=None if order is None else order.column,
        is_chronological=order is not None,
        shuffled_reduction=shuffled.paired_errors.reduction,
        reduction=evaluation.paired_errors.reduction,
    )


def _move_index_to_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Return `table` with an index of dates, and any named index level, as columns too."""
    if isinstance(table.index, pd.DatetimeIndex | pd.PeriodIndex) and table.index.name is None:
        table = table.rename_axis("index")
    names = [name for name in table.index.names if name is not None and name not in table]
    return table.reset_index(level=names) if names else table


def _check_model(model: object, dial: object) -> None:
    if model is not None:
        is_estimator = hasattr(model, "get_params") and not isinstance(model, type)
        if not is_estimator or not (is_classifier(model) or is_regressor(model)):
            raise TypeError(
                f"model must be a classifier or regressor instance, such as Ridge(); got {model!r}."
            )
    if dial is None:
        return
    if model is None:
        raise InputError(f"dial requires a model; got dial={dial!r} with model=None.")
    if not isinstance(dial, dict) or len(dial) != 1:
        raise InputError(
            "dial must be a dict with one parameter of model, such as {'max_depth': [1, 3, 9]}; "
            f"got {dial!r}."
        )


def _check_columns(
    table: pd.DataFrame,
    target: str,
    feature_names: list[str],
    groups: str | None,
    order: str | None,
) -> None:
    for keyword, name in ("target", target), ("groups", groups), ("order", order):
        if not isinstance(name, Hashable):
            raise InputError(
                f"{keyword} must be the name of a column; got a {type(name).__name__}."
            )
    column_names = list(table)
    requested_names = [target, *feature_names]
    requested_names.extend(name for name in (groups, order) if name is not None)
    invalid_names = [name for name in requested_names if column_names.count(name) != 1]
    if invalid_names:
        raise InputError(
            f"table must have exactly one column for each of the names {invalid_names}; "
            f"its columns are {column_names}."
        )
    if not feature_names:
        raise InputError("features must name at least one column; got none.")
    if target in feature_names:
        raise InputError(f"features must not include target={target!r}; got {feature_names}.")


def _summarize_warnings(caught_warnings: list[warnings.WarningMessage]) -> list[ModelWarning]:
    """Return a note for each of the first few warnings with distinct first lines."""
    first_lines = [str(warning.message).partition("\n")[0] for warning in caught_warnings]
    distinct_lines = list(dict.fromkeys(first_lines))
    return [ModelWarning(line) for line in distinct_lines[:MAX_REPORTED_WARNINGS]]
