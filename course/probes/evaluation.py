"""A probe for a function that evaluates a model: how it splits, what leaks and what it returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from joblib import parallel_config
from sklearn import config_context

from course.checking.behaviour_check import Flaw
from course.checking.plain_values import Plain, plain
from course.probes.datasets import Dataset
from course.probes.effects import changed_input, holds_column, with_new_values, with_rows_moved
from course.probes.folds import Fold, FoldScorer, cross_validation_flaws, folds_of
from course.probes.row_codes import decoded_rows
from course.probes.spies import EnoughFits, Fit, Recording, SpyModel
from course.probes.tables import CHANGED_THE_TABLE
from course.seeding import fixed_seed

# What `run` can find in the model's input. {} stands for the forbidden column.
INPUT_FLAWS = {
    "no model": Flaw("never fitted and tested the `model` that it was given. Use that argument."),
    "unknown training rows": Flaw(
        "fitted `model` on numbers that the check cannot match to rows of the table. Compute each "
        "row's input from that row's features alone, in the same way for training and test rows. "
        "If you shuffle, set the seed inside your function.",
        is_certain=False,
    ),
    "unknown test rows": Flaw(
        "did not preprocess the test rows in the same way as the training rows. Fit each step on "
        "the training rows, and use that same fit to transform both.",
        "Preprocesses the test rows differently",
    ),
    "wrong labels": Flaw("called `fit` with labels that do not match the rows.", "Wrong labels"),
    "labels": Flaw(
        "gave the model a feature that is computed from the labels, including those of the test "
        "rows.",
        "Gives the model the labels",
    ),
    "forbidden": Flaw(
        "gave the model `{}`, or a feature that is computed from it or from the label.",
        "Gives the model {}",
    ),
    "training": Flaw(
        "let the test rows affect the training data. When only test rows were changed, the model "
        "was fitted on different numbers. Fit all preprocessing on the training rows only.",
        "Fits preprocessing before the split",
    ),
    "test": Flaw(
        "fitted its preprocessing on the test rows. When some test rows were changed, the model "
        "was given different numbers for the others.",
        "Refits on the test rows",
    ),
    "selection": Flaw(
        "tested the same rows several times, and returned the best score. That is too optimistic, "
        "because the test rows made the choice. Decide on one method before you see its score."
    ),
}


class EvaluationProbe(ABC):
    """A case is a seed. Any method passes if it leaks nothing and returns the right score."""

    description: str  # of the function's arguments
    metric: str  # "accuracy" or "AUC"
    can_pool = True  # whether one score for all the folds' predictions together is allowed
    label = ""  # the column of labels, if the table has one
    forbidden = ""  # the column that the model must not depend on, if there is one
    optional: Sequence[str] = ()  # features that the model need not be given

    @classmethod
    @cache
    def dataset(cls, seed: int) -> Dataset:
        return cls().generate(np.random.default_rng(seed), seed)

    @abstractmethod
    def generate(self, rng: np.random.Generator, seed: int) -> Dataset:
        """Return the data for one case."""

    def fold_flaws(self, folds: list[Fold], record: Plain, dataset: Dataset) -> Iterator[Flaw]:
        """Yield the ways in which the folds break this exercise's rules."""
        return cross_validation_flaws(folds, dataset)

    def call(self, function: Callable[..., Any], model: SpyModel, table: pd.DataFrame) -> Any:
        return function(model, table)

    def given(self, seed: int) -> str:
        return self.description

    def run(self, function: Callable[..., Any], seed: int) -> Plain:
        recording = self._identified_run(function, self.dataset(seed))
        dataset = recording.dataset
        used = [fit for fit in recording.fits if fit.tests]
        if not used:
            return {"input": "no model"}
        if any(fit.training.rows is None for fit in used):
            return {"input": "unknown training rows"}
        if any(batch.rows is None for fit in used for batch in fit.tests):
            return {"input": "unknown test rows"}
        if not all(fit.has_right_labels for fit in used + recording.step_fits):
            return {"input": "wrong labels"}
        # Examine the second fold: it exposes a step that was fitted once, for the first fold.
        folds = self._reported_folds(recording)[:2]
        fit = recording.fits[folds[-1].fit_number] if folds else used[-1]
        leak = self._leaked_column(fit, dataset)
        if folds and not leak and seed % 2 == 0:  # on half of the cases only, to save time
            leak = self._leak_by_effect(function, recording, folds[-1])
        return {
            "input": leak,
            "result": recording.result,
            "fits": recording.rows,
            "used_step": _used_step(recording, fit),
            "missing": "" if leak else self._missing_feature(function, recording, fit),
            "used_predict": recording.used_predict,
            "changed": recording.changed_table,
        }

    def _identified_run(self, function: Callable[..., Any], dataset: Dataset) -> Recording:
        """A run in which the spy knows which rows it is given, if there is a way to tell."""
        recording = Recording(dataset)
        self._record(function, recording)
        fits = recording.fits
        if dataset.known_rows or all(batch.rows for fit in fits for batch in fit.tests):
            return recording
        rerun = partial(self._rerun, function)
        rows = decoded_rows(rerun, dataset, self._features(dataset), fits)
        if rows is None:
            return recording
        return self._identified_run(function, replace(dataset, known_rows=rows))

    def _reported_folds(self, recording: Recording) -> list[Fold]:
        """The folds whose score is the result, or else all of them."""
        folds = folds_of(recording.rows)
        return self._scorer(recording.dataset).source_of(recording.result, folds) or folds

    def _record(self, function: Callable[..., Any], recording: Recording) -> None:
        """Call the function with a spy that writes to `recording`."""
        table = recording.dataset.table.copy()
        # With `n_jobs`, another process would have its own recording.
        with fixed_seed(len(table), function), parallel_config("sequential"):
            recording.result = plain(self.call(function, SpyModel(recording), table))
        recording.changed_table = not table.equals(recording.dataset.table)

    def _rerun(self, function: Callable[..., Any], dataset: Dataset, **options: Any) -> Recording:
        """Return the recording of another run, up to any error that the changed data causes."""
        recording = Recording(dataset, **options)
        with suppress(EnoughFits, Exception), config_context(skip_parameter_validation=True):
            self._record(function, recording)
        return recording

    def _effect(
        self,
        function: Callable[..., Any],
        first: Recording,
        number: int,
        table: pd.DataFrame,
        unchanged: Sequence[int] = (),
    ) -> str:
        """Which input of one fit is different when the function is run on `table`."""
        fits = self._rerun(function, replace(first.dataset, table=table), most_fits=number + 1).fits
        after = fits[number] if number < len(fits) else None
        return changed_input(first.fits[number], after, list(unchanged))

    def _missing_feature(self, function: Callable[..., Any], first: Recording, fit: Fit) -> str:
        """The first required feature that has no effect on the training data, or else ""."""
        table, number = first.dataset.table, [one is fit for one in first.fits].index(True)
        for name in self._features(first.dataset):
            if name in self.optional or holds_column(fit.training, table[name]):
                continue
            changed = with_rows_moved(table, [name], list(range(len(table))))
            if not self._effect(function, first, number, changed):
                return name
        return ""

    def _leaked_column(self, fit: Fit, dataset: Dataset) -> str:
        if holds_column(fit.training, dataset.labels):
            return "labels"
        if self.forbidden and holds_column(fit.training, dataset.table[self.forbidden]):
            return "forbidden"
        return ""

    def _leak_by_effect(self, function: Callable[..., Any], first: Recording, fold: Fold) -> str:
        """Change the fold's test rows and run again. Return the leak that this shows, or ""."""
        table, test = first.dataset.table, sorted(set(fold.test))
        features = self._features(first.dataset)
        effect_of = partial(self._effect, function, first, fold.fit_number, unchanged=test[1::2])
        moved = with_rows_moved(table, features, test)
        effect = effect_of(with_new_values(moved, features, test[::2]))
        if not effect:
            return "selection" if self._returns_the_best(function, first) else ""
        # Find the cause: the new values, the order of the rows, or their labels and other columns.
        if effect_of_new_values := effect_of(with_new_values(table, features, test[::2])):
            return effect_of_new_values
        if effect == "test" == effect_of(with_rows_moved(table, list(table.columns), test)):
            return "test"
        return "forbidden" if effect == "test" and self.forbidden else "labels"

    def _returns_the_best(self, function: Callable[..., Any], first: Recording) -> bool:
        """Whether the result follows the best of several tests, both the first and a later one."""
        tested = [row for fit in first.fits for row in fit.new_rows]
        if len(set(tested)) == len(tested):
            return False
        reported = [row for fold in self._reported_folds(first) for row in fold.test]
        runs = (self._rerun(function, first.dataset, late_rows=rows) for rows in ([], reported))
        return all(run.result == 1 for run in runs)

    def _features(self, dataset: Dataset) -> list[str]:
        return [name for name in dataset.table.columns if name not in (self.label, self.forbidden)]

    def _scorer(self, dataset: Dataset) -> FoldScorer:
        return FoldScorer(dataset, self.metric, self.can_pool)

    def flaw(self, record: Plain, expected: None, seed: int) -> Flaw | None:
        """The first flaw that costs all the points, or else the first that costs some."""
        minor = None
        for flaw in self._flaws(record, self.dataset(seed)):
            if flaw.share == 0:
                return flaw
            minor = minor or flaw
        return minor

    def _flaws(self, record: Plain, dataset: Dataset) -> Iterator[Flaw]:
        """Each test may assume that no earlier one found a flaw that costs all the points."""
        if flaw := INPUT_FLAWS.get(record["input"]):
            happened, label = (text.format(self.forbidden) for text in (flaw.happened, flaw.label))
            yield replace(flaw, happened=happened, label=label)
        result, scorer, folds = record["result"], self._scorer(dataset), folds_of(record["fits"])
        reported = scorer.source_of(result, folds)
        if not reported:  # a score on training rows does no harm unless it is returned
            yield from _overlaps(record["fits"], result)
        yield from self.fold_flaws(reported or folds, record, dataset)
        if not reported:
            yield scorer.explain(result, folds, record["used_predict"])
        if any(len(set(fold.test)) < len(fold.test) for fold in reported):
            happened = "tested on several copies of some rows. Oversample the training rows only."
            yield Flaw(happened, "Oversamples the test rows", 0.5)
        if missing := record["missing"]:
            happened = f"did not give the model the feature `{missing}`."
            yield Flaw(happened, "Leaves out a feature", 0.5)
        if record["changed"]:
            yield CHANGED_THE_TABLE


