"""The notes, cautions and verdicts that the stages return. `messages` has their wording.

A *note* records what was dropped or assumed. A *caution* is a note that can invalidate a
verdict, so readings repeat it.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto


class _PlainStrEnum(StrEnum):
    """A `StrEnum` whose `repr` is that of its value, so a notebook displays it as a string."""

    def __repr__(self) -> str:
        """Return the quoted value."""
        return repr(self.value)


class Finding:
    """Base class of everything that `messages.format_finding` can turn into text."""


# Notes and cautions about the dataset.


@dataclass(frozen=True)
class ReaderNote(Finding):
    """A note that `read_table` attached to the table."""

    text: str


@dataclass(frozen=True)
class MissingTargets(Finding):
    """Rows without a target value were dropped."""

    target: str
    dropped_count: int
    row_count: int


@dataclass(frozen=True)
class Subsampled(Finding):
    """The table exceeded `max_rows`, so a random sample was used."""

    sample_size: int
    row_count: int


class FeatureDefect(Enum):
    """Why a column cannot be a feature."""

    EMPTY = auto()
    CONSTANT = auto()
    IDENTIFIER = auto()


@dataclass(frozen=True)
class DroppedFeature(Finding):
    """A requested feature was not used."""

    feature: str
    defect: FeatureDefect


class FeatureTrait(Enum):
    """A property of a feature that affects how it is preprocessed or fitted."""

    MISSING_VALUES = auto()
    TEXT = auto()
    DATES = auto()
    CLASS_CODES = auto()
    LONG_TAIL = auto()


@dataclass(frozen=True)
class FeaturesWithTrait(Finding):
    """The features that have one trait."""

    trait: FeatureTrait
    features: tuple[str, ...]


@dataclass(frozen=True)
class TargetMayBeClassCodes(Finding):
    """A target with a few small integer values was treated as numeric."""

    target: str
    value_count: int


@dataclass(frozen=True)
class MissingValueSentinel(Finding):
    """A column repeats a value such as -999 that probably encodes a missing value."""

    column: str
    value: float


@dataclass(frozen=True)
class PossibleTargetLeak(Finding):
    """A feature is a monotonic function of the target, or determines its class."""

    feature: str


@dataclass(frozen=True)
class TargetOutliers(Finding):
    """A few extreme values make up most of the target's variance."""

    target: str
    outlier_count: int
    value: float


@dataclass(frozen=True)
class SmallClasses(Finding):
    """Some classes have fewer than `min_size` rows."""

    classes: tuple[str, ...]
    min_size: int


@dataclass(frozen=True)
class SubjectFeatureDropped(Finding):
    """A requested feature was not used, because it is the subject column."""

    feature: str


# Notes and cautions about the splits and the evaluation.


class FoldOrder(Finding, Enum):
    """How ungrouped rows were assigned to folds."""

    SHUFFLED = auto()
    CHRONOLOGICAL = auto()


@dataclass(frozen=True)
class GroupedFolds(Finding):
    """Rows with the same value in `column` were kept in one fold."""

    column: str


@dataclass(frozen=True)
class DuplicateRows(Finding):
    """Duplicate rows were kept in the fold of their first occurrence."""

    duplicate_count: int


@dataclass(frozen=True)
class UnknownSubjects(Finding):
    """Rows with no value in the subject column were kept in one fold."""

    column: str
    row_count: int


@dataclass(frozen=True)
class ChronologicalFolds(Finding):
    """Each split trains on rows that are earlier in `column`."""

    column: str


@dataclass(frozen=True)
class UndatedRowsDropped(Finding):
    """Rows with no value in the time column are in no split."""

    column: str
    row_count: int


@dataclass(frozen=True)
class UndatedRowsKept(Finding):
    """Rows with no value in the time column were placed by their position in the table."""

    column: str
    row_count: int


class DependenceKind(Enum):
    """What makes rows depend on each other."""

    SUBJECTS = auto()
    TIME = auto()
    SUBJECTS_AND_TIME = auto()


