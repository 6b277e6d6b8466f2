"""A view as a list of shapes. Each shape can be SVG, for speed, or matplotlib, for a picture.

Units are pixels, from the top left corner of a panel.
"""

import base64
import html
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle
from PIL import Image

from course.figures.style import INK, PAPER, PIXELS_PER_INCH

WIDTH, HEIGHT = 340, 250
POINTS_PER_PIXEL = 72 / PIXELS_PER_INCH
FONT = "DejaVu Sans,Verdana,sans-serif"


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    fill: str = "none"
    edge: str = "none"

    def svg(self) -> str:
        return (
            f'<rect x="{self.x:.1f}" y="{self.y:.1f}" width="{self.width:.1f}" '
            f'height="{self.height:.1f}" fill="{self.fill}" stroke="{self.edge}" '
            'stroke-width="2"/>'
        )

    def draw(self, ax: Axes, layer: int) -> None:
        box = Rectangle((self.x, self.y), self.width, self.height, fc=self.fill, ec=self.edge)
        ax.add_patch(box).set(linewidth=2 * POINTS_PER_PIXEL, zorder=layer)


@dataclass(frozen=True)
class Text:
    """`y` is the baseline."""

    x: float
    y: float
    text: str
    align: Literal["left", "center", "right"] = "left"
    size: float = 12
    colour: str = INK
    bold: bool = False

    def svg(self) -> str:
        anchor = {"left": "start", "center": "middle", "right": "end"}[self.align]
        weight = ' font-weight="bold"' if self.bold else ""
        return (
            f'<text x="{self.x:.1f}" y="{self.y:.1f}" text-anchor="{anchor}" '
            f'font-size="{self.size}" fill="{self.colour}"{weight}>{html.escape(self.text)}</text>'
        )

    def draw(self, ax: Axes, layer: int) -> None:
        ax.text(self.x, self.y, self.text, ha=self.align, parse_math=False).set(
            size=self.size * POINTS_PER_PIXEL,
            color=self.colour,
            weight="bold" if self.bold else "normal",
            zorder=layer,
        )


@dataclass(frozen=True)
class Line:
    """A line through the points. With a `fill`, the area that it encloses is painted too."""

    x: Sequence[float] | np.ndarray
    y: Sequence[float] | np.ndarray
    colour: str = INK
    width: float = 2
    dashed: bool = False
    fill: str = "none"

    def svg(self) -> str:
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(self.x, self.y, strict=True))
        dashes = ' stroke-dasharray="4 3"' if self.dashed else ""
        return (
            f'<polyline points="{points}" fill="{self.fill}" stroke="{self.colour}" '
            f'stroke-width="{self.width}" stroke-linejoin="round"{dashes}/>'
        )

    def draw(self, ax: Axes, layer: int) -> None:
        ax.add_patch(Polygon(np.column_stack([self.x, self.y]), closed=False)).set(
            facecolor=self.fill,
            edgecolor=self.colour,
            linewidth=self.width * POINTS_PER_PIXEL,
            linestyle="--" if self.dashed else "-",
            joinstyle="round",
            zorder=layer,
        )


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    colour: str = INK
    marker: str = "o"  # or "^"
    radius: float = 6
    hollow: bool = False

    def svg(self) -> str:
        x, y, r = self.x, self.y, self.radius
        paint = f'fill="{PAPER if self.hollow else self.colour}" stroke="{self.colour}"'
        if self.marker == "o":
            return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{r}" {paint} stroke-width="2"/>'
        return f'<path d="M{x:.1f} {y - r:.1f}l{r} {2 * r}h{-2 * r}z" {paint} stroke-width="2"/>'

    def draw(self, ax: Axes, layer: int) -> None:
        ax.plot(self.x, self.y, self.marker, color=self.colour, zorder=layer)[0].set(
            markerfacecolor=PAPER if self.hollow else self.colour,
            markersize=2 * self.radius * POINTS_PER_PIXEL,
            markeredgewidth=2 * POINTS_PER_PIXEL,
        )


@dataclass(frozen=True)
class Bitmap:
    """A small square image, from its grey levels: 0 is black and 255 is white."""

    x: float
    y: float
    size: float
    greys: np.ndarray

    def svg(self) -> str:
        png = io.BytesIO()
        Image.fromarray(self.greys.astype(np.uint8)).save(png, "png")
        return (
            f'<image x="{self.x}" y="{self.y}" width="{self.size}" height="{self.size}" '
            'style="image-rendering:pixelated" '
            f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
        )

    def draw(self, ax: Axes, layer: int) -> None:
        extent = (self.x, self.x + self.size, self.y + self.size, self.y)
        ax.imshow(self.greys, "gray", vmin=0, vmax=255, extent=extent, zorder=layer)


Shape = Box | Text | Line | Dot | Bitmap


class Panel:
    """A titled drawing, WIDTH by HEIGHT. Panels sit side by side, or stack on a phone."""

    def __init__(self, title: str, shapes: Iterable[Shape]) -> None:
        self.shapes = [Text(WIDTH / 2, 20, title, "center", 13, bold=True), *shapes]


@dataclass(frozen=True)
class View:
    """One state of an explorer. The read-out says in words what the panels show."""

    panels: Sequence[Panel]
    readout: str

    @property
    def columns(self) -> int:
        return min(len(self.panels), 2)

    def html(self) -> str:
        panels = "".join(
            f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true" font-family="{FONT}" '
            f'style="flex:1 1 {WIDTH - 40}px;min-width:0;max-width:{WIDTH + 40}px;height:auto">'
            f"{''.join(shape.svg() for shape in panel.shapes)}</svg>"
            for panel in self.panels
        )
        return (
            f'<div style="display:flex;flex-wrap:wrap;justify-content:center;background:{PAPER};'
            f'border-radius:6px;max-width:{self.columns * (WIDTH + 40)}px">{panels}</div>'
        )

    def figure(self) -> Figure:
        rows = -(-len(self.panels) // self.columns)
        size = (self.columns * WIDTH / PIXELS_PER_INCH, rows * HEIGHT / PIXELS_PER_INCH)
        figure = Figure(figsize=size)
        for index, panel in enumerate(self.panels):
            row, column = divmod(index, self.columns)
            in_row = min(self.columns, len(self.panels) - row * self.columns)
            left = (column + (self.columns - in_row) / 2) / self.columns
            ax = figure.add_axes((left, 1 - (row + 1) / rows, 1 / self.columns, 1 / rows))
            for layer, shape in enumerate(panel.shapes):
                shape.draw(ax, layer)
            ax.set(xlim=(0, WIDTH), ylim=(HEIGHT, 0))
            ax.set_axis_off()
        return figure
