"""Each group's measures, and its gaps from the largest group."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .._metrics import inputs
from .._metrics.calibration import oe_ratio
from .._metrics.cautions import collected_warnings, in_group, warn
from .._metrics.counts import confusion
from .._metrics.estimate import Estimate, difference
from .._metrics.groups import RATES, group_members, rate_estimates
from .._metrics.ranking import auroc
from .limits import FEWEST_FOR_A_VERDICT, FEWEST_TO_CONCLUDE, LEVEL, MAX_GROUPS, SMALLEST_GROUP

# PPV and the flag rate follow prevalence, so they differ even under a faultless model.
COMPARED = ("auroc", "oe_ratio", "sensitivity", "specificity")

GroupRows = dict[str, np.ndarray]


@dataclass(frozen=True)
class Group:
    name: str
    n: int
    events: int
    measures: dict[str, Estimate]


@dataclass(frozen=True)
class Gap:
    """A group minus the reference. The interval is widened for the number of comparisons."""

    group: str
    reference: str
    measure: str
    difference: Estimate
    level: float


def groups_to_show(groups: ArrayLike, event: inputs.Flags) -> GroupRows:
    members = group_members(groups, event)
    if len(members) > MAX_GROUPS:
        raise ValueError(
            f"groups holds {len(members):,} different values, and the limit is {MAX_GROUPS}. "
            "Put the patients into a few bands, such as age groups."
        )
    shown = {str(name): rows for name, rows in members.items() if len(rows) >= SMALLEST_GROUP}
    if len(shown) < len(members):
        # If every group is tiny the labels may be patients' ids, so they are not repeated.
        names = ", ".join(f"“{name}”" for name in members if str(name) not in shown)
        warn(
            f"Groups of fewer than {SMALLEST_GROUP} patients are not shown separately "
            f"({names if shown else 'all of them'}). Their patients count in every overall result."
        )
    thin = [
        f"“{name}”"
        for name, rows in shown.items()
        if min(event[rows].sum(), (~event[rows]).sum()) < FEWEST_TO_CONCLUDE
    ]
    if thin:
        warn(
            f"Results are imprecise for groups with fewer than {FEWEST_TO_CONCLUDE} patients with "
            f"the event, or without it: {', '.join(thin)}."
        )
    return shown


def measure_groups(
    event: inputs.Flags, risks: inputs.Floats, members: GroupRows, threshold: float
) -> tuple[list[Group], list[Gap]]:
    def groups_at(level: float) -> list[Group]:
        return [
            _measure_group(name, event[rows], risks[rows], threshold, level)
            for name, rows in members.items()
        ]

    groups = groups_at(LEVEL)
    if len(groups) < 2:
        return groups, []
    level = 1 - (1 - LEVEL) / (len(COMPARED) * (len(groups) - 1))  # Bonferroni
    with collected_warnings():  # They were given a moment ago.
        widened = groups_at(level)
    reference = max(widened, key=lambda group: group.n)
    gaps = [
        Gap(
            group.name,
            reference.name,
            measure,
            difference(group.measures[measure], reference.measures[measure]),
            level,
        )
        for group in widened
        for measure in COMPARED
        if group is not reference
        and _can_compare(group, measure)
        and _can_compare(reference, measure)
    ]
    return groups, gaps


def _measure_group(
    name: str, event: inputs.Flags, risks: inputs.Floats, threshold: float, level: float
) -> Group:
    with in_group(name):
        measures = {
            "auroc": auroc(event, risks, level=level),
            "oe_ratio": oe_ratio(event, risks, level),
            **rate_estimates(confusion(event, risks, threshold=threshold), level),
        }
    return Group(name, len(event), int(event.sum()), measures)


def _can_compare(group: Group, measure: str) -> bool:
    """Whether the group's interval is sound enough to compare. Wilson's is, at any size."""
    estimate = group.measures[measure]
    if math.isnan(estimate.low) or estimate.low == estimate.high:
        return False
    return measure in RATES or min(group.events, group.n - group.events) >= FEWEST_FOR_A_VERDICT
