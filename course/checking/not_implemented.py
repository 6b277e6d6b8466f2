"""The verdict on a function that only raises NotImplementedError."""

from course.checking.observed_calls import Observation
from course.checking.verdict import Status, Verdict


def placeholder_verdict(function: str, seen: Observation) -> Verdict | None:
    if not seen.is_blank:
        return None
    if seen.leftover_raise:
        return Verdict(
            Status.NOT_YET,
            f"`{function}` still raises `NotImplementedError`.",
            "Delete the line `raise NotImplementedError()`: Python stops there. "
            "The function should end with a `return` statement.",
            "Keeps the placeholder",
        )
    return Verdict(
        Status.NOT_ATTEMPTED,
        f"Replace `raise NotImplementedError()` with your code for `{function}`, "
        "and then run that cell and this check.",
    )
