"""Measures of how well scores put patients in order. They take scores on any scale."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .cautions import ratio, undefined, warn
from .counts import count_flagged
from .estimate import UNDEFINED, Estimate, format_number, wald
from .inputs import Flags, Floats, confidence_level, outcomes_and_scores


def threshold_table(y: ArrayLike, risk: ArrayLike) -> pd.DataFrame:
    """Count the 2x2 table at every threshold.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Risks, or scores on any scale.

    Returns
    -------
    DataFrame
        A row for each distinct score, from the highest to the lowest. Columns: `threshold`, `tp`,
        `fp`, `fn`, `tn`, `sensitivity`, `specificity` and `ppv`.

    Examples
    --------
    >>> threshold_table([1, 0, 1, 0], [0.8, 0.5, 0.5, 0.2])[["threshold", "tp", "fp"]]
       threshold  tp  fp
    0        0.8   1   0
    1        0.5   2   1
    2        0.2   2   2
    """
    event, score = outcomes_and_scores(y, risk)
    thresholds = np.unique(score)[::-1]
    tp, fp = count_flagged(score[event], thresholds), count_flagged(score[~event], thresholds)
    events, non_events = tp[-1], fp[-1]
    return pd.DataFrame(
        {
            "threshold": thresholds,
            "tp": tp,
            "fp": fp,
            "fn": events - tp,
            "tn": non_events - fp,
            "sensitivity": tp / (events or ratio("sensitivity", 0, 0, "patients with the event")),
            "specificity": (non_events - fp)
            / (non_events or ratio("specificity", 0, 0, "patients without the event")),
            "ppv": tp / (tp + fp),
        }
    )


@dataclass(frozen=True, repr=False)
class Youden:
    """The result of `youden`: a threshold, and how the score performs there.

    Attributes
    ----------
    threshold : float
        An observed score: the highest, if several tie.
    sensitivity, specificity : float
        At that threshold.
    j : float
        `sensitivity + specificity - 1`.
    """

    threshold: float
    sensitivity: float
    specificity: float
    j: float

    def __repr__(self) -> str:
        return (
            f"Youden(threshold={self.threshold:.4g}, sensitivity={self.sensitivity:.3f}, "
            f"specificity={self.specificity:.3f}, j={self.j:.3f})"
        )


def youden(y: ArrayLike, risk: ArrayLike) -> Youden:
    """Find the threshold with the largest J = sensitivity + specificity - 1 (Youden 1950).

    It takes no account of clinical harms.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Risks, or scores on any scale.

    Returns
    -------
    Youden
        The threshold, with its sensitivity, specificity and J.

    Examples
    --------
    >>> youden([0, 0, 1, 0, 1], [0.1, 0.2, 0.3, 0.4, 0.7])
    Youden(threshold=0.3, sensitivity=1.000, specificity=0.667, j=0.667)
    """
    table = threshold_table(y, risk)
    events, non_events = table.tp.iloc[-1], table.fp.iloc[-1]
    if events == 0 or non_events == 0:
        return Youden(math.nan, math.nan, math.nan, math.nan)
    # J times a constant, in whole numbers, so that rounding cannot break a tie.
    best = table.iloc[np.argmax(table.tp * non_events - table.fp * events)]
    sensitivity, specificity = float(best.sensitivity), float(best.specificity)
    return Youden(float(best.threshold), sensitivity, specificity, sensitivity + specificity - 1)


def average_precision(y: ArrayLike, risk: ArrayLike) -> float:
    """Measure ranking by the area under the precision-recall curve, taken in steps.

    It is the PPV at each threshold, weighted by the share of events first flagged there.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Risks, or scores on any scale.

    Returns
    -------
    float
        From 0 to 1. A constant score gets the prevalence.

    Examples
    --------
    >>> round(average_precision([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]), 3)
    0.833
    """
    event, score = outcomes_and_scores(y, risk)
    # Each event contributes the PPV at its own score.
    thresholds = np.sort(score[event])
    precision = count_flagged(thresholds, thresholds) / count_flagged(score, thresholds)
    return ratio("average_precision", precision.sum(), len(thresholds), "patients with the event")


def auroc(y: ArrayLike, risk: ArrayLike, *, level: float = 0.95) -> Estimate:
    """Measure ranking by the area under the ROC curve.

    It is the chance that a patient with the event scores higher than one without, a tie counting
    half. It runs from 0 to 1, and an inverted score stays below 0.5.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Risks, or scores on any scale.
    level : float
        The confidence level.

    Returns
    -------
    Estimate
        The area, with DeLong's (1988) interval, cut at 0 and 1. The interval is too narrow with few
        events, and has no width at an AUROC of 0 or 1.

    Examples
    --------
    >>> auroc([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.7, 0.8])
    0.889 (0.581 to 1.000)
    """
    event, score = outcomes_and_scores(y, risk)
    confidence_level(level)
    if not _has_pairs("auroc", event):
        return UNDEFINED
    wins, losses = _placements(np.sort(score.compress(event)), np.sort(score.compress(~event)))
    area = wald(wins.mean(), _delong_variance(wins, losses), level)
    return Estimate(area.value, float(np.maximum(area.low, 0)), float(np.minimum(area.high, 1)))


@dataclass(frozen=True, repr=False)
class Comparison(Estimate):
    """The result of `compare_auroc`: an Estimate of a difference, with its p-value.

    Attributes
    ----------
    value : float
        The first AUROC minus the second.
    low, high : float
        The ends of its confidence interval.
    p_value : float
        Two-sided, against no difference.
    """

    p_value: float

    def __repr__(self) -> str:
        return f"difference {self:.3f}, p = {format_number(self.p_value, '.2g')}"


def compare_auroc(
    y: ArrayLike, first: ArrayLike, second: ArrayLike, *, level: float = 0.95
) -> Comparison:
    """Test whether two scores differ in AUROC on the same patients (paired DeLong test).

    Two scores that rank everyone alike differ by 0, with p = 1.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    first, second : array-like
        Each model's risks, or scores on any scale.
    level : float
        The confidence level.

    Returns
    -------
    Comparison
        The first AUROC minus the second, with its interval and p-value.

    Examples
    --------
    >>> compare_auroc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6], [1, 5, 4, 3, 2, 6])
    difference 0.333 (-0.200 to 0.867), p = 0.22
    """
    event, first_score = outcomes_and_scores(y, first, "first")
    _, second_score = outcomes_and_scores(y, second, "second")
    confidence_level(level)
    if not _has_pairs("compare_auroc", event):
        return Comparison(math.nan, math.nan, math.nan, math.nan)
    change = _patient_placements(event, first_score) - _patient_placements(event, second_score)
    variance = _delong_variance(change[event], change[~event])
    gap = wald(change[event].mean(), variance, level)
    if variance != 0:
        p_value = math.erfc(abs(gap.value) / math.sqrt(2 * variance))
    elif gap.value == 0:
        p_value = 1.0
    else:
        p_value = undefined("p_value", "the difference has no variance in so few patients")
    return Comparison(gap.value, gap.low, gap.high, p_value)


def _has_pairs(measure: str, event: Flags) -> bool:
    if event.all() or not event.any():
        undefined(measure, f"there are no patients {'without' if event[0] else 'with'} the event")
        return False
    return True


def _placements(events: Floats, non_events: Floats) -> tuple[Floats, Floats]:
    """From sorted scores, the share of each patient's pairs that are in the right order."""
    below = np.searchsorted(non_events, events, side="left")
    # Searching is the slow step, so only the events that tie with a non-event search again.
    below_or_tied, tied = below.copy(), non_events.take(below, mode="clip") == events
    below_or_tied[tied] = np.searchsorted(non_events, events[tied], side="right")
    wins = (below + below_or_tied) / (2 * len(non_events))
    # Non-event i is beaten by each event that has more than i non-events below it.
    passed = np.bincount(np.concatenate([below, below_or_tied]), minlength=len(non_events) + 1)
    losses = 1 - np.cumsum(passed[:-1]) / (2 * len(events))
    return wins, losses


def _patient_placements(event: Flags, score: Floats) -> Floats:
    """The placements in the patients' own order, so that two scores can be paired."""
    order = np.argsort(score)
    events, non_events = order[event[order]], order[~event[order]]
    placement = np.empty(len(score))
    placement[events], placement[non_events] = _placements(score[events], score[non_events])
    return placement


def _delong_variance(wins: Floats, losses: Floats) -> float:
    if min(len(wins), len(losses)) < 2:
        warn("it needs two patients with the event and two without", "The AUROC", "has no interval")
        return math.nan
    return float(wins.var(ddof=1) / len(wins) + losses.var(ddof=1) / len(losses))
