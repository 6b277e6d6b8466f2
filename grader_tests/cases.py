"""Inputs that more than one lesson's exercises are tested on."""

from collections.abc import Iterator
from typing import Any

import numpy as np

Counts = tuple[int, int, int, int]
Columns = dict[str, Any]  # a table for a probe: a list for each column, and perhaps an "index"
Steps = dict[str, Any]  # of working one case by hand: what each works out, and its value
GOOD_AND_BAD_SPY = [(0,), (1,)]  # seeds. On an odd one, the spy is worse than guessing


def random_counts(rng: np.random.Generator) -> Iterator[Counts]:
    """Matrices with no empty cell, from a handful of examples to millions, mostly lopsided."""
    sizes = (9, 9, 9, 9, 60, 60, 60, 1000, 1000, 1000, 10**5, 10**7)
    drawn = [tuple((1 + most * rng.random(4) ** 2).astype(int).tolist()) for most in sizes]
    # Equal cells catch a difference that was meant as a sum, and `a == b` for `a == b == 0`.
    equal = (drawn[7][0],) * 4
    yield from [*drawn[:4], equal, *drawn[4:]]


def sparse_counts(rng: np.random.Generator) -> Iterator[Counts]:
    """Every pattern of empty cells, but for all four at once."""
    for pattern in range(1, 15):
        tp, fn, fp, tn = (int(rng.integers(2, 50)) * (pattern >> bit & 1) for bit in range(4))
        yield tp, fn, fp, tn
    yield from [(1, 0, 0, 1), (0, 1, 1, 0)]  # rows and columns that are all but empty


def random_labels(rng: np.random.Generator, size: int, share: float) -> np.ndarray:
    """0s and 1s, about `share` of them 1, with at least one of each."""
    labels = (rng.random(size) < share).astype(int)
    labels[rng.choice(size, 2, replace=False)] = [0, 1]
    return labels


def random_seeds(rng: np.random.Generator) -> list[tuple[int]]:
    """Cases for a probe that makes its own data."""
    return [(seed,) for seed in rng.integers(100, 10**6, 2).tolist()]


def one_random_seed(rng: np.random.Generator) -> list[tuple[int]]:
    return random_seeds(rng)[:1]


def matrix_quantities(tp: int, fn: int, fp: int, tn: int) -> dict[str, int]:
    """The numbers that can be read from a confusion matrix, by name."""
    return {
        "the number of finds": tp,
        "the number of misses": fn,
        "the number of false alarms": fp,
        "the number of true negatives": tn,
        "the number of positives": tp + fn,
        "the number of negatives": fp + tn,
        "the number that are flagged": tp + fp,
        "the number that are not flagged": fn + tn,
        "the number of right answers": tp + tn,
        "the number of mistakes": fn + fp,
        "the number of all the examples": tp + fn + fp + tn,
    }
