"""The command for a reader's own model. It works on the base install."""

from pathlib import Path
from typing import Annotated

import typer

from .app import Command, app, console


@app.command(cls=Command)
def report(
    file: Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx file with a row per patient.")],
    outcome: Annotated[
        str, typer.Option(metavar="COL", help="The column of outcomes: 1/0, yes/no or TRUE/FALSE.")
    ],
    risk: Annotated[
        list[str],
        typer.Option(metavar="COL", help="The column of risks. Repeat it to compare models."),
    ],
    threshold: Annotated[
        str, typer.Option(metavar="T", help="Flag patients at this risk or above: 0.2 or 20%.")
    ],
    group: Annotated[str | None, typer.Option(metavar="COL", help="A column of subgroups.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="The .html or .json file to write.", show_default="NAME-report.html"),
    ] = None,
    event: Annotated[
        str | None,
        typer.Option(metavar="VALUE", help="The outcome that is the event, such as 2 or dead."),
    ] = None,
    percent: Annotated[
        bool, typer.Option("--percent", help="Risks are percentages with no % sign.")
    ] = False,
    sheet: Annotated[
        str | None, typer.Option(metavar="NAME", help="The sheet to read, in a workbook.")
    ] = None,
) -> None:
    """Evaluate your own model's predictions, as one printable page or as JSON."""
    from ..report.build import Request, write_report

    out = out or Path(f"{file.stem}-report.html")
    request = Request(file, outcome, risk, threshold, group, event, percent, sheet)
    console.print(f"{write_report(request, out)!r}\nWrote {out}")
