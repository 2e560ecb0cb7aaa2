"""A task whose answer is a function, and how it is judged."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ._asking import Question, Reply, ask
from ._calling import Function, attempt, quiet
from ._slips import LIKELY, SURE
from ._tips import with_tip
from ._values import Parts, WrongForm, describe, form_of, read, same

# A function's arguments by name, in order.
Case = dict[str, Any]

LIBRARIES = ("exercises_lib._metrics", "exercises_lib._evaluation", "sklearn.metrics")


@dataclass(frozen=True)
class Recorded:
    """A private function's results on the visible cases, which take its place in a handout."""

    results: Sequence[Any]

    def __call__(self, *arguments: Any) -> Any:
        raise LookupError("This reference is private. Only its visible results are here.")


@dataclass(frozen=True)
class Mistake:
    """A known error: a short name, a sentence for the student, and code that makes it."""

    name: str
    explanation: str
    implementation: Function | None = None
    # For an error whose result varies: `symptom(answer, *arguments)` says whether it shows.
    symptom: Callable[..., bool] | None = None


@dataclass(frozen=True)
class Verdict:
    """What a check found: whether the answer `passed`, a `message`, and the `mistakes` that fit.

    With an `error`, the answer gave no result to compare.
    """

    passed: bool
    message: str
    mistakes: tuple[Mistake, ...] = ()
    # Why a person, not the check, must decide.
    attention: str = ""
    # What a student who passed should still know.
    caution: str = ""
    error: str = ""


BLANK = Mistake("blank", "Not answered yet: the function returns nothing. End it with `return`.")
PRINTED = Mistake("printed", "The function prints but returns nothing. Use `return`, not `print`.")
PERCENTAGE = Mistake("percentage", "That is 100 times too large. Return 0.25, say, not 25.")
ROUNDED = Mistake("rounded", "Nearly right. If you rounded, don't: round only to display.")
IGNORES_INPUT = Mistake(
    "ignores_input",
    "The result is the same for every input. Use the function's arguments, not fixed numbers "
    "or variables from elsewhere in the notebook.",
)
ARGUMENT_RETURNED = Mistake(
    "argument_returned",
    "That is `{}`, just as your function was given it. Work the result out, and return that.",
)
SHORTCUT = Mistake(
    "shortcut",
    "This task is from scratch: write the formula yourself, without a ready-made metric.",
)


@dataclass
class Solution:
    """One case, worked out. What each mistake gives is worked out once, when first wanted."""

    position: int
    case: Case
    expected: Any = None
    _mistaken: dict[int, Any] = field(default_factory=dict)

    def result_of(self, function: Function) -> Any:
        if isinstance(function, Recorded):
            return function.results[self.position]
        return function(*deepcopy(list(self.case.values())))

    def made_by(self, mistake: Mistake) -> Any:
        """None if the mistake gives no result here."""
        function = mistake.implementation
        if function is None or isinstance(function, Recorded):
            return function and self.result_of(function)
        if id(function) not in self._mistaken:
            self._mistaken[id(function)] = attempt(function, list(self.case.values())).result
        return self._mistaken[id(function)]


@dataclass
class Trial:
    """One case, with what the student made of it."""

    solution: Solution
    reply: Reply
    parts: Parts = field(default_factory=dict)
    wrong: list[str] = field(default_factory=list)
    wrong_form: str = ""

    @property
    def case(self) -> Case:
        return self.solution.case

    @property
    def expected(self) -> Any:
        return self.solution.expected

    @property
    def failed(self) -> bool:
        return bool(self.reply.error or self.wrong_form or self.wrong)

    def meets(self, rule: Callable[..., bool] | None) -> bool:
        """Ask an `accept` or a `symptom` about the student's answer."""
        plain = {k: v if isinstance(v, str) else v[()] for k, v in self.parts.items()}
        # An answer so far out that the rule cannot use it does not meet it.
        with suppress(ValueError, LookupError, ArithmeticError):
            return bool(rule and rule(plain.get("", plain), *self.case.values()))
        return False


