"""Predictive values by Bayes' rule."""

import numpy as np
from numpy.typing import ArrayLike

from .cautions import undefined
from .inputs import Floats, proportions


def ppv(sensitivity: ArrayLike, specificity: ArrayLike, prevalence: ArrayLike) -> float | Floats:
    """The positive predictive value: the chance of disease after a positive result.

    `sens * prev / (sens * prev + (1 - spec) * (1 - prev))`, from 0 to 1. Given arrays, it
    returns an array.

    >>> round(ppv(0.95, 0.95, 0.01), 3)
    0.161
    """
    sens, spec, prev = _checked(sensitivity, specificity, prevalence)
    return _share("ppv", sens * prev, (1 - spec) * (1 - prev), "positive results")


def npv(sensitivity: ArrayLike, specificity: ArrayLike, prevalence: ArrayLike) -> float | Floats:
    """The negative predictive value: the chance of no disease after a negative result.

    `spec * (1 - prev) / (spec * (1 - prev) + (1 - sens) * prev)`, from 0 to 1. Given arrays,
    it returns an array.

    >>> npv(0.95, 0.95, [0.5, 0.1]).round(3)
    array([0.95 , 0.994])
    """
    sens, spec, prev = _checked(sensitivity, specificity, prevalence)
    return _share("npv", spec * (1 - prev), (1 - sens) * prev, "negative results")


def _checked(sensitivity: ArrayLike, specificity: ArrayLike, prevalence: ArrayLike) -> list[Floats]:
    given = {"sensitivity": sensitivity, "specificity": specificity, "prevalence": prevalence}
    arrays = [proportions(name, values) for name, values in given.items()]
    try:
        return list(np.broadcast_arrays(*arrays))
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(values)}" for name, values in given.items())
        raise ValueError(
            f"The shapes do not match: {shapes}. Pass single numbers or arrays of one length."
        ) from None


def _share(measure: str, true: Floats, false: Floats, results: str) -> float | Floats:
    if np.any(true + false == 0):
        undefined(measure, f"there are no {results}")
    with np.errstate(invalid="ignore"):
        share = true / (true + false)
    return float(share) if share.ndim == 0 else share
