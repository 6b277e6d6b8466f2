"""Judging a classifier: what the lessons call, and the tools that release and grade them."""
