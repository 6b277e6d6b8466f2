"""The errors that users are meant to see."""


class CourseError(Exception):
    """Something that the user can put right. The command line prints it as one line."""


class Ungradable(CourseError):
    """One submission can be given no score. The rest of the class is not affected."""
