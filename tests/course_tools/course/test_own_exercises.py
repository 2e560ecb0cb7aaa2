"""An instructor writes an exercise, corrects it mid-course, and uses nbgrader's exchange."""

import csv
import shutil

import nbformat
import pytest

from course_tools.course.folder import Course
from tests.course_tools.classroom import nbgraders_gradebook

pytestmark = pytest.mark.xdist_group("own exercises")

ANSWER = "def number_needed(a, b):\n    return 1 / (a - b)"
EXTRA_TASK = """
# %% [markdown]
# ## Task 3: a doubt (2 points, marked by hand)

# %% [markdown] nbgrader={"grade_id": "doubt", "grade": true, "solution": true, "points": 2}
# Anything sensible.
"""


def answer(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        key = cell.metadata.get("nbgrader", {}).get("grade_id")
        cell.source = {"nnt": ANSWER, "advice": "A simulated answer."}.get(key, cell.source)
    nbformat.write(notebook, path)


@pytest.fixture(scope="module")
def fresh(tmp_path_factory, run):
    home = tmp_path_factory.mktemp("own")
    run(home, "course", "new", "private/nnt")
    run(home, "course", "init", "class", "--exercises", "private")
    return home


@pytest.fixture(scope="module")
def marked_once(fresh, run, tmp_path_factory):
    home = shutil.copytree(fresh, tmp_path_factory.mktemp("marked") / "home")
    course = Course(home / "class")
    answer(shutil.copytree(course.root / "release", course.root / "submitted/s1") / "nnt/nnt.ipynb")
    run(course.root, "course", "grade", "nnt")
    with nbgraders_gradebook(course) as gradebook:
        grade = gradebook.find_grade("advice", "nnt", "nnt", "s1")
        grade.manual_score, grade.needs_manual_grade = 0.5, False
        gradebook.find_comment("advice", "nnt", "nnt", "s1").manual_comment = "Say over what time."
        gradebook.db.commit()
    return home


@pytest.fixture
def home(marked_once, tmp_path):
    return shutil.copytree(marked_once, tmp_path / "home")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def update(run, home, **options):
    return run(home / "class", "course", "update", "--exercises", "../private", **options)


@pytest.mark.slow
def test_a_correction_and_a_new_exercise_keep_the_manual_marks(home, run):
    notebook = home / "private/nnt/notebook.py"
    edit(
        notebook, '"check_nnt", "grade": true, "points": 2', '"formula", "grade": true, "points": 4'
    )
    notebook.write_text(notebook.read_text() + EXTRA_TASK)
    run(home, "course", "new", "private/second")
    update(run, home)
    root = home / "class"
    run(root, "course", "grade", "nnt")
    with nbgraders_gradebook(Course(root)) as gradebook:
        grades = gradebook.find_submission_notebook("nnt", "nnt", "s1").grades
        assert {g.name: g.score for g in grades} == {"formula": 4, "advice": 0.5, "doubt": 0}
    assert "Say over what time." in (root / "feedback/s1/nnt/nnt.html").read_text("utf-8")
    assert (root / "release/second/second.ipynb").exists()
    assert "check_nnt" in (root / "superseded/nnt-1/exercise/notebook.py").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"grade_id": "advice"', '"grade_id": "words"', "'advice' has manual marks"),
        ('true, "points": 1}', 'true, "points": 0.25}', "manual mark above 0.25"),
        ("return 1 / (untreated - treated)", "return 1 / untreated", "solution fails task 'nnt'"),
    ],
)
def test_an_update_that_would_lose_marks_or_does_not_work_changes_nothing(
    home, run, old, new, message
):
    def contents():
        files = (home / "class").rglob("*")
        return {path: path.read_bytes() for path in files if path.is_file() and path.name[0] != "."}

    before = contents()
    edit(home / "private/nnt/notebook.py", old, new)
    assert message in update(run, home, fails=True)
    assert contents() == before


def test_an_unfinished_exercise_in_the_course_does_not_stop_an_export(home, run):
    run(home / "class", "course", "new", "exercises/draft")
    run(home / "class", "course", "export")
    with (home / "class/grades.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1:] == [["s1", "nnt", "2.5", "3.0", "graded", ""]]


def test_new_never_overwrites(fresh, run):
    assert "already exists" in run(fresh, "course", "new", "private/nnt", fails=True)
    assert "cannot name an exercise" in run(fresh, "course", "new", "my exercise", fails=True)


@pytest.mark.linux
@pytest.mark.slow
def test_release_fetch_submit_and_collect_on_a_local_exchange(fresh, run, tmp_path):
    root, exchange, desk = (
        shutil.copytree(fresh / "class", tmp_path / "class"),
        tmp_path / "x",
        tmp_path / "desk",
    )
    exchange.mkdir()
    exchange.chmod(0o777)
    desk.mkdir()
    shared = (
        f"c.Exchange.root = {str(exchange)!r}\nc.Exchange.cache = {str(tmp_path / 'cache')!r}\n"
    )
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(shared)
    (desk / "nbgrader_config.py").write_text(f"{shared}c.CourseDirectory.course_id = 'class'\n")

    run(root, "nbgrader", "release_assignment", "nnt")
    run(desk, "nbgrader", "fetch_assignment", "nnt")
    assert sorted(path.name for path in (desk / "nnt").iterdir()) == ["checks.py", "nnt.ipynb"]
    answer(desk / "nnt/nnt.ipynb")
    run(desk, "nbgrader", "submit", "nnt")
    run(root, "nbgrader", "collect", "nnt")
    run(root, "course", "grade", "nnt")
    run(root, "course", "export")
    with (root / "grades.csv").open(encoding="utf-8-sig") as file:
        (row,) = csv.DictReader(file)
    assert "Points so far: 2." in row["note"]
    run(root, "nbgrader", "release_feedback", "nnt")
    run(desk, "nbgrader", "fetch_feedback", "nnt")
    (page,) = desk.glob("nnt/feedback/*/nnt.html")
    assert "Full marks" in page.read_text("utf-8")
