"""The four counts at any threshold, looked up in scikit-learn's table of them."""

import numpy as np
from sklearn.metrics import confusion_matrix_at_thresholds

from course.data import Scored
from course.figures.parts import Counts


class Sweep:
    """Sorts once, so that a move costs the same for ten scores or a million."""

    def __init__(self, data: Scored) -> None:
        tn, fp, fn, tp, thresholds = confusion_matrix_at_thresholds(data.truth, data.scores)
        nothing_flagged = [0, tp[-1], 0, fp[-1]]
        rows = np.vstack([nothing_flagged, np.column_stack([tp, fn, fp, tn])]).astype(int)
        self.thresholds = np.ascontiguousarray(thresholds[::-1])  # every distinct score, ascending
        self.rows = rows[::-1]  # the counts at each, and last with nothing flagged

    def at(self, threshold: float) -> Counts:
        return Counts(*self.rows[np.searchsorted(self.thresholds, threshold)].tolist())
