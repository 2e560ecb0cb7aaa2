"""Fill in a copy of the instructor's own grade sheet."""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from .. import lms
from ..course.assignment import Assignment
from ..course.folder import Course
from ..course.roster import Student, squash, words
from ..errors import CourseError
from ..grading.intake.names import Matcher
from ..grading.intake.receipts import Intake
from ..lms import Sheet
from .grades import Grades
from .statuses import Status, StudentResult


@dataclass
class FilledSheet:
    path: Path
    count: int = 0
    remarks: list[str] = field(default_factory=list)


def fill_sheet(
    course: Course, grades: Grades, path: Path, column: str | None = None
) -> FilledSheet:
    """Only final scores are written: any other student's cell stays as it was."""
    sheet, intake = lms.read_sheet(path), Intake.load(course.root)
    if column and len(grades) > 1:
        raise CourseError(f"Say which assignment goes in {column!r}, with --assignment NAME.")
    # By assignment: the student who had each participant's number in its download.
    numbered = {assignment: intake.participants(assignment.name) for assignment in grades}
    targets = {a: at for a in grades if (at := _column_named_after(a, sheet)) is not None}
    if targets:  # So its first column only looks like participants.
        sheet = replace(sheet, participants=())
    if column:
        targets = dict.fromkeys(grades, sheet.table.index(column))
    elif not targets and sheet.only_column is not None:
        targets = {_assignment_of(sheet, numbered): sheet.only_column}
    if not targets:
        raise CourseError(
            f"No single column of {path.name} is named after "
            f"{' or '.join(assignment.name for assignment in grades)}. "
            f"Name one with --column. Its columns are: {sheet.table.listing()}."
        )
    filled = FilledSheet(course.root / f"{path.stem}-filled{path.suffix}")
    changes: dict[tuple[int, int], float] = {}
    for assignment, at in targets.items():
        everyone, points = grades[assignment], assignment.max_score
        rows = _rows(sheet, [one.student for one in everyone], numbered[assignment])
        out_of = _maximum(sheet, at) or points
        scale = out_of / points if points else 1
        for one in everyone:
            if one.score is not None and one.student.id in rows:
                changes[rows[one.student.id], at] = round(one.score * scale, 2)
        remarks = [f"scaled from {points:g} points to the sheet's {out_of:g}"] * (scale != 1)
        filled.remarks += [f"{assignment.name}: {r}." for r in remarks + _left_out(everyone, rows)]
    sheet.table.write_copy(filled.path, changes)
    filled.count = len(changes)
    return filled


def _left_out(everyone: list[StudentResult], rows: dict[str, int]) -> list[str]:
    groups = {
        "no row of the sheet fits": [
            one for one in everyone if one.submitted and one.student.id not in rows
        ],
        "no final score yet for": [one for one in everyone if one.status is Status.NEEDS_ATTENTION],
        "nothing handed in by": [one for one in everyone if one.status is Status.MISSING],
    }
    return [
        f"{what} {', '.join(one.student.id for one in group)}"
        for what, group in groups.items()
        if group
    ]


def _maximum(sheet: Sheet, column: int) -> float:
    """What the column is marked out of, or 0 if the sheet does not say."""
    cells = Counter(filter(None, sheet.maxima.get(column, ())))
    text = cells.most_common(1)[0][0] if cells else "0"
    with suppress(ValueError):
        if 0 <= (number := float(text.replace(",", "."))) < math.inf:
            return number
    name = sheet.table.path.name
    raise CourseError(f"{name} gives {text!r} as the most points. Put a number there.")


def _assignment_of(sheet: Sheet, numbered: dict[Assignment, dict[str, str]]) -> Assignment:
    """Each assignment numbers its participants afresh, which tells whose sheet this is."""
    path = sheet.table.path
    fitting = [a for a, known in numbered.items() if known.keys() & set(sheet.participants)]
    fitting = fitting or [a for a, known in numbered.items() if not known]
    if len(fitting) > 1:
        fitting = [a for a in fitting if squash(a.name) in squash(path.stem)] or fitting
    if len(fitting) > 1:
        raise CourseError(f"Say which assignment {path.name} is for, with --assignment NAME.")
    if not fitting:
        raise CourseError(
            f"{path.name} is the worksheet of another {sheet.system} assignment: its participants' "
            "numbers are not those of the download that was graded."
        )
    return fitting[0]


def _column_named_after(assignment: Assignment, sheet: Sheet) -> int | None:
    headings = {at: " ".join(words(heading)) for at, heading in sheet.headings.items()}
    names = [" ".join(words(name)) for name in (assignment.name, assignment.title)]
    found = [at for at, heading in headings.items() if heading in names]
    found = found or [at for at, h in headings.items() if any(f" {n} " in f" {h} " for n in names)]
    return found[0] if len(found) == 1 else None


def _rows(sheet: Sheet, students: list[Student], participants: dict[str, str]) -> dict[str, int]:
    """Each student's row: by the LMS's own number, then id, then email, then name."""
    table = sheet.table
    users = {student.lms_user_id: student.id for student in students if student.lms_user_id}
    clues: list[tuple[Sequence[str], dict[str, str]]]
    clues = [(sheet.participants, participants), (sheet.users, users)]
    ids = {student.id.casefold(): student.id for student in students}
    # A spreadsheet drops leading zeros.
    ids = _unique([(id.lstrip("0"), id) for id in ids.values()]) | ids
    clues += [(table.column(h), ids) for h in sheet.id_headings if table.find(h) is not None]
    emails = _unique([(s.email.casefold(), s.id) for s in students if s.email])
    clues += [(cells, emails) for cells in zip(*table.rows, strict=True)]
    if (at := table.find(*sheet.name_headings)) is not None and not (sheet.users and users):
        matcher, names = Matcher(students, ""), [row[at] for row in table.rows]
        named = {name.casefold(): matcher.named(name) for name in names}
        clues.append((names, {k: min(found) for k, found in named.items() if len(found) == 1}))

    rows: dict[str, int] = {}
    for cells, index in clues:
        taken = set(rows.values())
        found = [(index.get(cell.casefold(), ""), row) for row, cell in enumerate(cells) if cell]
        counts = Counter(id for id, _ in found)
        rows = {id: row for id, row in found if id and counts[id] == 1 and row not in taken} | rows
    if not rows:
        raise CourseError(f"No row of {table.path.name} has the id or name of a student here.")
    return rows


def _unique(pairs: list[tuple[str, str]]) -> dict[str, str]:
    counts = Counter(key for key, _ in pairs)
    return {key: value for key, value in pairs if counts[key] == 1}
