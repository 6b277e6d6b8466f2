"""The one error that users are meant to see."""


class CourseError(Exception):
    """Something that the user can put right. The command line prints it as one line."""
