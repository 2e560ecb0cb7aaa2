"""Evaluate a file of predictions, and save the result."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from exercises_lib import Evaluation, evaluate

from .. import storage
from ..errors import CourseError
from ..tables import Table, read_table
from . import columns


@dataclass(frozen=True)
class Request:
    """What the user asked for, as typed."""

    file: Path
    outcome: str
    risks: Sequence[str]
    threshold: str
    group: str | None = None
    event: str | None = None
    percent: bool = False
    sheet: str | None = None


def write_report(request: Request, out: Path) -> Evaluation:
    if out.suffix.lower() not in (".html", ".json"):
        raise CourseError(f"--out is {out.name!r}. Give a name that ends in .html or .json.")
    if out.exists() and request.file.exists() and out.samefile(request.file):
        raise CourseError(f"--out would overwrite {request.file.name}. Choose another name.")
    evaluation = evaluate_file(request)
    if out.suffix.lower() == ".json":
        content = json.dumps(evaluation.to_dict(), indent=2, allow_nan=False) + "\n"
    else:
        content = evaluation.to_html()
    storage.write(out, content)
    return evaluation


def evaluate_file(request: Request) -> Evaluation:
    threshold = _threshold(request)
    table = _table(request)
    outcome = columns.read_outcomes(table, request.outcome, request.event)
    in_percent = _columns_in_percent(table, request)
    risks = {name: columns.read_risks(table, name, name in in_percent) for name in request.risks}
    absent = {name: np.isnan(own) for name, own in {request.outcome: outcome, **risks}.items()}
    missing = {name: int(rows.sum()) for name, rows in absent.items() if rows.any()}
    kept = ~np.any(list(absent.values()), axis=0)
    left_out = int((~kept).sum())
    causes = ", ".join(f"“{name}” is missing in {number:,}" for name, number in missing.items())
    if not kept.any():
        raise CourseError(f"No row of {table.path.name} has an outcome and every risk: {causes}.")
    warnings = []
    if left_out:
        warnings.append(
            f"Left out for missing values: {left_out:,} of {_counted(len(kept), 'row')} "
            f"({_percent(left_out / len(kept))}); {causes}. If those patients differ from the "
            "rest, the results are biased."
        )
    groups = None
    if request.group is not None:
        groups = columns.read_groups(table, request.group)[kept].remove_unused_categories()
        if len(groups.categories) > Evaluation.MAX_GROUPS:
            raise CourseError(
                f"The group column {request.group!r} has {len(groups.categories):,} different "
                f"values, and the limit is {Evaluation.MAX_GROUPS}. "
                "Make a column of a few bands instead."
            )
        if ungrouped := int((groups == columns.NO_GROUP).sum()):
            missing[request.group] = ungrouped
            warnings.append(
                f"“{request.group}” is missing for {_counted(ungrouped, 'patient')}. They are "
                f"kept, as the group {columns.NO_GROUP}."
            )
    description = _description(table, request, in_percent, left_out)
    del table  # Its cells take more memory than the whole evaluation.
    evaluation = evaluate(
        outcome[kept],
        {name: values[kept] for name, values in risks.items()},
        threshold=threshold,
        groups=groups,
    )
    return evaluation.with_source(
        description, rows_left_out=left_out, missing=missing, warnings=warnings
    )


def _threshold(request: Request) -> float:
    value, has_sign = columns.parse_number(request.threshold.strip()) or (0, False)
    share = float(value / 100 if has_sign or (request.percent and value >= 1) else value)
    if not 0 < share < 1:
        example = f"{value}% or {value / 100}" if 1 <= value < 100 else "20% or 0.2"
        raise CourseError(
            f"--threshold is {request.threshold!r}. Give a risk above 0 and below 1, "
            f"written as {example}."
        )
    return share


def _table(request: Request) -> Table:
    if len(request.risks) > Evaluation.MAX_MODELS:
        raise CourseError(
            f"A report compares up to {Evaluation.MAX_MODELS} models. Give --risk less often."
        )
    names = [request.outcome, *request.risks, *([] if request.group is None else [request.group])]
    table = read_table(request.file, expect=names, sheet=request.sheet)
    positions = [table.index(name) for name in names]
    for name, position in zip(names, positions, strict=True):
        if positions.count(position) > 1:
            raise CourseError(f"The column {name!r} is given twice. Each option needs its own.")
    if len(table.matching_sheets) > 1:
        raise CourseError(
            f"{table.path.name} has these columns on more than one sheet: "
            f"{', '.join(map(repr, table.matching_sheets))}. Choose one with --sheet."
        )
    if not table.rows:
        raise CourseError(f"{table.path.name} has no rows beneath its header.")
    return table


def _columns_in_percent(table: Table, request: Request) -> Sequence[str]:
    """Beside a column that runs past 1, one that never does is in proportions already."""
    if not request.percent:
        return []
    return [name for name in request.risks if columns.has_bare_percentages(table, name)] or (
        request.risks
    )


def _description(table: Table, request: Request, in_percent: Sequence[str], left_out: int) -> str:
    sheet = "".join(f" (sheet “{name}”)" for name in table.matching_sheets)
    risks = ", ".join(
        f"“{name}”{' (read as percentages)' if name in in_percent else ''}"
        for name in request.risks
    )
    event = "1, yes or true" if request.event is None else f"“{request.event}”"
    return (
        f"{table.path.name}{sheet} has {_counted(len(table.rows), 'row')}, with "
        f"{f'{left_out:,}' if left_out else 'none'} left out for missing values. The event is "
        f"{event} in the column “{request.outcome}”. Risks are from {risks}."
        + (f" Groups are from “{request.group}”." if request.group else "")
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _percent(share: float) -> str:
    """With enough decimal places that a few rows never read as none, nor most of them as all."""
    places = next((n for n in range(1, 6) if 0 < round(100 * share, n) < 100), 6)
    return f"{100 * share:.{places}f}%"
