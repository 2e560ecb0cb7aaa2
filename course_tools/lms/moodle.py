"""Moodle: "Download all submissions", and the offline grading worksheet, in any language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..course.roster import Student, squash, words
from ..errors import CourseError
from ..tables import Table
from . import plain
from .interface import Label, Sheet

HEADINGS = ("identifier", "grade", "maximum grade")

_FOLDER = re.compile(
    r"(?P<name>.*?)_(?P<participant>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<rest>.*)"
)
_PARTICIPANT = re.compile(r"[^\W\d][^\d]{2,}?(\d+)")


def label(part: str, below: Sequence[str]) -> Label | None:
    found = _FOLDER.fullmatch(part)
    if found is None:
        return None
    name, participant = found["name"], found["participant"]
    first, _, last = name.rpartition(" ")
    student = Student("-".join(words(name))[:80], first or None, last)
    if squash(name) in ("", "participant"):
        student = Student(f"participant-{participant}"[:80])
    rest = "/".join([found["rest"], *below]).lstrip("/")
    return Label(rest, student, name, participant=participant)


def roster(table: Table) -> dict[int, Student] | None:
    """A translated worksheet: each row starts with something like "Participant 17", then a name."""
    fits = len(table.header) > 5 and all(
        re.fullmatch(r"\D{4,}\d+", row[0]) and " " in row[1] for row in table.rows
    )
    if not fits or plain.has_names(table):
        return None
    ids = plain.cells(table, *plain.IDS)
    # In German, the column of participants ("Teilnehmer/in17") is itself headed "ID".
    ids = [] if all("/" in id for id in ids) else ids
    return plain.students(table, ids, [plain.tidy(row[1]) for row in table.rows])


def sheet(table: Table) -> Sheet | None:
    who = table.find("identifier") or 0
    matches = [_PARTICIPANT.fullmatch(row[who]) for row in table.rows]
    rows = [row for row, match in zip(table.rows, matches, strict=True) if match]
    if 2 * len(rows) <= len(table.rows):
        return None
    columns = list(zip(*rows, strict=True))
    grade, maximum = table.find("grade"), table.find("maximum grade")
    if grade is None or table.find("identifier") is None:
        # Moodle puts the maximum straight after the grade, and writes it with two decimals.
        maxima = [
            at
            for at, cells in enumerate(columns)
            if at > 2 and len({*cells}) == 1 and re.fullmatch(r"\d+[.,]\d\d", cells[0])
        ]
        if not maxima:
            return None
        grade, maximum = maxima[-1] - 1, maxima[-1]
    elif table.find("scale") is not None:
        raise CourseError(f"{table.path.name} uses a scale. Grade by points in Moodle.")
    return replace(
        plain.sheet(table),
        maxima={} if maximum is None else {grade: columns[maximum]},
        only_column=grade,
        system="Moodle",
        participants=[match[1] if match else "" for match in matches],
    )
