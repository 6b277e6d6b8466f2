"""Stand-ins for a model and a preparation step, which write down the rows that they are shown.

Every feature in a planted table is a tag: a thousand times its column's number, plus its row's.
So a spy knows a row however the table was split, shuffled, copied or turned into an array.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

ROWS_A_COLUMN = 1000
STAMP = 1 / 1024  # a step adds this, times the number of its fit, to all that it prepares


def tagged_table(rows: int, columns: Sequence[str]) -> pd.DataFrame:
    """A table of features, each of which says what row it is in."""
    tags = np.arange(rows)[:, None] + ROWS_A_COLUMN * np.arange(1, len(columns) + 1)
    return pd.DataFrame(tags, columns=list(columns))


@dataclass(frozen=True)
class Planted:
    """A planted table, each row's label, and the chance that a spy gives each class for it."""

    table: pd.DataFrame
    labels: np.ndarray
    chances: np.ndarray
    banned: Sequence[str]  # columns that a model must not be given

    @classmethod
    def of(cls, table: pd.DataFrame, labels: Any, banned: Sequence[str], seed: int) -> Self:
        """The spy's chances lean towards the truth, or for an odd seed away from it."""
        is_class = np.asarray(labels)[:, None] == np.unique(labels)
        is_favoured = ~is_class if seed % 2 else is_class
        weights = np.random.default_rng([seed, 1]).random(is_class.shape) + 0.3 * is_favoured
        return cls(table, np.asarray(labels), weights / weights.sum(axis=1)[:, None], banned)

    @property
    def classes(self) -> np.ndarray:
        return np.unique(self.labels)


@dataclass
class Logbook:
    """What the spies of one trial were shown, in plain values. Their copies all share it."""

    planted: Planted
    fits: list[dict[str, Any]] = field(default_factory=list)
    step_fits: list[list[int]] = field(default_factory=list)
    banned_seen: set[str] = field(default_factory=set)
    unrecognised: bool = False
    labels_seen: bool = False  # among the features, under any name
    fewest_features: float = math.inf

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return "..."  # scikit-learn's errors quote an estimator with its parameters

    def read(self, features: Any) -> tuple[list[int], int]:
        """The rows in `features`, and the number of the step's fit that prepared them, or 0."""
        columns = np.asarray(features, dtype=object).T.tolist()
        tags = next(filter(self._are_tags, columns), None)
        if tags is None:
            self.unrecognised = True
            return [0] * len(features), 0
        rows = [int(tag) % ROWS_A_COLUMN for tag in tags]
        for name in self.planted.banned:
            if self.planted.table[name].iloc[rows].tolist() in columns:
                self.banned_seen.add(name)
        labels = self.planted.labels[rows].tolist()
        self.labels_seen |= any(_is_recoding(column, labels) for column in columns)
        return rows, round(tags[0] % 1 / STAMP)

    def _are_tags(self, values: list[Any]) -> bool:
        return all(
            isinstance(value, int | float | np.integer | np.floating)
            and value >= ROWS_A_COLUMN
            and value % ROWS_A_COLUMN < len(self.planted.labels)
            for value in values
        )


def _is_recoding(column: list[Any], labels: list[Any]) -> bool:
    """On too few rows, any column might be one."""
    classes = len(set(labels))
    if not 1 < classes <= len(labels) / 4:
        return False
    return len(set(column)) == len(set(zip(column, labels, strict=True))) == classes


class SpyModel(ClassifierMixin, BaseEstimator):
    """A classifier that remembers its training rows, and gives others the planted chances."""

    def __init__(self, logbook: Logbook) -> None:
        self.logbook = logbook

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        planted = self.logbook.planted
        check_consistent_length(X, y)
        rows, prepared_by = self.logbook.read(X)
        self.logbook.fewest_features = min(self.logbook.fewest_features, np.shape(X)[-1])
        # The labels may be recoded, as long as each class keeps a name of its own.
        pairs = set(zip(planted.labels[rows].tolist(), np.ravel(y).tolist(), strict=True))
        class_named = {name: label for label, name in pairs}
        own_labels = len(pairs) == len(class_named) == len(set(class_named.values()))
        self.classes_ = np.unique(y)
        self.columns_ = np.searchsorted(planted.classes, [class_named[n] for n in self.classes_])
        self.entry_: dict[str, Any] = {
            "rows": rows,
            "prepared_by": prepared_by,
            "own_labels": own_labels,
            "tests": [],
            "tests_prepared_by": [],
        }
        self.logbook.fits.append(self.entry_)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        planted = self.logbook.planted
        rows, prepared_by = self.logbook.read(X)
        self.entry_["tests"].append(rows)
        self.entry_["tests_prepared_by"].append(prepared_by)
        remembered = np.isin(rows, self.entry_["rows"])[:, None]
        is_class = planted.labels[rows, None] == planted.classes
        return np.where(remembered, is_class, planted.chances[rows])[:, self.columns_]

    def predict(self, X: Any) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class SpyStep(TransformerMixin, BaseEstimator):
    """A preparation step that stamps what it prepares with the number of its fit."""

    def __init__(self, logbook: Logbook) -> None:
        self.logbook = logbook

    def fit(self, X: Any, y: Any = None) -> Self:
        self.logbook.step_fits.append(self.logbook.read(X)[0])
        self.number_ = len(self.logbook.step_fits)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.floor(np.asarray(X, dtype=float)) + self.number_ * STAMP
