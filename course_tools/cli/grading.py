"""Commands that take a class from handout to grade sheet."""

import os
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CourseError
from .app import Command, app, console

Name = Annotated[str, typer.Argument(help="The assignment, such as roc_pr.")]


@app.command(cls=Command)
def demo(out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("_demo")) -> None:
    """Render the book, grade a small simulated class, and say what to open."""
    from ..demo.tour import run_demo

    run_demo(out, console)


@app.command(cls=Command)
def handout(name: Name) -> None:
    """Make the one zip to post for an assignment."""
    from ..course.folder import Course
    from ..course.handout import write_handout

    path, remarks = write_handout(Course.find(), name)
    console.print(f"Post {path}", *remarks, sep="\n")


@app.command(cls=Command)
def grade(
    name: Name,
    download: Annotated[
        Path | None,
        typer.Option("--from", help="An LMS's download, or a folder of notebooks."),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Notebooks run at once. Default: one a core, up to 8.")
    ] = None,
) -> None:
    """Grade what is new or changed, and write each student's feedback."""
    from ..course.locate import course_root
    from ..sandbox.pool import KernelPool

    # First, so that the kernels' libraries load while nbgrader does.
    with KernelPool([course_root(Path.cwd()), *filter(None, [download])]) as pool:
        from ..course.folder import Course
        from ..results import terminal
        from ..results.grades import grade_class

        course = Course.find()
        if warning := pool.protection.warning():
            console.print(warning, style="yellow")
        with terminal.progress_bar(console) as progress:
            report = grade_class(
                course, name, pool, download=download, jobs=jobs or _cores(), progress=progress
            )
    terminal.show_report(console, report)
    console.print(
        f"Checked {len(report.graded)} new or changed submission(s). Feedback is in feedback/. "
        "Mark by hand in nbgrader's formgrader, then run `course export`."
    )


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)


@app.command(cls=Command)
def export(
    sheet: Annotated[
        Path | None, typer.Option(help="An LMS's grade sheet, to fill in a copy of.")
    ] = None,
    assignment: Annotated[str | None, typer.Option(help="Only this assignment.")] = None,
    column: Annotated[
        str | None, typer.Option(help="The sheet's column, if not named after the assignment.")
    ] = None,
) -> None:
    """Write grades.csv, or fill in an LMS's sheet. Also brings feedback up to date."""
    from ..course.folder import Course
    from ..results.grades import collect, write_grades
    from ..results.sheets import fill_sheet
    from ..results.statuses import Status

    if column and not sheet:
        raise CourseError("--column names a column of a sheet. Give the sheet with --sheet FILE.")
    course = Course.find()
    grades = collect(course, assignment)
    if sheet:
        filled = fill_sheet(course, grades, sheet, column)
        console.print(f"Wrote {filled.count} score(s) to {filled.path}", *filled.remarks, sep="\n")
        return
    console.print(f"Wrote {write_grades(course, grades)}")
    statuses = [one.status for everyone in grades.values() for one in everyone]
    if unsettled := statuses.count(Status.NEEDS_ATTENTION):
        console.print(f"{unsettled} score(s) are blank and need attention. The notes say why.")


@app.command(cls=Command)
def insights(name: Name) -> None:
    """Write one page on what the class got wrong."""
    from ..course.folder import Course
    from ..results.insights import write_insights

    console.print(f"Open {write_insights(Course.find(), name)}")
