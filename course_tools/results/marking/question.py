"""What a marker needs of one task: its prompt, its rubric and the model answer."""

import math
import re
from dataclasses import dataclass

from ...course.assignment import Assignment, Item
from ...exercises.cells import grade_id
from ...exercises.notebooks import solved_text

_RUBRIC_LINE = re.compile(r"^[-*] +(\d+(?:\.\d+)?) points?: *(.+(?:\n +\S.*)*)\n?", re.MULTILINE)
_TRIMMINGS = re.compile(r"^#+ .*$|^\W*Rubric\W*$", re.MULTILINE)
_MOST_LINES = 9  # One for each number key.


@dataclass(frozen=True)
class RubricLine:
    points: float
    text: str


@dataclass(frozen=True)
class Question:
    item: Item
    prompt: str
    rubric: list[RubricLine]
    model_answer: str


def question(assignment: Assignment, item: Item) -> Question:
    """A rubric that does not add up to the points stays in the prompt, and one line stands in."""
    text = prompt(assignment, item)
    rubric = [
        RubricLine(float(n), " ".join(line.split())) for n, line in _RUBRIC_LINE.findall(text)
    ]
    adds_up = math.isclose(sum(line.points for line in rubric), item.points)
    if adds_up and 0 < len(rubric) <= _MOST_LINES:
        text = _RUBRIC_LINE.sub("", text)
    else:
        rubric = [RubricLine(item.points, "The answer is right.")]
    return Question(item, _TRIMMINGS.sub("", text).strip(), rubric, model_answer(assignment, item))


def prompt(assignment: Assignment, item: Item) -> str:
    """The last prose above the answer. One of nbgrader's task cells is its own prompt."""
    text = ""
    for cell in assignment.source_cells(item):
        if grade_id(cell) in item.answers:
            break
        if cell.cell_type == "markdown":
            text = cell.source
        if grade_id(cell) == item.cell:
            break
    return text


def model_answer(assignment: Assignment, item: Item) -> str:
    """As Markdown."""
    cells = [cell for cell in assignment.source_cells(item) if grade_id(cell) in item.answers]
    return "\n\n".join(
        f"~~~~\n{solved_text(cell)}\n~~~~" if cell.cell_type == "code" else solved_text(cell)
        for cell in cells
    )
