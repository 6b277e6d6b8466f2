"""The advisers, in the order in which they are tried. The first that has a clue gives the advice.

An adviser takes a failure, and returns a Clue or None. None of them can change a score.
"""

from collections.abc import Callable, Sequence
from typing import TypeVar

from course.checking.advice import code_rules, result_rules, value_rules
from course.checking.advice.exceptions.explanation import explain_exception
from course.checking.advice.failed_answer import Failure, ValueFailure
from course.checking.advice.pointer_templates import pointer_for_result
from course.checking.advice.repair.edit_search import line_with_small_fix
from course.checking.advice.repair.formula_search import mistake_in_formula
from course.checking.advice.worked_steps import compare_worked_steps
from course.checking.advice_text import Clue
from course.checking.optional_advice import fallible

AnyFailure = TypeVar("AnyFailure", Failure, ValueFailure)


def known_mistake(failure: Failure) -> Clue | None:
    """Ends the search. The advisers above it may still add to a known mistake's hint."""
    return failure.known_mistake


def ways_to_narrow_it_down(failure: Failure) -> Clue | None:
    """All that may help the student to find a mistake that no earlier adviser could name."""
    advisers = result_rules.pattern_in_results, pointer_for_result, compare_worked_steps
    return _joined([adviser(failure) for adviser in advisers])


FUNCTION_ADVISERS: list[Callable[[Failure], Clue | None]] = [
    code_rules.wrong_signature,
    explain_exception,
    code_rules.common_python_mistake,
    known_mistake,
    result_rules.cause_in_results,
    line_with_small_fix,
    code_rules.ignored_argument,
    code_rules.notebook_variable,
    ways_to_narrow_it_down,
]

VALUE_ADVISERS: list[Callable[[ValueFailure], Clue | None]] = [
    value_rules.known_wrong_value,
    value_rules.answer_to_another_part,
    value_rules.wrong_form,
    value_rules.named_quantity,
    value_rules.wrong_selection,
    mistake_in_formula,
    value_rules.related_number,
    value_rules.wrong_items,
    value_rules.impossible_number,
    value_rules.nearly_right,
    value_rules.too_high_or_low,
]


def advise_on_function(failure: Failure) -> Clue:
    """The advice for a wrong function. A known mistake's hint always comes first."""
    clue, known = _first_clue(FUNCTION_ADVISERS, failure), failure.known_mistake
    return _joined([known, None if clue == known else clue]) or Clue("", "")


def advise_on_value(failure: ValueFailure) -> Clue:
    return _first_clue(VALUE_ADVISERS, failure) or Clue("", "")


def _first_clue(
    advisers: Sequence[Callable[[AnyFailure], Clue | None]], failure: AnyFailure
) -> Clue | None:
    return next(filter(None, (fallible(adviser)(failure) for adviser in advisers)), None)


def _joined(clues: list[Clue | None]) -> Clue | None:
    """The hints on separate lines, under the first label."""
    found = [clue for clue in clues if clue]
    label = next((clue.label for clue in found if clue.label), "")
    return Clue(label, "\n".join(clue.hint for clue in found).strip()) if found else None
