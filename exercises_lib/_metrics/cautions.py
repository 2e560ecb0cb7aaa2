"""How the library warns. A result that does not exist is NaN with a warning, never 0."""

import inspect
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Literal

Problem = Literal["is undefined", "is infinite", "has no interval"]


@dataclass(frozen=True)
class Caution:
    """A warning before it is put into words. With no `measure`, `reason` is the whole sentence."""

    reason: str
    measure: str | None = None
    problem: Problem = "is undefined"
    group: Hashable | None = None

    def in_words(
        self, names: Mapping[str, str] | None = None, quote: Callable[[Hashable], str] = repr
    ) -> str:
        """By default for a programmer, who knows measures and groups by their names in code."""
        where = "" if self.group is None else f"In group {quote(self.group)}: "
        if self.measure is None:
            return where + self.reason
        name = (names or {}).get(self.measure, self.measure)
        return f"{where}{name} {self.problem}: {self.reason}."


_collector: ContextVar[list[Caution] | None] = ContextVar("collector", default=None)
_group: ContextVar[Hashable | None] = ContextVar("group", default=None)


def warn(reason: str, measure: str | None = None, problem: Problem = "is undefined") -> None:
    issue(Caution(reason, measure, problem, _group.get()))


def issue(caution: Caution) -> None:
    """Warn at the user's own line, however deep in the library we are."""
    if (collected := _collector.get()) is not None:
        collected.append(caution)
        return
    frame, depth = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("exercises_lib."):
        frame, depth = frame.f_back, depth + 1
    warnings.warn(caution.in_words(), RuntimeWarning, stacklevel=depth)


@contextmanager
def collected_warnings() -> Iterator[list[Caution]]:
    """Gather the library's warnings in a list, for a caller that reports them its own way."""
    cautions: list[Caution] = []
    token = _collector.set(cautions)
    try:
        yield cautions
    finally:
        _collector.reset(token)


@contextmanager
def in_group(name: Hashable) -> Iterator[None]:
    """Every warning given inside names this group."""
    token = _group.set(name)
    try:
        yield
    finally:
        _group.reset(token)


def undefined(measure: str, reason: str) -> float:
    warn(reason, measure, "is undefined")
    return float("nan")


def ratio(measure: str, numerator: float, denominator: float, counted: str) -> float:
    """`counted` says what the denominator counts, in the plural."""
    if denominator == 0:
        return undefined(measure, f"there are no {counted}")
    return float(numerator / denominator)
