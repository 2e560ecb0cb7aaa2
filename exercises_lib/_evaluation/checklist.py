"""Run every check on one set of patients."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .._metrics import inputs
from .._metrics.cautions import collected_warnings, warn
from .._metrics.estimate import wilson
from .measures import measure_differences, measure_model
from .readings import sample_warnings
from .result import Evaluation
from .rules import LEVEL, MAX_MODELS
from .subgroups import groups_to_show
from .wording import NAMES, quoted


def evaluate(
    y: ArrayLike,
    risk: ArrayLike | Mapping[str, ArrayLike],
    *,
    threshold: float,
    groups: ArrayLike | None = None,
) -> Evaluation:
    """The whole checklist, with 95% intervals and a plain reading of each part.

    It covers the sample, ranking, calibration, the table at `threshold`, subgroups and net
    benefit. The result shows itself in a notebook; `.to_html()` gives a printable page and
    `.to_dict()` the numbers. None of these holds a row for any patient. Warnings, such as
    too few events, are part of the result (`.warnings`) and are not raised.

    To compare up to five models on the same patients, pass `risk` as a dictionary from
    each model's name to its risks. The first is compared with each of the others.

    >>> from exercises_lib import datasets
    >>> cohort = datasets.support()
    >>> report = evaluate(cohort.died_180d, cohort.risk, threshold=0.5, groups=cohort.sex)
    >>> numbers = report.to_dict()
    >>> numbers["events"], round(numbers["auroc"]["value"], 2)
    (4264, 0.79)
    """
    threshold = inputs.one_number("threshold", threshold)
    if not 0 < threshold < 1:
        raise ValueError(f"threshold must be between 0 and 1, but is {threshold:g}. 20% is 0.2.")
    event, risks = _models(y, risk)
    n, events = len(event), int(event.sum())
    with collected_warnings() as general:
        members = None if groups is None else groups_to_show(groups, event)
        differences = measure_differences(event, risks, threshold)
    warnings = sample_warnings(events, n) + [each.in_words(NAMES, quoted) for each in general]
    models = []
    for name, values in risks.items():
        with collected_warnings() as notes:
            if np.all((values == 0) | (values == 1)):
                warn("Every risk is 0 or 1. If these are predicted classes, pass probabilities.")
            models.append(measure_model(name, event, values, threshold, members))
        prefix = f"For “{name}”: " if len(risks) > 1 else ""
        warnings += [prefix + note.in_words(NAMES, quoted) for note in dict.fromkeys(notes)]
    prevalence = wilson(events, n, LEVEL)
    return Evaluation(
        n, events, prevalence, threshold, warnings, models, differences, members is not None
    )


def _models(
    y: ArrayLike, risk: ArrayLike | Mapping[str, ArrayLike]
) -> tuple[inputs.Flags, dict[str, inputs.Floats]]:
    if not isinstance(risk, Mapping):
        event, values = inputs.outcomes_and_risks(y, risk)
        return event, {"Model": values}
    if not 1 <= len(risk) <= MAX_MODELS:
        raise ValueError(f"risk holds {len(risk)} models. Pass from 1 to {MAX_MODELS}.")
    risks = {}
    for name, given in risk.items():
        event, scores = inputs.outcomes_and_scores(y, given, f"risk[{name!r}]")
        risks[str(name)] = inputs.proportions(f"risk[{name!r}]", scores)
    return event, risks