@dataclass(frozen=True, kw_only=True)
class Task:
    """A function for the student to write. docs/exercises.md describes each field."""

    name: str
    function: str
    reference: Function
    visible: Callable[[], Sequence[Case]]
    fresh: Callable[[np.random.Generator], Case] | None
    mistakes: Sequence[Mistake] = ()
    hints: Sequence[str] = ()
    section: str = ""
    from_scratch: bool | Sequence[str] = False
    accept: Callable[..., bool] | None = None
    also_right: Callable[..., Sequence[tuple[Any, Any]]] | None = None
    tolerance: float = 1e-6
    fresh_cases: int = 8

    def __post_init__(self) -> None:
        if self.fresh_cases < 1:
            raise ValueError(f"Task {self.name!r} needs fresh_cases of at least 1.")

    def as_answer(self, implementation: Function) -> Function:
        """A reference or a mistake, in the form that a student would hand in."""
        return implementation

    def judge(self, answer: Any, seed: int | None) -> Verdict:
        """The verdict on a function: on the visible cases or, given a seed, on fresh ones."""
        if not callable(answer):
            return not_a_function(self.function, describe(answer))
        exam = Exam(self, seed)
        with quiet():
            return exam.judge(ask(answer, exam.question))

    def _cases(self, seed: int | None) -> list[Case]:
        if seed is None:
            return list(self.visible())
        if self.fresh is None:
            raise ValueError(f"Task {self.name!r} has no fresh cases here: they are private.")
        rng = np.random.default_rng([seed, *self.name.encode()])
        return [self.fresh(rng) for _ in range(self.fresh_cases)]

    def _question(self, solutions: Sequence[Solution]) -> Question:
        calls = [([*each.case.values()], form_of(each.expected)) for each in solutions]
        return Question(calls, off_limits=self._off_limits())

    def _off_limits(self) -> Sequence[str]:
        if isinstance(self.from_scratch, bool):
            return LIBRARIES if self.from_scratch else ()
        more = [self.from_scratch] if isinstance(self.from_scratch, str) else self.from_scratch
        return [*LIBRARIES, *more]

    def _try(self, solution: Solution, reply: Reply) -> Trial:
        trial = Trial(solution, reply, wrong_form=reply.wrong_form)
        if not trial.failed:
            try:
                self._compare(trial)
            except WrongForm as problem:
                trial.wrong_form = str(problem)
        if trial.failed and reply.array_error:
            # The notebook passes arrays, so their error is the one that the student can see.
            return Trial(solution, Reply(error=reply.array_error))
        return trial

    def _compare(self, trial: Trial) -> None:
        trial.parts = read(trial.reply.data, trial.expected)
        expected = read(trial.expected, trial.expected)
        trial.wrong = [k for k in expected if not same(trial.parts[k], expected[k], self.tolerance)]
        if trial.wrong and (trial.meets(self.accept) or self._is_also_right(trial)):
            trial.wrong = []

    def _is_also_right(self, trial: Trial) -> bool:
        def within(got: Any, low: Any, high: Any) -> bool:
            if np.array_equal(low, high, equal_nan=not isinstance(low, str)):
                return same(got, low, self.tolerance)
            return bool(np.all((low <= got) & (got <= high)))

        for ends in trial.solution.result_of(self.also_right) if self.also_right else ():
            low, high = (read(end, trial.expected) for end in ends)
            if all(within(got, low[name], high[name]) for name, got in trial.parts.items()):
                return True
        return False

    def _reproduced(self, mistake: Mistake, trial: Trial) -> set[str]:
        """The parts of the student's answer that the mistake also gives."""
        if (made := trial.solution.made_by(mistake)) is None:
            return set()
        try:
            parts = read(made, trial.expected)
        except WrongForm:
            return set()
        return {name for name in parts if same(trial.parts[name], parts[name], self.tolerance)}

    def _diagnose(self, trials: list[Trial], first: Trial) -> tuple[Mistake, ...]:
        if all(trial.reply.returned_nothing for trial in trials):
            return (PRINTED if first.reply.printed else BLANK,)
        if not first.wrong:
            return ()
        readable, wrong = [trial for trial in trials if trial.parts], set(first.wrong)
        ranked = []
        for mistake in self.mistakes:
            if here := self._reproduced(mistake, first) & wrong:
                differing = [set(t.parts) - self._reproduced(mistake, t) for t in readable]
                always = set(first.parts).difference(*differing)
                # A tie or a second error may throw a case out, but one match could be chance.
                mostly = sum(not here & parts for parts in differing) >= 2 / 3 * len(readable)
                if always & wrong or mostly:
                    rank = (always == set(first.parts), always >= wrong, bool(always & wrong))
                    ranked.append((rank, mistake))
        best = max((rank for rank, _ in ranked), default=None)
        fitting = one_per_name(mistake for rank, mistake in ranked if rank == best)
        return fitting or self._by_symptom(readable, first) or self._general_mistake(readable)

    def _by_symptom(self, trials: list[Trial], first: Trial) -> tuple[Mistake, ...]:
        """Of the symptoms in the first failure, those that show in the most failures."""
        shown = [mistake for mistake in self.mistakes if first.meets(mistake.symptom)]
        counts = [sum(t.meets(mistake.symptom) for t in trials if t.wrong) for mistake in shown]
        return one_per_name(m for m, n in zip(shown, counts, strict=True) if n == max(counts))

    def _general_mistake(self, trials: list[Trial]) -> tuple[Mistake, ...]:
        pairs = [(t.parts[k], read(t.expected, t.expected)[k]) for t in trials for k in t.wrong]
        if not any(isinstance(got, str) for got, _ in pairs):
            if all(same(got / 100, wanted, 1e-4) for got, wanted in pairs):
                return (PERCENTAGE,)
            if all(_is_rounded(got, wanted) for got, wanted in pairs):
                return (ROUNDED,)
        for name in trials[0].case if len(trials) > 1 else ():
            if all(_is_unchanged(t.parts.get(""), t.case.get(name)) for t in trials):
                explanation = ARGUMENT_RETURNED.explanation.format(name)
                return (replace(ARGUMENT_RETURNED, explanation=explanation),)
        if len(trials) > 1 and len({describe(trial.parts) for trial in trials}) == 1:
            return (IGNORES_INPUT,)
        if all(not isinstance(got, str) and same(got, wanted, 0.002) for got, wanted in pairs):
            return (ROUNDED,)
        return ()

    def _results(self, trial: Trial) -> list[str]:
        lines = [
            f"You returned: {trial.reply.shown}",
            f"Expected: {describe(trial.expected)}",
        ]
        if any(trial.wrong):
            lines.append(f"Differs in: {', '.join(trial.wrong)}")
        return lines

    def _report(self, trial: Trial, mistakes: tuple[Mistake, ...]) -> str:
        if mistakes and mistakes[0].name == BLANK.name:
            return mistakes[0].explanation
        lines = ["Input:", *(f"  {name} = {describe(value)}" for name, value in trial.case.items())]
        if trial.reply.error:
            lines.append(f"Your code stopped with {with_tip(trial.reply.error)}")
        else:
            lines += self._results(trial)
        if len(mistakes) > 1:
            lines.append("Each of these mistakes fits your result:")
            lines += [f"- {mistake.explanation}" for mistake in mistakes]
        elif mistakes:
            lines.append(mistakes[0].explanation)
        elif trial.wrong_form:
            lines.append(trial.wrong_form)
        return "\n".join(lines)


