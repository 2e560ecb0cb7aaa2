"""Find the course that a folder is in. This imports nothing slow, so kernels can start first."""

from pathlib import Path

from ..errors import CourseError

SETTINGS, CONFIG = "course.json", "nbgrader_config.py"


def course_root(start: Path) -> Path:
    """A course made by `course init` or, failing that, by nbgrader alone."""
    here = start.resolve()
    for markers in ([SETTINGS], [CONFIG, "source"]):
        for folder in (here, *here.parents):
            if all((folder / marker).exists() for marker in markers):
                return folder
    raise CourseError(
        f"{here} is not in a course folder. Go to one, or make one with `course init DIR`."
    )
