"""The 2x2 table at one threshold, and the rates that come from it."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .cautions import collected_warnings, ratio
from .estimate import UNDEFINED, Estimate, format_number, wilson
from .inputs import one_number, outcomes_and_scores


@dataclass(frozen=True)
class Confusion:
    """The result of `confusion`: a 2x2 table, and the measures that come from it.

    A measure with an empty denominator is NaN, and warns only when you ask for it.

    Attributes
    ----------
    tp, fp, fn, tn : int
        True positives, false positives, false negatives and true negatives.
    sensitivity, specificity : float
        `tp / (tp + fn)` and `tn / (tn + fp)`.
    ppv, npv : float
        The predictive values: `tp / (tp + fp)` and `tn / (tn + fn)`.
    accuracy, flag_rate : float
        The share of patients who are classified correctly, and the share who are flagged.
    f1 : float
        `2 * tp / (2 * tp + fp + fn)`, from 0 to 1.
    mcc : float
        Matthews' correlation between flag and outcome, from -1 to 1.
    lr_positive, lr_negative : float
        The likelihood ratios: `sensitivity / (1 - specificity)` and
        `(1 - sensitivity) / specificity`.
    """

    tp: int
    fp: int
    fn: int
    tn: int

    def _fractions(self) -> dict[str, tuple[int, int, str]]:
        tp, fp, fn, tn = self.tp, self.fp, self.fn, self.tn
        return {
            "sensitivity": (tp, tp + fn, "patients with the event"),
            "specificity": (tn, tn + fp, "patients without the event"),
            "ppv": (tp, tp + fp, "flagged patients"),
            "npv": (tn, tn + fn, "unflagged patients"),
            "accuracy": (tp + tn, tp + fp + fn + tn, "patients"),
            "flag_rate": (tp + fp, tp + fp + fn + tn, "patients"),
        }

    def _rate(self, name: str) -> float:
        return ratio(name, *self._fractions()[name])

    @property
    def sensitivity(self) -> float:
        return self._rate("sensitivity")

    @property
    def specificity(self) -> float:
        return self._rate("specificity")

    @property
    def ppv(self) -> float:
        return self._rate("ppv")

    @property
    def npv(self) -> float:
        return self._rate("npv")

    @property
    def accuracy(self) -> float:
        return self._rate("accuracy")

    @property
    def flag_rate(self) -> float:
        return self._rate("flag_rate")

    @property
    def f1(self) -> float:
        return ratio("f1", 2 * self.tp, 2 * self.tp + self.fp + self.fn, "events and no flags")

    @property
    def mcc(self) -> float:
        tp, fp, fn, tn = self.tp, self.fp, self.fn, self.tn
        margins = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
        return ratio("mcc", tp * tn - fp * fn, margins, "patients in one row or column")

    @property
    def lr_positive(self) -> float:
        return ratio("lr_positive", self.sensitivity, 1 - self.specificity, "false positives")

    @property
    def lr_negative(self) -> float:
        return ratio("lr_negative", 1 - self.sensitivity, self.specificity, "true negatives")

    def interval(self, rate: str, *, level: float = 0.95) -> Estimate:
        """Give one of the table's proportions with its confidence interval.

        Parameters
        ----------
        rate : str
            `"sensitivity"`, `"specificity"`, `"ppv"`, `"npv"`, `"accuracy"` or `"flag_rate"`.
        level : float
            The confidence level.

        Returns
        -------
        Estimate
            The proportion, with its Wilson interval.

        Examples
        --------
        >>> Confusion(tp=2, fp=1, fn=1, tn=1).interval("sensitivity")
        0.667 (0.208 to 0.939)
        """
        fractions = self._fractions()
        if rate not in fractions:
            raise ValueError(f"rate is {rate!r}. Choose one of: {', '.join(fractions)}.")
        if math.isnan(self._rate(rate)):
            return UNDEFINED
        count, total, _ = fractions[rate]
        return wilson(count, total, level)

    def _repr_markdown_(self) -> str:
        with collected_warnings():
            rates = [
                format_number(r, ".1%")
                for r in (self.sensitivity, self.specificity, self.ppv, self.npv)
            ]
        return (
            "| | Event | No event |\n|:--|--:|--:|\n"
            f"| **Flagged** | {self.tp:,} | {self.fp:,} |\n"
            f"| **Not flagged** | {self.fn:,} | {self.tn:,} |\n\n"
            "Sensitivity {}, specificity {}, PPV {}, NPV {}.".format(*rates)
        )


def confusion(y: ArrayLike, risk: ArrayLike, *, threshold: float) -> Confusion:
    """Count the 2x2 table at one threshold.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Risks, or scores on any scale.
    threshold : float
        Patients with this risk or more are flagged.

    Returns
    -------
    Confusion
        The four counts, with sensitivity, specificity and the other measures of the table.

    Examples
    --------
    >>> table = confusion([1, 1, 1, 0, 0], [0.9, 0.3, 0.2, 0.4, 0.1], threshold=0.3)
    >>> table
    Confusion(tp=2, fp=1, fn=1, tn=1)
    >>> table.specificity
    0.5
    """
    event, score = outcomes_and_scores(y, risk)
    flagged = score >= one_number("threshold", threshold)
    return Confusion(
        tp=int(np.sum(flagged & event)),
        fp=int(np.sum(flagged & ~event)),
        fn=int(np.sum(~flagged & event)),
        tn=int(np.sum(~flagged & ~event)),
    )


def count_flagged(scores: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """How many scores are at or above each threshold: one sort serves them all."""
    return len(scores) - np.searchsorted(np.sort(scores), thresholds, side="left")