def call_with_arrays(function: Callable[..., Any], table: pd.DataFrame) -> Any:
    """Return `function(X, y)`. If it changes either array, the table is changed too."""
    X, y = table.iloc[:, :-1].to_numpy(float, copy=True), table["y"].to_numpy(copy=True)
    result = function(X, y)
    if not np.array_equal(np.c_[X, y], table):
        table["y"] = -1
    return result


def _used_step(recording: Recording, fit: Fit) -> bool:
    """Whether a `SpyStep` was fitted, and the model got the column that it adds."""
    if not recording.step_fits:
        return False
    is_wider = fit.training.matrix.shape[1] > recording.step_fits[0].training.matrix.shape[1]
    return is_wider or bool(recording.dataset.known_rows)  # PCA may have removed columns


def _overlaps(fits: Plain, result: Plain) -> Iterator[Flaw]:
    """A flaw for each test set that includes training rows."""
    for fit in fits:
        training = set(fit["training"] or [])
        for rows in map(set, fit["tests"]):
            is_extra_training_score = rows == training and len(fit["tests"]) > 1 and result != 1
            if not (both := rows & training) or is_extra_training_score:
                continue
            if len(training) < len(fit["training"]):
                happened = f"put copies of {len(both)} rows in both the training and the test set."
                yield Flaw(happened, "Copies before the split")
            happened = f"tested the model on {len(both)} rows that it was trained on."
            yield Flaw(happened, "Tests on training rows")
