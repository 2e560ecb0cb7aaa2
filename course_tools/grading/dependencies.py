"""Which of a notebook's statements an answer could depend on. When in doubt, it could."""

from collections.abc import Iterable, Sequence

from ..exercises.code import Kind, Names, Statement


class Dependencies:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self._definitions = [each for each in statements if each.kind is Kind.DEFINITION]
        made = [each for each in statements if each.kind in (Kind.IMPORT, Kind.DEFINITION)]
        self._code = frozenset().union(*(each.binds for each in made))
        self._sets = {each: each.binds | self._changed_by(each) for each in statements}

    def _changed_by(self, statement: Statement) -> Names:
        """With what the functions that it names change. A call changes no function or module."""
        if statement.kind is not Kind.OTHER:
            return frozenset()
        called = _reach(statement.uses, [(each.binds, each) for each in self._definitions])
        return statement.changes.union(*(each.changes for each in called)) - self._code

    def sets(self, statement: Statement) -> Names:
        """The names to which it may give another value."""
        return self._sets[statement]

    def of(self, names: Iterable[str]) -> set[Statement]:
        # `from module import *` may set any name.
        return _reach({*names, "*"}, [(self.sets(each), each) for each in self._statements])


def _reach(names: Iterable[str], setters: list[tuple[Names, Statement]]) -> set[Statement]:
    """The statements that set these names, or set any name that such a statement uses."""
    needed, found, known = set(names), set[Statement](), -1
    while len(found) > known:
        known = len(found)
        for sets, statement in reversed(setters):
            if sets & needed:
                found.add(statement)
                needed |= statement.uses
    return found
