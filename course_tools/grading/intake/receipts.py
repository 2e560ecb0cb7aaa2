"""What downloads said, which nbgrader has no place for. Stored as intake.json."""

from dataclasses import dataclass, field
from pathlib import Path

from ... import storage

FILENAME = "intake.json"


@dataclass
class Receipt:
    """`digest` is of the file put in `submitted/`: the remarks lapse if that file is replaced."""

    file: str
    digest: str
    late: bool = False
    participant: str = ""
    upload: int = 0
    problem: str = ""
    doubt: str = ""
    notes: list[str] = field(default_factory=list)


@dataclass
class Unplaced:
    file: str
    reason: str
    candidates: list[str] = field(default_factory=list)


@dataclass
class Intake:
    """`enrolled` are the students who came from file names, not from a roster."""

    enrolled: list[str] = field(default_factory=list)
    receipts: dict[str, dict[str, Receipt]] = field(default_factory=dict)
    unplaced: dict[str, list[Unplaced]] = field(default_factory=dict)

    def participants(self, assignment: str) -> dict[str, str]:
        """The student who had each participant's number in this assignment's downloads."""
        receipts = self.receipts.get(assignment, {})
        return {each.participant: student for student, each in receipts.items() if each.participant}

    def save(self, course_root: Path) -> None:
        storage.save(course_root / FILENAME, self)

    @classmethod
    def load(cls, course_root: Path) -> "Intake":
        return storage.load(cls, course_root / FILENAME, "Delete it, and grade again.") or cls()
