"""Where each student stands. It is never stored, but worked out from the facts as they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum

from ..course.assignment import Assignment, Item
from ..course.gradebook import Entry, Gradebook, Mark, cell_key
from ..course.lateness import late_penalty
from ..course.roster import Student
from ..grading import marked
from ..grading.findings import Cause, Finding, Outcome, Reason, Result, unsure
from ..grading.intake.receipts import Intake
from . import freshness
from .wording import describe


class Status(str, Enum):
    GRADED = "graded"
    NEEDS_ATTENTION = "needs_attention"
    MISSING = "missing"


@dataclass(frozen=True)
class TaskResult:
    """One task's score. With none, there is a `reason`, or the task awaits its manual mark."""

    item: Item
    finding: Finding
    score: float | None
    reason: Reason | None
    by_hand: bool
    comments: list[str]


@dataclass
class StudentResult:
    """One student's standing in one assignment.

    `reasons` concern the whole submission. Stock nbgrader's marks come with no findings.
    """

    student: Student
    submitted: bool = False
    has_findings: bool = False
    late: bool = False
    penalty: float = 0
    tasks: list[TaskResult] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " ".join(filter(None, (self.student.first_name, self.student.last_name)))

    @property
    def status(self) -> Status:
        if self.reasons or any(task.score is None for task in self.tasks):
            return Status.NEEDS_ATTENTION
        return Status.GRADED if self.submitted else Status.MISSING

    @property
    def so_far(self) -> float:
        return round(max(0, sum(task.score or 0 for task in self.tasks) - self.penalty), 6)

    @property
    def score(self) -> float | None:
        return self.so_far if self.status is Status.GRADED else None

    @property
    def waiting(self) -> list[str]:
        """The tasks that only need marking."""
        return [task.item.id for task in self.tasks if task.score is None and not task.reason]

    @property
    def problems(self) -> list[str]:
        """What needs the instructor's judgement, in words, with each reason said once."""
        tasks: dict[str, list[str]] = {}
        for task in self.tasks:
            if task.reason:
                tasks.setdefault(describe(task.reason), []).append(task.item.id)
        checks = {task.item.id for task in self.tasks if task.item.automatic}
        return [*map(describe, self.reasons)] + [
            words if len(ids) > 1 and checks <= set(ids) else f"{', '.join(ids)}: {words}"
            for words, ids in tasks.items()
        ]

    @property
    def note(self) -> str:
        parts = self.problems
        if self.waiting:
            parts.append(f"Waiting for manual marks: {', '.join(self.waiting)}.")
        if self.status is Status.NEEDS_ATTENTION and self.so_far:
            parts.append(f"Points so far: {self.so_far:g}.")
        if self.late:
            parts.append(f"Late, with a penalty of {self.penalty:g}." if self.penalty else "Late.")
        return " ".join(" ".join([*parts, *self.notes]).split())


def class_results(assignment: Assignment, gradebook: Gradebook) -> list[StudentResult]:
    """Everyone's, by id. The gradebook's late penalties are brought into step."""
    assignment.require_same_points(gradebook)
    intake = Intake.load(assignment.course.root)
    receipts = intake.receipts.get(assignment.name, {})
    unplaced = intake.unplaced.get(assignment.name, [])
    entries, submitters = gradebook.entries(assignment.name), set(assignment.submitters())
    students = {id: Student(id) for id in submitters} | {s.id: s for s in gradebook.students()}
    everyone = []
    for id, student in sorted(students.items()):
        one = StudentResult(student, submitted=id in submitters or id in entries)
        if entry := entries.get(id):
            _fill(one, assignment, entry)
            if (penalties := _penalties(one, assignment, entry)) != entry.penalties:
                gradebook.set_penalties(assignment.name, id, penalties)
            one.late, one.penalty = entry.seconds_late > 0, sum(penalties.values())
        elif one.submitted:
            one.reasons = [Reason(Cause.NOT_GRADED)]
        else:
            theirs = [file for file in unplaced if id in file.candidates]
            one.reasons = [Reason(Cause.FILE, f"{file.file} {file.reason}") for file in theirs]
            if unplaced and not theirs:
                one.notes.append("Some files in the download could not be placed.")
        one.late |= id in receipts and receipts[id].late
        everyone.append(one)
    return everyone


def _fill(one: StudentResult, assignment: Assignment, entry: Entry) -> None:
    student = one.student.id
    result = Result.load(assignment.folder("autograded", student))
    notebooks = marked.graded_notebooks(assignment, student)
    record = marked.update_record(assignment, student, entry, result, notebooks)
    one.has_findings = result is not None
    one.notes = (
        [*result.notes] if result else ["Graded by nbgrader autograde, which repairs nothing."]
    )
    if cause := freshness.of_submission(assignment, student, result, notebooks):
        one.reasons.append(Reason(cause))
    same_checks = freshness.same_checks(assignment, student, result, notebooks)
    for item in assignment.items:
        mark, shown = entry.marks.get(item.id, Mark()), record.shown.get(item.id)
        finding = result.findings.get(item.id) if result else _from_mark(item, mark, shown)
        if finding is None or (item.automatic and not same_checks and not one.reasons):
            finding = unsure(Cause.CHECKS_CHANGED)
        score, reason = finding.score(item.points), finding.reason
        if mark.manual is not None:
            reason = _against_mark(item, mark.manual, record.marks[item.id][1], shown)
            score = None if reason else mark.manual
        if score is not None:
            score += mark.extra or 0
        comments = [*_comments(assignment, item, entry)]
        one.tasks.append(
            TaskResult(item, finding, score, reason, mark.manual is not None, comments)
        )


def _comments(assignment: Assignment, item: Item, entry: Entry) -> Iterator[str]:
    for cell in dict.fromkeys((*item.answers, item.cell)):
        if comment := entry.comments.get(cell_key(assignment.name, item.notebook, cell)):
            yield comment


def _from_mark(item: Item, mark: Mark, shown: marked.AnswerShown | None) -> Finding | None:
    """For work that stock nbgrader graded."""
    if shown is None:
        return None
    if mark.auto is None or not item.automatic:
        return Finding(Outcome.BY_HAND if mark.auto is None else Outcome.BLANK)
    if mark.auto >= shown.points:
        return Finding(Outcome.PASSED)
    return Finding(Outcome.FAILED, part=mark.auto / shown.points)


def _against_mark(
    item: Item, score: float, given_for: marked.AnswerShown | None, shown: marked.AnswerShown | None
) -> Reason | None:
    if given_for is None or shown is None or given_for.answer != shown.answer:
        return Reason(Cause.ANSWER_CHANGED)
    if shown.points != item.points:
        return Reason(Cause.CHECKS_CHANGED)
    if given_for.points != item.points:
        return Reason(Cause.POINTS_CHANGED, f"{given_for.points:g}")
    if not 0 <= score <= item.points:
        return Reason(Cause.MARK_OUT_OF_RANGE, f"{item.points:g}")
    return None


def _penalties(one: StudentResult, assignment: Assignment, entry: Entry) -> dict[str, float]:
    """nbgrader's policy works on one notebook at a time."""
    penalties = {}
    for master in assignment.notebooks if entry.seconds_late else ():
        score = sum(task.score or 0 for task in one.tasks if task.item.notebook == master.name)
        if penalty := late_penalty(assignment.directory, one.student.id, score, entry.seconds_late):
            penalties[master.name] = penalty
    return penalties