@dataclass(frozen=True)
class ShuffledReduction(Finding):
    """The fraction of the baseline's error that the best model removes in shuffled folds."""

    kind: DependenceKind
    groups: str | None
    fraction: float


@dataclass(frozen=True)
class HeldOutReduction(Finding):
    """The same fraction, in folds that respect the dependence."""

    kind: DependenceKind
    groups: str | None
    fraction: float


@dataclass(frozen=True)
class NoHeldOutPattern(Finding):
    """No model beats the baseline significantly in folds that respect the dependence."""

    kind: DependenceKind
    groups: str | None


@dataclass(frozen=True)
class DependenceDetected(Finding):
    """The dependence was inferred from the values, and the user can override it."""


@dataclass(frozen=True)
class ModelWarning(Finding):
    """The first line of a warning raised while the user's model was evaluated."""

    message: str


# Verdicts.


class Fit(_PlainStrEnum):
    """The values of `Reading.fit`."""

    UNDERFITTING = "underfitting"
    OVERFITTING = "overfitting"
    ABOUT_RIGHT = "about right"
    ANOTHER_MODEL = "another model"
    ANOTHER_SETTING = "another setting"
    NO_PATTERN = "no pattern"
    CANNOT_TELL = "cannot tell"


class MoreData(_PlainStrEnum):
    """The values of `Reading.more_data`."""

    HELPS = "helps"
    HELPS_LITTLE = "helps little"
    CANNOT_TELL = "cannot tell"


@dataclass(frozen=True)
class TableTooSmall(Finding):
    """The dataset has too few rows for any verdict."""

    row_count: int


class NoPatternReason(Finding, Enum):
    """Why no model is known to beat the baseline."""

    NO_GAIN = auto()
    NEGLIGIBLE_GAIN = auto()
    TOO_FEW_ROWS = auto()
    TOO_FEW_ROWS_TO_CONFIRM_GAIN = auto()
    TOO_FEW_MINORITY_ROWS = auto()
    TOO_FEW_MINORITY_ROWS_TO_CONFIRM_GAIN = auto()
    TOO_FEW_CLUSTERS = auto()
    OUTLIERS_DOMINATE = auto()


@dataclass(frozen=True)
class MonotonicRelation(Finding):
    """No model lowers the MSE, although a feature's ranks correlate with the target's."""

    feature: str
    correlation: float


class NoImprovementReason(Finding, Enum):
    """Why no other setting or model is recommended."""

    ALL_GAINS_SMALL = auto()
    SINGLE_SETTING = auto()
    INCONCLUSIVE = auto()


@dataclass(frozen=True)
class BetterSetting(Finding):
    """Another value of the hyperparameter has a clearly lower error."""

    fit: Fit
    parameter: str
    setting: object


@dataclass(frozen=True)
class ReferenceBeatsSetting(Finding):
    """A reference model has a clearly lower error than the setting under assessment."""

    reference: str
    error: float


@dataclass(frozen=True)
class ReferenceBeatsBestSetting(Finding):
    """A reference model has a clearly lower error than even the best setting."""

    reference: str
    error: float


@dataclass(frozen=True)
class HighErrorRate(Finding):
    """A setting that is judged by its AUC has a clearly higher error rate than another."""

    error_rate: float
    parameter: str
    other_setting: object
    other_error_rate: float


class Strength(Enum):
    """How much of the baseline's error the best model removes."""

    WEAK = auto()
    MODERATE = auto()
    STRONG = auto()


@dataclass(frozen=True)
class ErrorReduction(Finding):
    """The strength of the pattern, as the fraction of the baseline's error that is removed."""

    strength: Strength
    fraction: float


@dataclass(frozen=True)
class BestAuc(Finding):
    """The strength of the pattern, as the best model's AUC."""

    strength: Strength
    auc: float


@dataclass(frozen=True)
class Forecast(Finding):
    """Whether more rows would lower the error."""

    more_data: MoreData
