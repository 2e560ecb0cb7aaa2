"""One page for each student, from their marks, the findings and their own answers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import unquote

from nbformat import NotebookNode

from .. import storage
from ..course.assignment import Assignment
from ..exercises.notebooks import grade_id
from ..grading.findings import Finding, Outcome
from ..grading.marked import graded_notebooks
from ..grading.submission import exchange_files
from . import pages
from .statuses import StudentResult, TaskResult

_PICTURE = re.compile(r"!\[([^\]\n]*)\]\(((?:attachment:|data:image/)[^)\n]*)\)")
_PICTURE_DATA = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=\s]+")


@dataclass(frozen=True)
class _Section:
    """`answer` is a run of texts, each followed by a picture's description and address, if any."""

    task: TaskResult
    tone: str
    verdict: str
    detail: str
    reading: str
    answer: list[tuple[str, str, str]]


def write_feedback(assignment: Assignment, everyone: Iterable[StudentResult]) -> None:
    for one in everyone:
        if one.has_findings:
            student = one.student.id
            notebooks = graded_notebooks(assignment, student)
            sections = [_section(assignment, task, notebooks) for task in one.tasks]
            page = pages.render("feedback.html", assignment=assignment, s=one, sections=sections)
            # nbgrader's exchange returns a page only if it is named after a notebook.
            files = {f"{master.name}.html": page for master in assignment.notebooks}
            exchange = exchange_files(assignment.folder("submitted", student))
            storage.write_files(assignment.folder("feedback", student), files | exchange)


def _section(
    assignment: Assignment, task: TaskResult, notebooks: dict[str, NotebookNode]
) -> _Section:
    item, blank = task.item, task.finding.outcome is Outcome.BLANK
    if task.score is None:
        tone, verdict = "open", "To be marked"
    elif task.score >= item.points:
        tone, verdict = "right", "Full marks"
    elif task.score > 0:
        tone, verdict = "part", "Part marks"
    else:
        tone, verdict = "wrong", "Not answered" if blank else "Not right yet"
    reading = assignment.section(item) if tone in ("wrong", "part") else ""
    cells = notebooks[item.notebook].cells if item.notebook in notebooks and not blank else []
    answer = [part for cell in cells if grade_id(cell) in item.answers for part in _parts(cell)]
    return _Section(task, tone, verdict, _failing_case(task.finding), reading, answer)


def _parts(cell: NotebookNode) -> list[tuple[str, str, str]]:
    pieces = _PICTURE.split(cell.source) if cell.cell_type == "markdown" else [cell.source]
    parts = []
    for text, alt, address in zip(*[iter([*pieces, "", ""])] * 3, strict=True):
        bundle = cell.get("attachments", {}).get(unquote(address.removeprefix("attachment:")), {})
        addresses = [address, *(f"data:{kind};base64,{''.join(bundle[kind])}" for kind in bundle)]
        shown = next(filter(_PICTURE_DATA.fullmatch, addresses), "")
        text += "[A picture that cannot be shown here.]" if address and not shown else ""
        parts.append((text.strip("\n"), alt, shown))
    return [part for part in parts if part[0].strip() or part[2]]


def _failing_case(finding: Finding) -> str:
    """The check's message without its explanations, which the page sets apart."""
    explanations = [mistake.explanation for mistake in finding.mistakes]
    kept: list[str] = []
    for line in finding.message.splitlines():
        if line.removeprefix("- ") not in explanations:
            kept.append(line)
        elif line.startswith("- ") and kept and kept[-1].endswith(":"):
            kept.pop()
    return "\n".join(kept)
