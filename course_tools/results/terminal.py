"""Show a run of the grader."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from ..grading.run import Progress as OnProgress
from .grades import GradingReport
from .statuses import Status, StudentResult

_ROWS_SHOWN = 40


@contextmanager
def progress_bar(console: Console) -> Iterator[OnProgress]:
    columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _text(text: str, style: str = "") -> Text:
    """Without the control characters by which a name could redraw the screen."""
    return Text("".join(letter if letter.isprintable() else " " for letter in text), style)


def _kind(one: StudentResult) -> str:
    if one.status is not Status.NEEDS_ATTENTION:
        return one.status.value
    return "to look at" if one.problems else "to mark"


def show_report(console: Console, report: GradingReport) -> None:
    everyone = report.everyone
    # In a large class, only those who need the instructor.
    shown = everyone if len(everyone) <= _ROWS_SHOWN else [s for s in everyone if s.problems]
    if shown:
        table = Table(box=None, pad_edge=False)
        table.add_column("Student", overflow="fold", max_width=28)
        table.add_column("Score", justify="right", no_wrap=True)
        table.add_column("Status", no_wrap=True)
        table.add_column("Note", overflow="fold")
        for one in shown:
            score = "" if one.score is None else f"{one.score:g}/{report.assignment.max_score:g}"
            colour = {Status.GRADED: "green", Status.MISSING: "dim"}.get(one.status, "yellow")
            table.add_row(_text(one.student.id), score, _text(_kind(one), colour), _text(one.note))
        console.print(table, soft_wrap=False)
        console.print()
    if report.unplaced:
        console.print(f"Could not place {len(report.unplaced)} file(s):")
        for file in report.unplaced:
            console.print(_text(f"  {file.file} {file.reason}"))
        name = report.assignment.name
        console.print(f"Copy any that is a student's work to submitted/ID/{name}/, and run again.")
    counts = ", ".join(f"{n} {kind}" for kind, n in sorted(Counter(map(_kind, everyone)).items()))
    console.print(f"{report.assignment.name}: {counts or 'no students'}.")
