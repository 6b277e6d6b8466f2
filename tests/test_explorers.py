"""The threshold explorer, away from a browser."""

from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

from course import data
from course.explorers.threshold import threshold_explorer


@given(st.integers(0, 100))
def test_a_move_rewrites_one_widget_with_the_true_counts(step):
    emails = data.emails()
    explorer = threshold_explorer(emails)
    slider, screen = explorer.widget.children
    slider.index = step
    counts = confusion_matrix(emails.truth, emails.scores >= step / 100, labels=[1, 0]).ravel()
    assert "TP {}, FN {}, FP {}, TN {}.".format(*counts) in screen.value


def test_it_shows_where_a_students_function_disagrees():
    def swapped(truth, answers):
        return confusion_matrix(truth, answers, labels=[1, 0]).T.ravel()

    view = threshold_explorer(data.students(), confusion=swapped).view
    assert view(0.5).readout.endswith("agrees.")
    assert view(0.2).readout.endswith("disagrees on FN, FP.")
