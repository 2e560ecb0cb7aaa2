"""From columns of text to outcomes, risks and groups. Nothing ambiguous is guessed."""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import CourseError
from ..tables import Table

NO_GROUP = "(missing)"

# How R, pandas, Excel, SPSS, Stata, SAS, databases and people write "no value".
_MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "#n/a", "#null!", "null", "\\n", ".", "missing"}
_MISSING_NUMBER = _MISSING | {"none", "-", "--", "–", "—", "?"}
_YES, _NO = {"1", "yes", "y", "true", "t"}, {"0", "no", "n", "false", "f"}
_PLAIN_SIGNS = str.maketrans("−．，％", "-.,%")
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,3})?)\s*(%?)")


def parse_number(text: str) -> tuple[Decimal, bool] | None:
    """The number exactly as written, with either decimal mark, and whether % follows it."""
    match = _NUMBER.fullmatch(text if text.isascii() else text.translate(_PLAIN_SIGNS))
    return (Decimal(match[1].replace(",", ".")), bool(match[2])) if match else None


def read_outcomes(table: Table, name: str, event: str | None) -> NDArray[np.float64]:
    """1 for the event, 0 for none, and NaN where it is missing."""
    cells = table.column(name)
    counts = Counter(cells)
    # "None" may well be an outcome, as in "complication: none".
    absent = _MISSING_NUMBER - {"none"}
    codes = {cell: _code(cell) for cell in counts if cell.casefold() not in absent}
    spelling = {code: cell for cell, code in reversed(codes.items())}
    kinds = {_meaning(code) for code in spelling}
    holds = f"The outcome column {name!r} holds {_some(sorted(spelling.values()))}"
    if len(kinds) > 2:
        rarest = min(codes, key=counts.__getitem__)
        raise CourseError(
            f"{holds}, but an outcome has two values. Recode the rest, or leave them blank if "
            f"the outcome is unknown (see {rarest[:40]!r} at {table.where(cells.index(rarest))})."
            + (" Are --outcome and --risk swapped?" if len(kinds) > 10 else "")
        )
    if event is None and not kinds <= {"0", "1"}:
        choices = " or ".join(f"--event {shlex.quote(cell)}" for cell in sorted(spelling.values()))
        raise CourseError(f"{holds}. Say which is the event that the risks predict: add {choices}.")
    wanted = "1" if event is None else _meaning(_code(event.strip()))
    if event is not None and kinds and wanted not in kinds:
        raise CourseError(f"{holds}, but --event is {event!r}. Give one of the column's values.")
    values = {cell: float(_meaning(code) == wanted) for cell, code in codes.items()}
    return np.array([values.get(cell, np.nan) for cell in cells])


def _code(cell: str) -> str:
    """The same text for 1, 1.0 and 1,00, and for Yes and YES."""
    number = parse_number(cell)
    return f"{float(number[0]):.15g}" if number and not number[1] else cell.casefold()


def _meaning(code: str) -> str:
    return "1" if code in _YES else "0" if code in _NO else code


def has_bare_percentages(table: Table, name: str) -> bool:
    numbers = map(parse_number, table.column(name))
    return any(number and not number[1] and number[0] > 1 for number in numbers)


def read_risks(table: Table, name: str, percent: bool) -> NDArray[np.float64]:
    """Risks from 0 to 1, and NaN where missing. `percent` says what a bare number means."""
    cells = table.column(name)
    risks = np.full(len(cells), np.nan)
    bare, signed = np.zeros(len(cells), dtype=bool), False

    def fault(row: int, problem: str) -> CourseError:
        return CourseError(
            f"{table.where(row)}: the risk column {name!r} holds {cells[row][:40]!r}, {problem}"
        )

    for row, cell in enumerate(cells):
        if (number := parse_number(cell)) is None:
            if cell.casefold() in _MISSING_NUMBER:
                continue
            raise fault(row, "which is not a number. Write 0.12 or 12%, or leave the cell blank.")
        value, has_sign = number
        if not 0 <= value <= 100:
            raise fault(
                row,
                "which cannot be a risk. Give probabilities, not scores or log-odds, and leave "
                "a missing one blank.",
            )
        # Dividing the decimal keeps 12.3% the very same number as 0.123, even at the threshold.
        risks[row] = value / 100 if has_sign or percent else value
        bare[row], signed = not has_sign and value > 0, signed or has_sign
    if (over := np.flatnonzero(risks > 1)).size:
        raise CourseError(
            f"The risk column {name!r} holds numbers above 1, such as "
            f"{_some(dict.fromkeys(cells[row] for row in over[:4]))} ({table.where(over[0])}). "
            "If the column is in percentages, add --percent. Otherwise give risks from 0 to 1."
        )
    if signed and bare.any() and not percent:
        raise fault(
            int(bare.argmax()),
            "with no % sign, though other cells have one. If all are percentages, add --percent. "
            "Otherwise write them all in the same way.",
        )
    return risks


def read_groups(table: Table, name: str) -> pd.Categorical:
    """Labels that differ only by case are one group, under their commonest spelling."""
    # A Mac may store an accent apart from its letter, which would split a group in two.
    cells = [unicodedata.normalize("NFC", cell) for cell in table.column(name)]
    names: dict[str, str] = dict.fromkeys(_MISSING, NO_GROUP)
    labels = {cell: names.setdefault(_code(cell), cell) for cell, _ in Counter(cells).most_common()}
    order = sorted(set(labels.values()), key=lambda label: (label == NO_GROUP, _natural(label)))
    return pd.Categorical([labels[cell] for cell in cells], categories=order)


def _natural(label: str) -> list[str]:
    """A key that puts "ward 9" before "ward 10"."""
    return [
        part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", label.lower())
    ]


def _some(values: Iterable[str]) -> str:
    shown = [repr(value[:40]) for value in values]
    if len(shown) > 6:
        shown[5:] = [f"{len(shown) - 5:,} other values"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
