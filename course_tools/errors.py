"""The error that the command line shows as one message, and text that is safe to show."""


class CourseError(Exception):
    """Something that the user can mend. The message names the cause and the fix."""


def printable(text: str) -> str:
    """Users' text, without the control characters by which it could redraw a terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
