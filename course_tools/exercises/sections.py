"""Where things are in the book: a section for feedback to name, and each exercise's chapter."""

import re
from functools import cache

from ..sources import BOOK

_HEADING = re.compile(r"^(#{1,2}) (.+?)(?: \{#(sec-[\w-]+)[^}]*\})?$", re.MULTILINE)
_CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


@cache
def _titles() -> dict[str, str]:
    titles = {}
    for path in BOOK.glob("chapters/[0-9][0-9]-*.qmd"):
        text = _CODE.sub("", path.read_text(encoding="utf-8"))
        for _, title, label in _HEADING.findall(text):
            if label:
                titles[label] = f"Chapter {int(path.name[:2])}, “{title}”"
    return titles


def describe_section(section: str) -> str:
    """A label such as `sec-bayes` becomes its chapter and title. Other text stays as it is."""
    return _titles().get(section, section)


def exercise_chapters() -> dict[str, int]:
    """The number of each exercise's chapter, in the book's order."""
    return {
        name: int(path.name[:2])
        for path in sorted(BOOK.glob("chapters/[0-9][0-9]-*.qmd"))
        for name in re.findall(r'book\.exercise\("(\w+)"\)', path.read_text(encoding="utf-8"))
    }
