"""An exercise whose checks are in hidden.py: what students get, and how it is graded."""

import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest

from course_tools.course.create import create_course
from course_tools.course.folder import Course
from course_tools.course.handout import write_handout
from course_tools.errors import CourseError
from course_tools.exercises.new import start_exercise
from course_tools.exercises.private import public_checks
from course_tools.exercises.source import ExerciseSource, find_exercises
from course_tools.grading.findings import Cause
from course_tools.sources import EXERCISES
from exercises_lib.checking import Exercise, Task
from tests.course_tools.classroom import Work, exported, feedback, grade, hand_in, marks, nbgrader

NAME = "nnt"
MORE_TASKS = """
# %% nbgrader={"grade_id": "spared", "solution": true}
spared = None
### BEGIN SOLUTION
spared = 84
### END SOLUTION

# %% nbgrader={"grade_id": "check_spared", "grade": true, "points": 3}
check("spared", spared)

# %% nbgrader={"grade_id": "twice", "solution": true}
def twice(a, b):
    "Twice as many."
    ### BEGIN SOLUTION
    return 2 * number_needed(a, b)
    ### END SOLUTION

# %% nbgrader={"grade_id": "check_twice", "grade": true, "points": 1}
check("twice", twice)
"""
TWICE_TASK = """\
    checking.Task(
        name="twice",
        function="twice",
        reference=lambda a, b: 2 / (a - b),
        visible=lambda: [{"a": 0.5, "b": 0.25}],
        fresh=lambda rng: {"a": 1 + rng.random(), "b": rng.random()},
    ),
)
check"""
WRONG = "def number_needed(a, b):\n    return a - b"
FITTED = "def number_needed(a, b):\n    return 10 if a == 0.3 else 1 / 0.07"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """From `course new`, with its example of a value switched on."""
    folder = tmp_path_factory.mktemp("private") / NAME
    start_exercise(folder)
    head, example = (folder / "hidden.py").read_text("utf-8").split("    # checking.ValueTask(")
    example = re.sub("(?m)^    # ", "    ", example).replace(")\ncheck", TWICE_TASK)
    (folder / "hidden.py").write_text(f"{head}    checking.ValueTask({example}", "utf-8")
    with (folder / "notebook.py").open("a", encoding="utf-8") as notebook:
        notebook.write(MORE_TASKS)
    course = create_course(folder.with_name("course"), find_exercises(folder))
    for student, key, answer in [
        ("right", "spared", "spared = 84.0"),
        ("wrong-value", "spared", "spared = 420"),
        ("wrong-function", "nnt", WRONG),
        ("fitted", "nnt", FITTED),
    ]:
        hand_in(course, student, Work(course, name=NAME).put(key, answer), NAME)
    return course


def test_the_handout_lacks_the_references_and_still_teaches(course, tmp_path):
    with zipfile.ZipFile(write_handout(course, NAME)[0]) as handout:
        handout.extractall(tmp_path)
    own = [path for path in (tmp_path / NAME).iterdir() if path.is_file()]
    assert sorted(path.name for path in own) == ["README.txt", "checks.py", "nnt.ipynb"]
    checks = (tmp_path / NAME / "checks.py").read_text("utf-8")
    assert not re.search(r"\*\* -1|untreated - |u - t|uniform|4200|\b84|83\.9|420", checks)
    script = """if True:
        from checks import exercise
        print(exercise.judge("nnt", lambda a, b: 1 / (a - b)).message)
        print(exercise.judge("nnt", lambda a, b: a - b).mistakes[0].name)
        print(exercise.judge("spared", 1).message)"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / NAME, text=True)
    assert said.splitlines() == [
        "correct on 2 visible cases",
        "not_inverted",
        "the form is right (the value is checked at grading)",
    ]


def test_both_graders_use_the_private_references(course, pool, tmp_path):
    twin = Course(shutil.copytree(course.root, tmp_path / "twin"))
    results = grade(course, pool, NAME)
    assert {student: marks(result) for student, result in results.items()} == {
        "right": [2, None, 3, 1],
        "wrong-value": [2, None, 0, 1],
        "wrong-function": [0, None, 3, None],
        "fitted": [0, None, 3, None],
    }
    # The reference cannot stand in for the wrong function, so a person decides.
    assert results["fitted"].tasks[3].reason.cause is Cause.PRIVATE_REFERENCE
    assert "That is every stroke." in feedback(course, "wrong-value", NAME)
    for student in ("right", "wrong-function"):
        shutil.rmtree(twin.root / "submitted" / student)
    nbgrader(twin, "autograde", NAME)
    stock = {student: marks(result) for student, result in exported(twin).items()}
    assert stock == {"wrong-value": [2, None, 0, 1], "fitted": [0, None, 3, 1]}


@pytest.mark.parametrize("name", ["roc_pr", "fairness"])
def test_recorded_results_give_the_verdicts_that_the_references_do(name):
    private, made = ExerciseSource(EXERCISES / name).checks, {}
    exec(public_checks(private), made)
    for task in private.tasks.values():
        for function in (task.reference, task.mistakes[0].implementation):
            answer = task.as_answer(function)
            ours, theirs = (e.judge(task.name, answer) for e in (private, made["exercise"]))
            assert (theirs.passed, theirs.message) == (ours.passed, ours.message)


def exercise_with(value):
    case = {"value": value}
    return Exercise(Task(name="t", function="f", reference=len, visible=lambda: [case], fresh=None))


def test_tables_survive_and_what_cannot_be_written_down_is_refused():
    table, made = pd.DataFrame({"risk": [0.1, np.nan], "site": ["a", "b"]}, index=[3, 5]), {}
    exec(public_checks(exercise_with(table)), made)
    pd.testing.assert_frame_equal(made["exercise"].tasks["t"].visible()[0]["value"], table)
    with pytest.raises(CourseError, match="cannot hold a set"):
        public_checks(exercise_with({1}))
