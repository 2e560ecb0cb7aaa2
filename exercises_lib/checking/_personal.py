"""Exercises in which each student analyses a cohort of their own, and answers with values."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ._exercise import Exercise
from ._task import Verdict
from ._value_task import ValueTask
from ._values import plain

if TYPE_CHECKING:
    import pandas as pd

# Beside the notebook: CODE.csv for each cohort, and the practice cohort's answers.
POOL = "data/cohorts.zip"
PRACTICE, PRACTICE_KEY = "practice", "practice.json"


@dataclass
class CohortsLoaded:
    """The codes that a notebook has loaded, and whether the last one tried fitted no cohort."""

    codes: list[str] = field(default_factory=list)
    unknown: bool = False


class _NoCohort(ValueError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [str(self)]


class PersonalExercise(Exercise):
    """Value tasks on each student's own cohort.

    Only the grader, or the practice cohort's key, can say whether a value is right.
    """

    def __init__(self, *tasks: ValueTask) -> None:
        super().__init__(*tasks)
        self._value_tasks = {task.name: task for task in tasks}
        self._loaded = CohortsLoaded()
        self._mistakes: dict[str, list[str]] = {}
        self._wrong_choices: dict[str, set[str]] = {}

    def load(self, code: str) -> "pd.DataFrame":
        """The cohort with this code, as a table with a row for each patient."""
        import pandas as pd

        wanted = str(code).strip().lower()
        with zipfile.ZipFile(POOL) as pool:
            self._loaded.unknown = f"{wanted}.csv" not in pool.namelist()
            if self._loaded.unknown:
                raise _NoCohort(
                    f"There is no cohort with the code {code!r}. Check its spelling. If you "
                    "joined the course late, download the assignment again."
                    if wanted
                    else f'Put your code, or else "{PRACTICE}", between the quotation marks above.'
                )
            self._loaded.codes.append(wanted)
            return pd.read_csv(pool.open(f"{wanted}.csv"))

    def check(
        self, task: str, answer: Any, *, seed: int | None = None, owner: dict | None = None
    ) -> None:
        """As for `Exercise`. Under `nbgrader autograde`, `owner` is the student's code and key."""
        verdict = self.judge(task, answer, seed=seed, owner=owner)
        self._announce(task, answer, verdict, hidden=seed is not None or owner is not None)

    def judge(
        self, task: str, answer: Any, *, seed: int | None = None, owner: dict | None = None
    ) -> Verdict:
        """The verdict, without showing or raising anything."""
        self._task(task)
        asked, self._mistakes[task] = self._value_tasks[task], []
        earlier = [name for names in self._mistakes.values() for name in names]
        if owner is not None:
            verdict = judge_for_owner(asked, answer, owner, self._loaded, earlier)
        elif not (verdict := asked.judge_form(answer)).passed:
            return verdict
        elif seed is not None:
            return _for_the_instructor("The grader was not told whose work this is.")
        elif self._loaded.codes[-1:] == [PRACTICE]:
            with zipfile.ZipFile(POOL) as pool:
                key = json.loads(pool.read(PRACTICE_KEY))[task]
            if (verdict := asked.judge_value(answer, key, earlier)).passed:
                return replace(verdict, message=f"{verdict.message} for the practice cohort")
            tried = self._wrong_choices.setdefault(task, set())
            tried.add(plain(answer))
            if asked.choices and len(tried) < 2:
                pointer = " ".join(["That is not the one.", *asked.hints[:1]])
                verdict = Verdict(
                    False, f"{pointer} If your next choice is wrong too, this explains."
                )
        self._mistakes[task] = [mistake.name for mistake in verdict.mistakes]
        return verdict


def judge_for_owner(
    task: ValueTask, answer: Any, owner: dict, loaded: CohortsLoaded, earlier: Sequence[str]
) -> Verdict:
    """Judge against the `key` of the student with this `code`, whichever cohort they loaded."""
    if (verdict := task.judge_form(answer)).passed:
        if not owner.get("code"):
            return _for_the_instructor("This student was never given a cohort's code.")
        verdict = task.judge_value(answer, owner["key"], earlier)
        used = [code for code in loaded.codes if code != PRACTICE] or loaded.codes
        if used[-1:] == [PRACTICE] and not verdict.passed:
            reason = "The work was done on the practice cohort, not on a personal one."
            verdict = _for_the_instructor(reason)
        elif used[-1:] not in ([], [PRACTICE], [owner["code"]]) and not (
            verdict.passed and owner["code"] in used
        ):
            verdict = _for_the_instructor(
                f"The work was done on another student's cohort, or an unused one: code {used[-1]}."
            )
    if loaded.unknown and not verdict.passed:
        return _for_the_instructor("The notebook's code fits no cohort, so none was loaded.")
    return verdict


def _for_the_instructor(reason: str) -> Verdict:
    return Verdict(False, reason, attention=reason)
