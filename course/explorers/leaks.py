"""A colleague's evaluation of the bank's calls, with a switch for each of its leaks."""

import numpy as np

from course import data
from course.explorers.explorer import Explorer, Slider
from course.explorers.panels import UNIT_TICKS, Plot, bars_panel
from course.explorers.scene import Panel, View
from course.figures.shapes import Line, Text
from course.figures.style import ACCENT, GREEN, MUTED, POSITIVE, RULE

MODELS = ["boosted", "forest"]
# Each leak's slider, then its two stops: as the colleague had it, and mended.
SWITCHES = [
    ("Duration", "kept", "dropped"),
    ("Copying", "before", "after"),
    ("Test", "shuffled", "newest"),
]
PLOT = Plot("false-positive rate", "recall", UNIT_TICKS, UNIT_TICKS)


def leaks_explorer() -> Explorer:
    """Starts with all three leaks in. The results are stored, as the fits would take a minute."""
    switches = [
        Slider(label, [1, 0], 1, {1: leaky, 0: mended}.__getitem__)
        for label, leaky, mended in SWITCHES
    ]
    return Explorer(_view, *switches, Slider("Model", [0, 1], 0, MODELS.__getitem__))


def _view(duration: int, copies: int, shuffled: int, model: int) -> View:
    audit = data.bank_audit()
    aucs, recalls = audit.auc[model], audit.recall[model]
    now, leaks = (duration, copies, shuffled), duration + copies + shuffled
    colour = ACCENT if leaks else GREEN
    bars = [
        ("With all three leaks", aucs[1, 1, 1], POSITIVE),
        ("With your settings", aucs[now], colour),
        ("Guessing", 0.5, MUTED),
    ]
    x = PLOT.x(np.r_[0, audit.fpr])
    curves = [
        *PLOT.axes(),
        Line(PLOT.x([0, 1]), PLOT.y([0, 1]), RULE, 1.5),
        Line(x, PLOT.y(np.r_[0, recalls[1, 1, 1]]), POSITIVE, 1.5, dashed=True),
        Line(x, PLOT.y(np.r_[0, recalls[now]]), colour, 3),
        Line([206, 230], [180, 180], POSITIVE, 1.5, dashed=True),
        Text(236, 184, "all leaks", size=11),
        Line([206, 230], [197, 197], colour, 3),
        Text(236, 201, "yours", size=11),
    ]
    left = ["No leak is", "One leak is", "Two leaks are", "All three leaks are"][leaks]
    readout = f"{left} left in. With the {MODELS[model]} model, the AUC is {aucs[now]:.4f}."
    if copies and not shuffled:
        readout += " Copies share a date, so a split by date keeps them on one side."
    panels = [bars_panel("AUC", bars, 1, "{:.4f}".format), Panel("The ROC curve", curves)]
    return View(panels, readout)
