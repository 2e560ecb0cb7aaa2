"""Run every check on one set of patients."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .._metrics import inputs
from .._metrics.cautions import collected_warnings, warn
from .._metrics.estimate import wilson
from .findings import Findings
from .limits import LEVEL, MAX_MODELS
from .measures import measure_differences, measure_model
from .readings import read_difference, read_model, read_sample, sample_warnings
from .result import Evaluation
from .subgroups import groups_to_show
from .wording import NAMES, quoted


def evaluate(
    y: ArrayLike,
    risk: ArrayLike | Mapping[str, ArrayLike],
    *,
    threshold: float,
    groups: ArrayLike | None = None,
) -> Evaluation:
    """Run the whole checklist, with 95% intervals and a plain reading of each part.

    It covers the sample, ranking, calibration, the 2x2 table, subgroups and net benefit.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like or dict
        Predicted risks, from 0 to 1. To compare up to five models on the same patients, a
        dictionary from each model's name to its risks. The first is compared with the others.
    threshold : float
        Patients with this risk or more are flagged.
    groups : array-like, optional
        Each patient's group, out of at most 30.

    Returns
    -------
    Evaluation
        Warnings, such as too few events, are in its `warnings` and are not raised.

    Examples
    --------
    >>> from exercises_lib import datasets
    >>> cohort = datasets.support()
    >>> report = evaluate(cohort.died_180d, cohort.risk, threshold=0.5, groups=cohort.sex)
    >>> report.events, round(report.to_dict()["auroc"]["value"], 2)
    (4264, 0.79)
    """
    threshold = inputs.one_number("threshold", threshold)
    if not 0 < threshold < 1:
        raise ValueError(f"threshold must be between 0 and 1, but is {threshold:g}. 20% is 0.2.")
    event, risks = _outcomes_and_models(y, risk)
    n, events = len(event), int(event.sum())
    with collected_warnings() as general:
        members = None if groups is None else groups_to_show(groups, event)
        differences = measure_differences(event, risks, threshold)
    warnings = sample_warnings(events, n) + [each.in_words(NAMES, quoted) for each in general]
    models = []
    for name, values in risks.items():
        with collected_warnings() as cautions:
            if np.all((values == 0) | (values == 1)):
                warn("Every risk is 0 or 1. If these are predicted classes, pass probabilities.")
            models.append(measure_model(name, event, values, threshold, members))
        prefix = f"For “{name}”: " if len(risks) > 1 else ""
        warnings += [prefix + each.in_words(NAMES, quoted) for each in dict.fromkeys(cautions)]
    prevalence = wilson(events, n, LEVEL)
    findings = Findings(
        n=n,
        events=events,
        prevalence=prevalence,
        threshold=threshold,
        warnings=warnings,
        sample=read_sample(events, n, prevalence),
        models=models,
        readings={model.name: read_model(model, groups is not None) for model in models},
        comparisons=[(each, read_difference(each, models[0])) for each in differences],
        grouped=groups is not None,
    )
    return Evaluation(findings)


def _outcomes_and_models(
    y: ArrayLike, risk: ArrayLike | Mapping[str, ArrayLike]
) -> tuple[inputs.Flags, dict[str, inputs.Floats]]:
    if not isinstance(risk, Mapping):
        event, values = inputs.outcomes_and_risks(y, risk)
        return event, {"Model": values}
    if not 1 <= len(risk) <= MAX_MODELS:
        raise ValueError(f"risk holds {len(risk)} models. Pass from 1 to {MAX_MODELS}.")
    risks = {}
    for name, given in risk.items():
        event, risks[str(name)] = inputs.outcomes_and_risks(y, given, f"risk[{name!r}]")
    return event, risks
