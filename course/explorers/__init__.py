"""Slider explorers: live in a kernel, and still movable on a static page."""

from course.explorers.own_data import explore

__all__ = ["explore"]
