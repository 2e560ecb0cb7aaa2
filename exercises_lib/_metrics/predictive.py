"""Predictive values by Bayes' rule."""

import numpy as np
from numpy.typing import ArrayLike

from .cautions import undefined
from .inputs import Floats, proportions


def ppv(sensitivity: ArrayLike, specificity: ArrayLike, prevalence: ArrayLike) -> float | Floats:
    """Find the chance of disease after a positive result: the positive predictive value.

    By Bayes' rule it is `sens * prev / (sens * prev + (1 - spec) * (1 - prev))`.

    Parameters
    ----------
    sensitivity, specificity : float or array-like
        The test's, from 0 to 1.
    prevalence : float or array-like
        The chance of disease before the test, from 0 to 1.

    Returns
    -------
    float or array
        From 0 to 1. Given arrays, it returns an array.

    Examples
    --------
    >>> round(ppv(0.95, 0.95, 0.01), 3)
    0.161
    """
    sens, spec, prev = _matching_arrays(sensitivity, specificity, prevalence)
    return _share_true("ppv", sens * prev, (1 - spec) * (1 - prev), "positive results")


def npv(sensitivity: ArrayLike, specificity: ArrayLike, prevalence: ArrayLike) -> float | Floats:
    """Find the chance of no disease after a negative result: the negative predictive value.

    By Bayes' rule it is `spec * (1 - prev) / (spec * (1 - prev) + (1 - sens) * prev)`.

    Parameters
    ----------
    sensitivity, specificity : float or array-like
        The test's, from 0 to 1.
    prevalence : float or array-like
        The chance of disease before the test, from 0 to 1.

    Returns
    -------
    float or array
        From 0 to 1. Given arrays, it returns an array.

    Examples
    --------
    >>> npv(0.95, 0.95, [0.5, 0.1]).round(3)
    array([0.95 , 0.994])
    """
    sens, spec, prev = _matching_arrays(sensitivity, specificity, prevalence)
    return _share_true("npv", spec * (1 - prev), (1 - sens) * prev, "negative results")


def _matching_arrays(
    sensitivity: ArrayLike, specificity: ArrayLike, prevalence: ArrayLike
) -> list[Floats]:
    given = {"sensitivity": sensitivity, "specificity": specificity, "prevalence": prevalence}
    arrays = [proportions(name, values) for name, values in given.items()]
    try:
        return list(np.broadcast_arrays(*arrays))
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(values)}" for name, values in given.items())
        raise ValueError(
            f"The shapes do not match: {shapes}. Pass single numbers or arrays of one length."
        ) from None


def _share_true(measure: str, true: Floats, false: Floats, results: str) -> float | Floats:
    if np.any(true + false == 0):
        undefined(measure, f"there are no {results}")
    with np.errstate(invalid="ignore"):
        share = true / (true + false)
    return float(share) if share.ndim == 0 else share
