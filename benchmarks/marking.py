"""Time how long the marking page takes to open in Chromium, for 60 and for 600 students.

    python benchmarks/marking.py

One simulated submission of roc_pr is graded, and copied for each student with its own answer and
its own figure, so that the page can share nothing. It fails if time grows faster than the class.
"""

import base64
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from playwright.sync_api import Browser, sync_playwright

from course_tools.course.assignment import Assignment
from course_tools.course.create import create_course
from course_tools.course.folder import Course
from course_tools.course.gradebook import open_gradebook
from course_tools.course.roster import Student
from course_tools.exercises.notebooks import solved_text
from course_tools.exercises.source import find_exercises
from course_tools.results.grades import grade_class
from course_tools.results.marking.page import write_pages
from course_tools.sandbox.pool import KernelPool
from course_tools.sources import EXERCISES

NAME, FIRST, SIZES, REPEATS = "roc_pr", "simulated0", (60, 600), 5


def course_of_one(folder: Path) -> Course:
    course = create_course(folder, find_exercises(EXERCISES / NAME))
    assignment = Assignment(course, NAME)
    (master,) = assignment.notebooks
    for cell in master.content.cells:
        cell.source = solved_text(cell)
    (home := assignment.folder("submitted", FIRST)).mkdir(parents=True)
    nbformat.write(master.content, home / master.filename)
    with KernelPool([folder]) as pool:
        grade_class(course, NAME, pool)
    return course


def grow(course: Course, size: int) -> None:
    assignment = Assignment(course, NAME)
    with open_gradebook(course) as gradebook:
        scores = {key: mark.auto for key, mark in gradebook.entry(NAME, FIRST).marks.items()}
        for id in (f"simulated{n}" for n in range(len(gradebook.students()), size)):
            for step in ("submitted", "autograded"):
                shutil.copytree(assignment.folder(step, FIRST), assignment.folder(step, id))
            path = assignment.folder("autograded", id) / f"{NAME}.ipynb"
            notebook = json.loads(path.read_bytes())
            notebook["cells"][-1]["source"] += f" Signed, {id}."
            for output in (o for cell in notebook["cells"] for o in cell.get("outputs", [])):
                if picture := output.get("data", {}).get("image/png"):
                    # Bytes after a PNG's end change nothing that is drawn.
                    own = base64.b64decode(picture) + id.encode()
                    output["data"]["image/png"] = base64.b64encode(own).decode()
            path.write_text(json.dumps(notebook), encoding="utf-8")
            gradebook.enrol([Student(id)])
            gradebook.save(NAME, id, None, scores=scores, outdated=(), blank=())


def seconds_to_open(browser: Browser, path: Path, size: int) -> tuple[float, float]:
    """Until the first answer's figure is drawn; and then from a mark to the next one's."""
    drawn = "document.querySelector('#figures img').decode()"
    with browser.new_context() as context:
        page = context.new_page()
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.evaluate(drawn)
        opened = time.perf_counter()
        page.keyboard.type("a\n")
        page.evaluate(drawn)
        moved = time.perf_counter()
        assert page.inner_text("#place") == f"Answer 2 of {size}"
    return opened - started, moved - opened


def main() -> None:
    opening = []
    print(f"{'students':>8}{'MB':>8}{'write s':>10}{'open s':>10}{'next s':>10}")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        course = course_of_one(Path(scratch, "course"))
        program = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=program)
        for size in SIZES:
            grow(course, size)
            started = time.perf_counter()
            path = write_pages(course, NAME)[0][0].path
            writing = time.perf_counter() - started
            runs = [seconds_to_open(browser, path, size) for _ in range(REPEATS)]
            opened, moved = map(statistics.median, zip(*runs, strict=True))
            megabytes = path.stat().st_size / 1e6
            print(f"{size:>8}{megabytes:>8.1f}{writing:>10.1f}{opened:>10.2f}{moved:>10.2f}")
            opening.append(opened)
    growth, limit = opening[1] / opening[0], SIZES[1] / SIZES[0]
    print(f"{limit:g} times the students take {growth:.1f} times as long to open.")
    sys.exit("Missed: opening grows faster than the class." if growth > limit else 0)


if __name__ == "__main__":
    main()
