"""Call an answer, judge it, and say what went wrong."""

from course.checking.visible import Checks

__all__ = ["Checks"]
