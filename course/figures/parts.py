"""What many figures are made of: the four counts, marks for examples, a matrix and a strip plot."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike
from sklearn.metrics import confusion_matrix

from course.data import Scored
from course.figures.style import CLASS_COLOUR, CLASS_MARKER, CLASS_TINT, INK, MUTED, PAPER, WASH


class Counts(NamedTuple):
    tp: int
    fn: int
    fp: int
    tn: int


class Outcome(NamedTuple):
    short: str
    name: str
    truth: int
    answer: int

    @property
    def row(self) -> int:
        return 1 - self.truth

    @property
    def column(self) -> int:
        return 1 - self.answer

    @property
    def fill(self) -> str:
        """A right cell takes its class's colour; a mistake is grey."""
        return CLASS_TINT[self.truth] if self.truth == self.answer else WASH


OUTCOMES = (
    Outcome("TP", "true positive", 1, 1),
    Outcome("FN", "false negative", 1, 0),
    Outcome("FP", "false positive", 0, 1),
    Outcome("TN", "true negative", 0, 0),
)


def count(truth: ArrayLike, answers: ArrayLike) -> Counts:
    return Counts(*confusion_matrix(truth, answers, labels=[1, 0]).ravel().tolist())


def tie_offsets(scores: Sequence[float] | np.ndarray) -> list[float]:
    """How many steps to move each point aside, so that equal scores don't hide each other."""
    sizes, placed, offsets = Counter(scores), Counter[float](), []
    for score in scores:
        offsets.append(placed[score] - (sizes[score] - 1) / 2)
        placed[score] += 1
    return offsets


def mark_examples(
    ax: Axes, x: ArrayLike, y: ArrayLike, label: int, *, right: bool = True, size: float = 110
) -> None:
    """Triangles for positives, circles for negatives; hollow where the model is wrong."""
    colour = CLASS_COLOUR[label]
    fill = colour if right else PAPER
    ax.scatter(x, y, size, fill, marker=CLASS_MARKER[label], edgecolors=colour, lw=1.6, zorder=3)


def draw_table(ax: Axes, positive: str, negative: str) -> None:
    """The empty 2×2 table. Cell (row, column) is the unit square at x = column, y = row."""
    for outcome in OUTCOMES:
        corner = (outcome.column, outcome.row)
        ax.add_patch(Rectangle(corner, 1, 1, facecolor=outcome.fill, edgecolor=PAPER, lw=4))
    names = (positive, negative)
    label_table(ax, [f"truly\n{name}" for name in names], [f"says {name}" for name in names])


def label_table(ax: Axes, rows: Sequence[str], columns: Sequence[str]) -> None:
    """Frame a grid of unit squares as a table, with headings above and to the left."""
    ax.set(xlim=(0, len(columns)), ylim=(len(rows), 0))
    ax.set_xticks(np.arange(len(columns)) + 0.5, columns, color=INK)
    ax.set_yticks(np.arange(len(rows)) + 0.5, rows, color=INK)
    ax.xaxis.tick_top()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def draw_matrix(ax: Axes, counts: Counts, positive: str, negative: str) -> None:
    draw_table(ax, positive, negative)
    for outcome, number in zip(OUTCOMES, counts, strict=True):
        x, y = outcome.column + 0.5, outcome.row
        ax.text(x, y + 0.27, outcome.short, ha="center", va="center", color=MUTED)
        ax.text(x, y + 0.6, f"{number:,}", ha="center", va="center", size=19, weight="bold")


def draw_strip(ax: Axes, data: Scored, threshold: float) -> None:
    """Each example at its score, one row a class, cut into the four outcomes by the threshold."""
    for outcome in OUTCOMES:
        left, right = (threshold, 1.0) if outcome.answer else (0.0, threshold)
        ax.add_patch(Rectangle((left, outcome.row + 0.02), right - left, 0.96, fc=outcome.fill))
        inside = (data.truth == outcome.truth) & ((data.scores >= threshold) == outcome.answer)
        scores = data.scores[inside]
        heights = outcome.row + 0.6 + 0.24 * np.array(tie_offsets(scores))
        mark_examples(ax, scores, heights, outcome.truth, right=outcome.truth == outcome.answer)
        x, side = (0.99, "right") if outcome.answer else (0.01, "left")
        text = f"{outcome.short} = {len(scores)}"
        ax.text(x, outcome.row + 0.17, text, ha=side, va="center", weight="bold")
    ax.axvline(threshold, color=INK)
    ax.text(threshold - 0.012, -0.06, f"← says {data.negative}", ha="right")
    ax.text(threshold + 0.012, -0.06, f"says {data.positive} →", ha="left")
    ax.set(xlim=(0, 1), ylim=(2, -0.25), xlabel="the model's score")
    ax.set_yticks([0.5, 1.5], [f"truly\n{data.positive}", f"truly\n{data.negative}"], color=INK)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
