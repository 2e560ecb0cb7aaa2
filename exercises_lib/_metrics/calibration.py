"""Whether risks can be taken at face value. These measures need risks from 0 to 1."""

import math
import warnings
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .cautions import collected_warnings, issue, ratio, undefined, warn
from .estimate import UNDEFINED, Estimate, wald
from .inputs import Flags, Floats, confidence_level, outcomes_and_risks


@dataclass(frozen=True, eq=False)
class Calibration:
    """The result of `calibration`: how far the risks are from what happened.

    Attributes
    ----------
    oe_ratio : Estimate
        Observed over expected events; ideally 1. The interval is by the delta method, on the log
        scale.
    intercept : Estimate
        From a logistic regression on the logit of the risk, with the slope fixed at 1; ideally 0.
        It has a Wald interval.
    slope : Estimate
        From the same regression with the slope free; ideally 1. It has a Wald interval.
    ici : float
        The integrated calibration index: the mean distance between a patient's risk and `curve`.
    curve : DataFrame
        Each distinct `risk`, and the smoothed share `observed` to have the event (lowess over two
        thirds of the patients, not cut at 0 or 1).
    notes : tuple of str
        The warnings that the fits raised.
    """

    oe_ratio: Estimate
    intercept: Estimate
    slope: Estimate
    ici: float
    curve: pd.DataFrame = field(repr=False)
    notes: tuple[str, ...]

    def _repr_markdown_(self) -> str:
        table = (
            "| Measure | Estimate (interval) | Ideal |\n|:--|--:|--:|\n"
            f"| O:E ratio | {self.oe_ratio:.2f} | 1 |\n"
            f"| Intercept | {self.intercept:.2f} | 0 |\n"
            f"| Slope | {self.slope:.2f} | 1 |\n"
            f"| ICI | {self.ici:.3f} | 0 |"
        )
        return "\n\n".join([table, *self.notes])


def calibration(y: ArrayLike, risk: ArrayLike, *, level: float = 0.95) -> Calibration:
    """Measure how closely predicted risks match what happened (Van Calster 2019).

    Risks of exactly 0 or 1 have no logit, so they are left out of the intercept and slope only. A
    fit that has no solution is NaN. Both raise a warning, and stay in `notes`.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Predicted risks, from 0 to 1.
    level : float
        The confidence level.

    Returns
    -------
    Calibration
        The O:E ratio, intercept, slope, ICI and smoothed curve.

    Examples
    --------
    >>> from exercises_lib import datasets
    >>> cohort = datasets.support()
    >>> calibration(cohort.died_180d, cohort.risk).slope
    0.921 (0.873 to 0.969)
    """
    event, risks = outcomes_and_risks(y, risk)
    with collected_warnings() as cautions:
        estimates = calibration_estimates(event, risks, confidence_level(level))
    for caution in cautions:
        issue(caution)
    notes = tuple(caution.in_words() for caution in cautions)
    curve, ici = smooth_calibration(event, risks)
    return Calibration(**estimates, ici=ici, curve=curve, notes=notes)


def calibration_estimates(event: Flags, risks: Floats, level: float) -> dict[str, Estimate]:
    estimates = {"oe_ratio": oe_ratio(event, risks, level)}
    certain = (risks == 0) | (risks == 1)
    if certain.any():
        warn(
            f"The intercept and slope leave out {certain.sum():,} risk(s) of exactly 0 or 1, "
            f"which have no logit; {np.sum(certain & (risks != event)):,} of those were wrong."
        )
        event, risks = event[~certain], risks[~certain]
    if event.all() or not event.any():
        undefined("The calibration fit", "it needs patients both with and without the event")
        return {**estimates, "intercept": UNDEFINED, "slope": UNDEFINED}
    logit = np.log(risks) - np.log1p(-risks)
    intercept, slope = _intercept(event, logit, level), _slope(event, logit, level)
    return {**estimates, "intercept": intercept, "slope": slope}


def oe_ratio(event: Flags, risks: Floats, level: float) -> Estimate:
    observed = int(event.sum())
    value = ratio("oe_ratio", observed, risks.sum(), "expected events")
    if observed == 0 and value == 0:
        warn("there are no patients with the event", "oe_ratio", "has no interval")
    if not value > 0:
        return Estimate(value, math.nan, math.nan)
    log = wald(math.log(value), np.sum((event - value * risks) ** 2) / observed**2, level)
    return Estimate(value, math.exp(log.low), math.exp(log.high))


