"""Run an exercise's cells in this process, to show or to verify its solution."""

import ast
import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..storage import write_files
from .source import ExerciseSource, working_in

INLINE = re.compile(r"`\{python\} ([^`]+)`")


@dataclass
class CellOutput:
    printed: str
    value: Any


@contextmanager
def notebook_namespace(exercise: ExerciseSource) -> Iterator[dict[str, Any]]:
    """Variables for the exercise's cells, with its checks and data in reach."""
    import matplotlib.pyplot as plt

    previous_checks, already_open = sys.modules.get("checks"), set(plt.get_fignums())
    sys.modules["checks"] = exercise.checks_module
    try:
        with TemporaryDirectory() as scratch, working_in(Path(scratch)):
            write_files(Path(scratch), exercise.student_files())
            yield {"__name__": "__main__"}
    finally:
        del sys.modules["checks"]
        if previous_checks:
            sys.modules["checks"] = previous_checks
        for number in set(plt.get_fignums()) - already_open:
            plt.close(number)


def run_cell(source: str, namespace: dict[str, Any]) -> CellOutput:
    """Run code as Jupyter would: a last expression is the cell's value."""
    statements = ast.parse(source).body
    last = statements[-1] if statements and not source.rstrip().endswith(";") else None
    with redirect_stdout(io.StringIO()) as printed:
        if isinstance(last, ast.Expr):
            exec(compile(ast.Module(statements[:-1], []), "<cell>", "exec"), namespace)
            value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), namespace)
        else:
            exec(compile(ast.Module(statements, []), "<cell>", "exec"), namespace)
            value = None
    return CellOutput(printed.getvalue(), value)


def fill_in(text: str, namespace: dict[str, Any]) -> str:
    """Replace each `{python} expression` in prose with its value."""
    return INLINE.sub(lambda match: str(eval(match[1], namespace)), text)
