"""A class that does not exist, with the mistakes and accidents of one that does."""

import copy
import csv
import json
import zipfile
from pathlib import Path

from nbformat import NotebookNode

from ..course.assignment import Assignment
from ..course.folder import Course
from ..course.gradebook import open_gradebook
from ..course.roster import Student
from ..exercises.notebooks import grade_id, is_answer, solved_text
from ..lms import canvas

EXERCISE = "predictive_values"
SIZE = 12

# Each is the cell, some right code in it, and the wrong code that takes its place.
_NO_PREVALENCE = ("ppv", "return ", "return sensitivity / (sensitivity + 1 - specificity)  # ")
_NO_COMPLEMENT = ("npv", "(1 - sensitivity)", "sensitivity")
_SWAPPED = ("plot", "ppv(sensitivity, specificity,", "ppv(specificity, sensitivity,")
_MISTAKES = {
    2: [_NO_PREVALENCE],
    5: [_NO_COMPLEMENT],
    7: [_NO_PREVALENCE, _NO_COMPLEMENT, _SWAPPED],
    9: [_NO_PREVALENCE],
}
_WEAK_ADVICE = "The PPV rises with prevalence. I would tell them that they very likely have HIV."
_COMMENT = "The pattern is right. Now look again at the PPV in the general population."
_NOT_YET_MARKED, _CUT_SHORT, _ABSENT = 10, 11, 12


def student_id(number: int) -> str:
    return f"sim{number:02}"


def write_sheet(path: Path, points: float) -> None:
    """In the form of a Canvas gradebook, which serves as the roster too."""
    numbers = range(1, SIZE + 1)
    students = [
        Student(student_id(n), "Simulated", f"Student {n}", None, str(100 + n)) for n in numbers
    ]
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(canvas.example_gradebook(EXERCISE, points, students))


def write_download(course: Course, path: Path) -> None:
    """In the form of Canvas's "Download submissions"."""
    assignment = Assignment(course, EXERCISE)
    (master,) = assignment.notebooks
    released = (assignment.folder("release") / master.filename).read_bytes()
    with zipfile.ZipFile(path, "w") as download:
        for n in range(1, _ABSENT):
            notebook = json.loads(released)
            _answer(notebook["cells"], master.content, n)
            _have_accident(notebook["cells"], n)
            text = json.dumps(notebook)
            own = f"{EXERCISE}{' (1)' if n == 8 else ''}.ipynb"
            name = canvas.example_file(
                f"Student {n} Simulated", 100 + n, 9000 + n, own, late=n == 5
            )
            download.writestr(name, text[: len(text) // 2] if n == _CUT_SHORT else text)


def _find(cells: list[dict], key: str) -> dict:
    return next(c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") == key)


def _answer(cells: list[dict], source: NotebookNode, number: int) -> None:
    for cell in filter(is_answer, source.cells):
        _find(cells, grade_id(cell))["source"] = solved_text(cell)
    for key, right, wrong in _MISTAKES.get(number, []):
        cell = _find(cells, key)
        cell["source"] = cell["source"].replace(right, wrong)
    if number in _MISTAKES:
        _find(cells, "advice")["source"] = _WEAK_ADVICE


def _have_accident(cells: list[dict], number: int) -> None:
    answer = _find(cells, "ppv")
    if number == 3:
        cells.insert(cells.index(answer), copy.deepcopy(answer))
    elif number == 4:
        cells.remove(_find(cells, "check_npv"))
    elif number == 6:
        answer["source"] += "\n\nimport os\nos._exit(1)"


def mark_by_hand(course: Course) -> None:
    """What an instructor would do in the formgrader. One answer is left to try that on."""
    with open_gradebook(course) as gradebook:
        for n in range(1, _NOT_YET_MARKED):
            mark = (1, _COMMENT) if n in _MISTAKES else (2, "")
            gradebook.mark(EXERCISE, student_id(n), "advice", *mark)