def _intercept(event: Flags, logit: Floats, level: float) -> Estimate:
    from scipy.optimize import brentq
    from scipy.special import expit

    # The best-fitting shift is the one that makes expected events equal observed events.
    observed, widest = event.sum(), np.abs(logit).max() + 40
    shift = brentq(lambda a: expit(logit + a).sum() - observed, -widest, widest, xtol=1e-13)
    information = np.sum(expit(logit + shift) * expit(-logit - shift))
    return wald(shift, 1 / information, level)


def _slope(event: Flags, logit: Floats, level: float) -> Estimate:
    from statsmodels.discrete.discrete_model import Logit

    if logit.min() == logit.max():
        undefined("slope", "every patient has the same risk")
        return UNDEFINED
    if logit[event].min() >= logit[~event].max() or logit[event].max() <= logit[~event].min():
        undefined("slope", "the risks separate the outcomes, so the fit cannot converge")
        return UNDEFINED
    # Standardising keeps the fit stable when the risks are nearly all alike.
    spread = logit.std()
    design = np.column_stack([np.ones(len(logit)), (logit - logit.mean()) / spread])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Convergence is checked, and reported, just below.
        try:
            fit = Logit(event.astype(float), design).fit(disp=False, maxiter=100)
            if fit.mle_retvals["converged"] and np.isfinite(fit.bse[1]):
                return wald(fit.params[1] / spread, (fit.bse[1] / spread) ** 2, level)
        except np.linalg.LinAlgError:
            pass
    undefined("slope", "the fit did not converge")
    return UNDEFINED


def smooth_calibration(event: Flags, risks: Floats) -> tuple[pd.DataFrame, float]:
    """The smoothed curve at each distinct risk, and the ICI."""
    from statsmodels.nonparametric.smoothers_lowess import lowess

    distinct, position, patients = np.unique(risks, return_inverse=True, return_counts=True)
    observed = np.bincount(position, weights=event) / patients
    if len(distinct) > 1:
        # Tied patients share their event rate, so their order in the file cannot matter.
        with np.errstate(invalid="ignore", divide="ignore"):
            smooth = lowess(
                np.repeat(observed, patients),
                np.repeat(distinct, patients),
                frac=2 / 3,
                it=0,
                delta=0.01 * np.ptp(distinct),
                is_sorted=True,
                return_sorted=False,
            )
        observed = smooth[np.cumsum(patients) - 1]
    ici = float(np.average(np.abs(observed - distinct), weights=patients))
    return pd.DataFrame({"risk": distinct, "observed": observed}), ici


def brier(y: ArrayLike, risk: ArrayLike) -> float:
    """Score risks by their mean squared error: the Brier score.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Predicted risks, from 0 to 1.

    Returns
    -------
    float
        The mean of `(risk - y) ** 2`, from 0 (perfect) to 1.

    Examples
    --------
    >>> round(brier([1, 0], [0.8, 0.4]), 3)
    0.1
    """
    event, risks = outcomes_and_risks(y, risk)
    return float(np.mean((risks - event) ** 2))


def log_loss(y: ArrayLike, risk: ArrayLike) -> float:
    """Score risks in a way that punishes confident mistakes: the log loss.

    Nothing is clipped: a wrong risk of exactly 0 or 1 makes it infinite, with a warning.

    Parameters
    ----------
    y : array-like
        Outcomes: 1 for the event, otherwise 0.
    risk : array-like
        Predicted risks, from 0 to 1.

    Returns
    -------
    float
        The mean of minus the natural log of the probability given to what happened. 0 is perfect.

    Examples
    --------
    >>> round(log_loss([1, 0], [0.8, 0.4]), 3)
    0.367
    """
    event, risks = outcomes_and_risks(y, risk)
    given_to_outcome = np.where(event, risks, 1 - risks)
    if impossible := np.sum(given_to_outcome == 0):
        warn(f"{impossible:,} risk(s) of exactly 0 or 1 were wrong", "log_loss", "is infinite")
        return math.inf
    return float(-np.mean(np.log(given_to_outcome)))
