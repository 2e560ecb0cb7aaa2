"""Keep the points that a notebook's prose states in step with those that its cells carry."""

import re

from nbformat import NotebookNode

_HEADING = re.compile(r"^(#+) .*$", re.MULTILINE)
_IN_HEADING = re.compile(r"(?<=\()[\d.]+ points?(?=[,)])")
_TOTAL = re.compile(r"(This exercise is\s+worth\s+)[\d.]+\s+points?")


def state_points(notebook: NotebookNode) -> None:
    """Rewrite "(2 points)" in a heading, and "This exercise is worth 3 points"."""
    beneath = [0.0] * 7  # By level: the points between here and the next such heading.
    for cell in reversed(notebook.cells):
        settings = cell.metadata.get("nbgrader", {})
        if isinstance(points := settings.get("points"), int | float):
            beneath = [total + points for total in beneath]
        if cell.cell_type != "markdown" or settings.get("solution"):
            continue
        for heading in reversed(list(_HEADING.finditer(cell.source))):
            level = min(len(heading[1]), 6)
            text = (
                _IN_HEADING.sub(_words(beneath[level]), heading[0])
                if beneath[level]
                else heading[0]
            )
            cell.source = cell.source[: heading.start()] + text + cell.source[heading.end() :]
            beneath[level:] = [0.0] * (7 - level)
    for cell in notebook.cells:
        cell.source = _TOTAL.sub(rf"\g<1>{_words(beneath[0])}", cell.source)


def _words(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"
