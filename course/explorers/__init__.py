"""Slider explorers: live in a kernel, and still movable on a static page."""
