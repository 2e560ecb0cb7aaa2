"""Learning management systems: the names in a download, the roster and the grade sheet.

Each system is one module with the functions of `interface.System`. Nothing outside this
package knows a system's format.
"""

from pathlib import Path

from ..course.roster import Student, check_ids
from ..errors import CourseError
from ..tables import read_table
from . import canvas, moodle, plain
from .interface import Label, Sheet, System

__all__ = ["Label", "Sheet", "read_label", "read_roster", "read_sheet"]

# The first that recognises a file reads it. `plain` takes whatever is left.
SYSTEMS: tuple[System, ...] = (canvas, moodle)

_HEADINGS = (*plain.HEADINGS, *(heading for system in SYSTEMS for heading in system.HEADINGS))


def read_label(path: str) -> Label:
    """What the path of a file in a download says of its owner."""
    parts = path.split("/")
    for at, part in enumerate(parts):
        for system in SYSTEMS:
            if label := system.label(part, parts[at + 1 :]):
                return label
    return Label(path)


def read_roster(path: Path | str) -> list[Student]:
    """The students of a class list, in the file's order."""
    table = read_table(path, expect=_HEADINGS)
    readings = (system.roster(table) for system in SYSTEMS)
    students = next((found for found in readings if found is not None), None)
    if students is None:
        students = plain.roster(table)
    if not students:
        raise CourseError(f"{table.path.name} lists no students beneath its header.")
    check_ids(table, students)
    return list(students.values())


def read_sheet(path: Path) -> Sheet:
    """A grade sheet, and where its marks go."""
    table = read_table(path, expect=_HEADINGS)
    return next(filter(None, (system.sheet(table) for system in SYSTEMS)), plain.sheet(table))
