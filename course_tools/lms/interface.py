"""What every system's module provides, in terms that belong to no one system."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..course.roster import Student
from ..tables import Table


@dataclass(frozen=True)
class Label:
    """What a download's own naming says. `rest` is the part that the student chose.

    `user` is the system's lasting id for a person, and `participant` a number that holds for one
    assignment only. A larger `upload` is later. `student` is who to enrol if there is no roster.
    """

    rest: str
    student: Student | None = None
    name: str = ""
    user: str = ""
    participant: str = ""
    upload: int = 0
    late: bool = False

    @property
    def account(self) -> str:
        """Empty if no system named the file."""
        return self.user or self.participant


@dataclass(frozen=True)
class Sheet:
    """A grade sheet. `users` and `participants` hold each row's, as in a `Label`, if it has them.

    `headings` are the columns that may take marks, without what the system adds to a name.
    `maxima` are the cells that give a column's most points. A sheet that is for one assignment
    has its marks in `only_column`.
    """

    table: Table
    headings: Mapping[int, str]
    id_headings: Sequence[str]
    name_headings: Sequence[str] = ("full name", "student", "name", "student name")
    maxima: Mapping[int, Sequence[str]] = field(default_factory=dict)
    only_column: int | None = None
    users: Sequence[str] = ()
    participants: Sequence[str] = ()
    system: str = ""


class System(Protocol):
    """Each function returns None for what is not in this system's format."""

    @property
    def HEADINGS(self) -> Sequence[str]:
        """Column names that help to find the header of its tables."""

    def label(self, part: str, below: Sequence[str]) -> Label | None:
        """Read one file's or folder's name in a download. `below` is the rest of the path."""

    def roster(self, table: Table) -> dict[int, Student] | None:
        """The students, by row."""

    def sheet(self, table: Table) -> Sheet | None: ...
