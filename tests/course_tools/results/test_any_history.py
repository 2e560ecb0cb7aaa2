"""After any history, a `graded` score is that of a fresh course given the same facts."""

from functools import cache

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from course_tools.exercises.new import start_exercise
from tests.course_tools.classroom import (
    Work,
    configure,
    edit_exercise,
    exported,
    grade,
    hand_in,
    mark,
    nbgraders_gradebook,
)

NAME = "nnt"
CODE = ["1 / (a - b)", "a - b", "round(1 / (a - b), 3)"]
# The file to edit, and how each setting is written in it.
SETTINGS = {
    "check_points": ("notebook.py", '"check_nnt", "grade": true, "points": {}', [2, 5]),
    "advice_points": ("notebook.py", '"solution": true, "points": {}', [1, 3]),
    "tolerance": ("hidden.py", 'name="nnt",{}', ["", " tolerance=0.01,"]),
}
FIRST = {name: values[0] for name, (_, _, values) in SETTINGS.items()}


def change(course, name, old, new):
    filename, text, _ = SETTINGS[name]
    edit_exercise(course, filename, text.format(old), text.format(new), NAME)


def submit(course, code, advice):
    work = Work(course, name=NAME).put("advice", advice)
    work.put("nnt", f"def number_needed(a, b):\n    return {code}")
    hand_in(course, "a", {"nnt.ipynb": work, "timestamp.txt": b"2030-01-02 00:00:00 UTC"}, NAME)


def set_deadline(course, day, extension):
    with nbgraders_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(NAME, duedate=f"2030-01-0{day} 00:00:00 UTC")
        gradebook.grant_extension(NAME, "a", days=extension)


def test_a_graded_score_is_that_of_a_fresh_course(new_course, pool, tmp_path):
    start_exercise(tmp_path / NAME)
    compared = set()

    def empty_course():
        course = new_course(tmp_path / NAME)
        configure(course, "c.LateSubmissionPlugin.penalty_method = 'zero'")
        return course

    @cache
    def fresh_score(versions, work, score, deadline):
        course = empty_course()
        for name, value in versions:
            if value != FIRST[name]:
                change(course, name, FIRST[name], value)
        submit(course, *work)
        grade(course, pool, NAME)
        set_deadline(course, *deadline)
        if score is not None:
            mark(course, "a", "advice", score, name=NAME)
        return exported(course)["a"].score

    class History(RuleBasedStateMachine):
        @initialize()
        def start(self):
            self.course, self.versions, self.deadline = empty_course(), dict(FIRST), (3, 0)
            self.resubmit(CODE[0], "One answer.", then_grade=True)
            self.mark(1)

        @rule(
            code=st.sampled_from(CODE),
            advice=st.sampled_from(["One answer.", "Another."]),
            then_grade=st.booleans(),
        )
        def resubmit(self, code, advice, then_grade):
            self.work = code, advice
            submit(self.course, code, advice)
            if then_grade:
                self.grade()

        @rule()
        def grade(self):
            grade(self.course, pool, NAME)
            self.in_formgrader = self.work[1], self.versions["advice_points"]

        @rule(score=st.sampled_from([0.5, 1]))
        def mark(self, score):
            mark(self.course, "a", "advice", score, name=NAME)
            self.marked = {self.in_formgrader: score}

        @rule(name=st.sampled_from(sorted(SETTINGS)))
        def update(self, name):
            (other,) = set(SETTINGS[name][2]) - {self.versions[name]}
            change(self.course, name, self.versions[name], other)
            self.versions[name] = other

        @rule(deadline=st.sampled_from([(3, 0), (1, 0), (1, 2)]))
        def set_deadline(self, deadline):
            self.deadline = deadline
            set_deadline(self.course, *deadline)

        @invariant()
        def export(self):
            if (score := exported(self.course)["a"].score) is not None:
                given = self.marked.get((self.work[1], self.versions["advice_points"]))
                facts = (*self.versions.items(),), self.work, given, self.deadline
                assert score == fresh_score(*facts)
                compared.add(score)

    run_state_machine_as_test(History, settings=settings(max_examples=8, stateful_step_count=10))
    assert len(compared) >= 4
