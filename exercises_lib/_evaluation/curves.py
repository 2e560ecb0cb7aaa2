"""What the figures draw. Points lie on fixed grids or stand for bands, never for one patient."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._metrics.estimate import Estimate, wilson
from .._metrics.inputs import Flags, Floats
from .._metrics.ranking import threshold_table
from .limits import LEVEL, SMALLEST_BAND

_ROUND_LIMITS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0)


@dataclass(frozen=True)
class Band:
    """Patients with similar risks."""

    n: int
    mean_risk: float
    observed: Estimate


def round_limit(value: float) -> float:
    """A round end for an axis that must reach `value`, and no further than 1."""
    return next((limit for limit in _ROUND_LIMITS if limit >= value), 1.0)


def decision_thresholds(threshold: float) -> Floats:
    """From near 0 to about twice the chosen threshold, which is among them."""
    # Rounding makes 0.3 the same number as a risk that was typed as 0.3.
    grid = np.round(np.arange(1, 51) / 50 * round_limit(2 * threshold), 10)
    return np.union1d(grid[grid <= 0.9], [threshold])


def roc_points(event: Flags, risks: Floats) -> dict[str, list[float]]:
    if event.all() or not event.any():
        return {"false_positive_rate": [], "sensitivity": []}
    table, grid = threshold_table(event, risks), np.arange(201) / 200
    height = np.interp(grid, np.r_[0, table.fp / table.fp.iloc[-1]], np.r_[0, table.sensitivity])
    return {"false_positive_rate": [0.0, *grid.tolist()], "sensitivity": [0.0, *height.tolist()]}


def calibration_points(curve: pd.DataFrame, risks: Floats) -> dict[str, list[float]]:
    """The smoothed curve over the middle 98% of risks: its ends rest on too few patients."""
    lowest, highest = np.quantile(risks, [0.01, 0.99])
    grid = np.round(np.arange(101) / 100 * round_limit(highest), 10)
    grid = grid[(grid >= lowest) & (grid <= highest)]
    return {"risk": grid.tolist(), "observed": np.interp(grid, curve.risk, curve.observed).tolist()}


def risk_bands(event: Flags, risks: Floats) -> list[Band]:
    """Up to ten bands of about equal size. Tied risks stay together."""
    ordered, n = np.sort(risks), len(risks)
    starts = [0]
    for start in np.searchsorted(ordered, ordered[np.arange(1, 10) * n // 10]).tolist():
        if min(start - starts[-1], n - start) >= SMALLEST_BAND:
            starts.append(start)
    if n < SMALLEST_BAND:
        return []
    events = np.diff(np.searchsorted(np.sort(risks[event]), [*ordered[starts], np.inf]))
    return [
        Band(len(band), float(band.mean()), wilson(int(count), len(band), LEVEL))
        for band, count in zip(np.split(ordered, starts[1:]), events, strict=True)
    ]
