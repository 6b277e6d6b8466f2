"""Panels that many explorers share: the examples, the matrix, the metrics, and a pair of axes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from course.data import Scored
from course.explorers.scene import HEIGHT, WIDTH, Box, Dot, Line, Panel, Shape, Text
from course.figures.parts import OUTCOMES, Counts, tie_offsets
from course.figures.style import (
    ACCENT,
    ACCENT_TINT,
    CLASS_COLOUR,
    CLASS_MARKER,
    INK,
    MUTED,
    POSITIVE,
    RULE,
    WASH,
)


@dataclass(frozen=True)
class Ratio:
    """A metric, as the cells that are added up above and below the line."""

    name: str
    above: str
    below: str

    def parts(self, counts: Counts) -> list[int]:
        return [
            sum(getattr(counts, cell.lower()) for cell in cells.split())
            for cells in (self.above, self.below)
        ]

    def of(self, counts: Counts) -> float:
        above, below = self.parts(counts)
        return above / below if below else math.nan


ACCURACY = Ratio("Accuracy", "TP TN", "TP FN FP TN")
PRECISION = Ratio("Precision", "TP", "TP FP")
RECALL = Ratio("Recall", "TP", "TP FN")
SPECIFICITY = Ratio("Specificity", "TN", "FP TN")
FALSE_POSITIVE_RATE = Ratio("False-positive rate", "FP", "FP TN")
F1 = Ratio("F1", "TP TP", "TP TP FN FP")


def decimal(value: float, places: int = 3) -> str:
    return "undefined" if math.isnan(value) else f"{value:.{places}f}"


def in_words(counts: Counts, ratios: Sequence[Ratio], places: int = 3) -> str:
    cells = ", ".join(f"{o.short} {n:,}" for o, n in zip(OUTCOMES, counts, strict=True))
    return f"{cells}. " + " ".join(f"{r.name} {decimal(r.of(counts), places)}." for r in ratios)


def strip_panel(data: Scored, threshold: float) -> Panel:
    """A few examples with scores from 0 to 1: solid where the model is right, hollow where not."""
    left, width, top, row_height = 14, WIDTH - 28, 50, 82
    cut = left + width * threshold
    shapes: list[Shape] = []
    for outcome in OUTCOMES:
        start, end = (cut, left + width) if outcome.answer else (left, cut)
        y = top + outcome.row * row_height
        shapes.append(Box(start, y, end - start, row_height - 3, outcome.fill))
    shapes.append(Line([cut, cut], [top - 4, top + 2 * row_height]))
    for label, name in ((1, data.positive), (0, data.negative)):
        y = top + (1 - label) * row_height
        shapes.append(Text(left + 5, y + 15, f"truly {name}", size=11))
        scores = data.scores[data.truth == label]
        for score, offset in zip(scores, tie_offsets(scores), strict=True):
            place = (left + width * score, y + 48 + 18 * offset)
            wrong = (score >= threshold) != label
            shapes.append(Dot(*place, CLASS_COLOUR[label], CLASS_MARKER[label], hollow=wrong))
    shapes += [
        Text(left, top - 9, f"← says {data.negative}", size=11, colour=MUTED),
        Text(left + width, top - 9, f"says {data.positive} →", "right", 11, MUTED),
        Text(WIDTH / 2, HEIGHT - 5, "the model's score", "center", 11, MUTED),
    ]
    shapes += [Text(left + width * x, 229, f"{x:g}", "center", 11, MUTED) for x in (0, 0.5, 1)]
    return Panel("The examples", shapes)


def matrix_panel(
    counts: Counts, positive: str, negative: str, theirs: Sequence[str] = ("",) * 4
) -> Panel:
    """The 2×2 table. A cell with a note in `theirs` is ringed, and shows the note."""
    left, top, width, height = 76, 50, 126, 92
    shapes: list[Shape] = []
    for index, name in enumerate((positive, negative)):
        y = top + (index + 0.5) * height
        shapes += [
            Text(left + (index + 0.5) * width, top - 9, f"says {name[:12]}", "center", 11, MUTED),
            Text(left - 7, y - 4, "truly", "right", 11, MUTED),
            Text(left - 7, y + 10, name[:10], "right", 11, MUTED),
        ]
    for outcome, number, note in zip(OUTCOMES, counts, theirs, strict=True):
        x, y = left + outcome.column * width, top + outcome.row * height
        middle = x + width / 2 - 2
        shapes += [
            Box(x, y, width - 4, height - 4, outcome.fill, POSITIVE if note else "none"),
            Text(middle, y + 22, outcome.short, "center", 12, MUTED),
            Text(middle, y + 55, f"{number:,}", "center", 24 if number < 10**5 else 18, bold=True),
            Text(middle, y + 77, note, "center", 12, bold=True),
        ]
    return Panel("The matrix", shapes)


def ratios_panel(counts: Counts, ratios: Sequence[Ratio], places: int = 3) -> Panel:
    """Up to six metrics, each beside a small matrix in which its cells are lit."""
    step = min(62, 198 / len(ratios))
    shapes: list[Shape] = []
    for index, ratio in enumerate(ratios):
        y = 33 + index * step + (step - 30) / 2
        for outcome in OUTCOMES:
            fill = ACCENT_TINT if outcome.short in ratio.below else WASH
            fill = ACCENT if outcome.short in ratio.above else fill
            shapes.append(Box(14 + 13 * outcome.column, y + 13 * outcome.row, 12, 12, fill))
        above, below = ratio.parts(counts)
        value = ratio.of(counts)
        fraction = f"{above}/{below} = " if below < 1000 else ""
        shapes += [
            Text(50, y + 11, ratio.name),
            Text(WIDTH - 14, y + 11, fraction + decimal(value, places), "right", bold=True),
            Box(50, y + 17, WIDTH - 64, 8, WASH),
            Box(50, y + 17, (WIDTH - 64) * value if below else 0, 8, ACCENT),
        ]
    key = "dark cells ÷ all purple cells" + "; F1 counts TP twice" * (F1 in ratios)
    return Panel("The metrics", [*shapes, Text(WIDTH / 2, HEIGHT - 5, key, "center", 11, MUTED)])


def bars_panel(
    title: str, bars: Sequence[tuple[str, float, str]], full: float, spell: Callable[[float], str]
) -> Panel:
    """Up to four bars, each a name, a value and a colour. A value of `full` fills its bar."""
    left, width = 14, WIDTH - 28
    shapes: list[Shape] = []
    for index, (name, value, colour) in enumerate(bars):
        y = 54 + 48 * index
        shapes += [
            Text(left, y, name),
            Text(left + width, y, spell(value), "right", bold=True),
            Box(left, y + 7, width, 14, WASH),
            Box(left, y + 7, width * value / full, 14, colour),
        ]
    return Panel(title, shapes)


@dataclass(frozen=True)
class Plot:
    """A pair of axes that fills a panel, and runs from the first tick to the last.

    Ticks map positions to their captions. `x` and `y` turn data into pixels.
    """

    x_label: str
    y_label: str
    x_ticks: dict[float, str]
    y_ticks: dict[float, str]

    LEFT, RIGHT, TOP, BOTTOM = 56, WIDTH - 20, 52, HEIGHT - 40

    def x(self, value: Any) -> Any:
        return np.interp(value, [min(self.x_ticks), max(self.x_ticks)], [self.LEFT, self.RIGHT])

    def y(self, value: Any) -> Any:
        return np.interp(value, [min(self.y_ticks), max(self.y_ticks)], [self.BOTTOM, self.TOP])

    def axes(self) -> Iterator[Shape]:
        for tick, caption in self.y_ticks.items():
            yield Line([self.LEFT, self.RIGHT], [self.y(tick)] * 2, RULE, 1)
            yield Text(self.LEFT - 8, self.y(tick) + 4, caption, "right", 11, MUTED)
        for tick, caption in self.x_ticks.items():
            yield Text(self.x(tick), self.BOTTOM + 17, caption, "center", 11, MUTED)
        yield Text((self.LEFT + self.RIGHT) / 2, HEIGHT - 5, self.x_label, "center", 11, INK)
        yield Text(14, self.TOP - 12, self.y_label, size=11)


UNIT_TICKS = {0: "0", 0.5: "0.5", 1: "1"}
