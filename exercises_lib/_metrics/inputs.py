"""Turn what users pass into clean arrays, or say exactly what is wrong with it."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def column(name: str, values: ArrayLike) -> NDArray[Any]:
    """One value per patient, none of them missing."""
    # As objects, a NaN in a list of words stays missing instead of becoming the word "nan".
    array = np.asarray(values)
    if array.dtype.kind in "US" and not isinstance(values, np.ndarray):
        array = np.asarray(values, dtype=object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        fix = "Pass a list, an array or one column of a table."
        if array.ndim == 2 and array.shape[1] == 2:
            fix = "If this came from predict_proba, pass its second column: [:, 1]."
        raise ValueError(f"{name} needs one value per patient, but has shape {array.shape}. {fix}")
    if len(array) == 0:
        raise ValueError(f"{name} is empty. Pass at least one patient.")
    missing = pd.isna(array)
    if np.ma.isMaskedArray(values):
        missing |= np.ma.getmaskarray(values).ravel()
    if missing.any():
        raise ValueError(
            f"{name} has {missing.sum():,} missing value(s), the first at position "
            f"{missing.argmax()}. Drop or impute those patients, and report how many there were."
        )
    return array


def numbers(name: str, values: ArrayLike, *, fix: str = "Convert it to numbers first.") -> Floats:
    array = column(name, values)
    if array.dtype.kind not in "biuf":
        for value in array.tolist():
            if not isinstance(value, Real | np.bool_):
                raise ValueError(f"{name} holds {value!r}, which is not a number. {fix}")
    return array.astype(float, copy=False)


def outcomes_and_scores(y: ArrayLike, risk: ArrayLike, name: str = "risk") -> tuple[Flags, Floats]:
    """Outcomes as booleans, and finite scores on any scale."""
    outcome = numbers("y", y, fix='Code the event as 1 and the rest as 0, such as y == "yes".')
    score = numbers(name, risk)
    same_length(name, score, outcome)
    event = outcome == 1
    other = ~event & (outcome != 0)
    if other.any():
        fix = "Code the event as 1 and the rest as 0, such as y == 2 or y > 0."
        if np.isin(score, (0, 1)).all():
            fix = f"The arguments look swapped: pass y first and {name} second."
        raise ValueError(f"y must hold only 0 and 1, but holds {outcome[other][0]:g}. {fix}")
    if np.isinf(score).any():
        raise ValueError(f"{name} holds {score[np.isinf(score)][0]}. Pass finite scores.")
    return event, score


def outcomes_and_risks(y: ArrayLike, risk: ArrayLike, name: str = "risk") -> tuple[Flags, Floats]:
    """Outcomes as booleans, and probabilities."""
    event, score = outcomes_and_scores(y, risk, name)
    return event, proportions(name, score)


def same_length(name: str, values: NDArray[Any], y: NDArray[Any]) -> None:
    if len(values) != len(y):
        raise ValueError(
            f"y has {len(y):,} values but {name} has {len(values):,}. "
            "Pass the same patients in the same order."
        )


def proportions(name: str, values: ArrayLike) -> Floats:
    """Numbers from 0 to 1, in any shape."""
    array = numbers(name, np.ravel(values)).reshape(np.shape(values))
    lowest, highest = array.min(), array.max()
    if lowest < 0 or highest > 1:
        fix = "Pass probabilities, not raw scores or log-odds."
        if lowest >= 0 and highest <= 100:
            fix = "If these are percentages, divide by 100."
        offender = lowest if lowest < 0 else highest
        raise ValueError(f"{name} must be from 0 to 1, but holds {offender:.10g}. {fix}")
    return array


def one_number(name: str, value: Any) -> float:
    if not isinstance(value, Real) or np.isnan(float(value)):
        raise ValueError(f"{name} must be one number, such as 0.2, but is {value!r}.")
    return float(value)


def confidence_level(level: float) -> float:
    if not 0 < one_number("level", level) < 1:
        raise ValueError(f"level must be between 0 and 1, but is {level!r}. For 95%, pass 0.95.")
    return float(level)
