"""Which of a notebook's statements an answer could depend on. When in doubt, it could."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..exercises.code import Kind, Names, Statement

_ByName = defaultdict[str, list[Statement]]


class Dependencies:
    def __init__(self, statements: Sequence[Statement]) -> None:
        definitions: _ByName = defaultdict(list)
        for statement in statements:
            if statement.kind in (Kind.IMPORT, Kind.DEFINITION):
                for name in statement.binds:
                    definitions[name].append(statement)
        functions_and_modules = frozenset(definitions)
        aliases = {pair for statement in statements for pair in statement.aliases}
        self._sets: dict[Statement, Names] = {}
        self._setters: _ByName = defaultdict(list)
        for statement in statements:
            changed: Names = frozenset()
            if statement.kind is Kind.OTHER:
                called = _reach(statement.uses, definitions)
                changed = statement.changes.union(*(function.changes for function in called))
                if any(function.fills_an_argument for function in called):
                    changed |= statement.uses
                while more := {name for alias, name in aliases if alias in changed} - changed:
                    changed |= more
            self._sets[statement] = statement.binds | (changed - functions_and_modules)
            for name in self._sets[statement]:
                self._setters[name].append(statement)

    def sets(self, statement: Statement) -> Names:
        """The names that it binds, and what it or a function that it names may alter."""
        return self._sets[statement]

    def of(self, names: Iterable[str]) -> set[Statement]:
        return _reach([*names, "*"], self._setters)  # `from module import *` may set any name.


def _reach(names: Iterable[str], setters: _ByName) -> set[Statement]:
    """The statements that set these names, or set any name that such a statement uses."""
    seen, found = set(names), set[Statement]()
    pending = list(seen)
    while pending:
        for statement in setters[pending.pop()]:
            found.add(statement)
            pending += statement.uses - seen
            seen |= statement.uses
    return found