class Exam:
    """A task's cases and their expected results, which can serve for any number of answers."""

    def __init__(self, task: Task, seed: int | None) -> None:
        self.task, self.fresh = task, seed is not None
        with quiet():
            self.solutions = [Solution(*numbered) for numbered in enumerate(task._cases(seed))]
            for solution in self.solutions:
                solution.expected = solution.result_of(task.reference)
        self.question = task._question(self.solutions)

    def judge(self, replies: Sequence[Reply]) -> Verdict:
        task = self.task
        trials = [task._try(*pair) for pair in zip(self.solutions, replies, strict=True)]
        if first := next((trial for trial in trials if trial.failed), None):
            mistakes = task._diagnose(trials, first)
            if not first.reply.error:
                mistakes = _with_slips(mistakes, replies[0].slips)
            message = task._report(first, mistakes)
            return Verdict(False, message, mistakes, error=first.reply.error)
        if library := replies[0].shortcut:
            message = f"The numbers are right, but come from {library}. {SHORTCUT.explanation}"
            return Verdict(False, message, (SHORTCUT,))
        kind, plural = "fresh" if self.fresh else "visible", "s" * (len(trials) > 1)
        message = f"correct on {len(trials)} {kind} case{plural}"
        return Verdict(True, message, caution=_caution(trials))


def _with_slips(
    known: tuple[Mistake, ...], slips: Sequence[tuple[str, str]]
) -> tuple[Mistake, ...]:
    if {BLANK.name, PRINTED.name} & (names := {mistake.name for mistake in known}):
        return known
    for texts in (SURE, {} if known else LIKELY):
        for name, code in slips:
            if name in texts:
                return known if name in names else (Mistake(name, texts[name].format(code)),)
    return known


def _is_unchanged(result: Any, argument: Any) -> bool:
    is_numbers = isinstance(argument, int | float | np.number | np.ndarray)
    return is_numbers and bool(np.array_equal(result, argument))


def not_a_function(name: str, described: str) -> Verdict:
    message = (
        f"`{name}` should be a function, but is {described}. Run the cell that defines it, and "
        "pass its name without brackets."
    )
    return Verdict(False, message, error=f"`{name}` is {described}, not a function")


def _caution(trials: list[Trial]) -> str:
    for trial in trials:
        if trial.reply.needs:
            return (
                f"But it works only on {trial.reply.needs}, and this notebook passes NumPy "
                f"arrays.\nThat costs no marks here, but later cells may stop with "
                f"{with_tip(trial.reply.array_error)}"
            )
    return ""


def one_per_name(mistakes: Iterable[Mistake]) -> tuple[Mistake, ...]:
    return tuple({mistake.name: mistake for mistake in mistakes}.values())


def _is_rounded(got: Any, wanted: Any) -> bool:
    """To a few decimals or, for a number that is no proportion, up or down to a whole one."""
    short = np.allclose(got, got.round(5), rtol=0, atol=1e-12, equal_nan=True)
    whole = got.shape == wanted.shape and np.all(
        (abs(wanted) > 2)
        & (wanted % 1 != 0)
        & ((got == np.floor(wanted)) | (got == np.ceil(wanted)))
    )
    return bool(whole or (short and same(got, wanted, 0.005)))
