"""Measures for judging clinical prediction models, written to be read.

Outcomes come first, then predictions; options are keyword-only. Lists, arrays and pandas
Series all work and are paired by position. A patient is flagged when ``risk >= threshold``.
"""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from . import datasets
from ._evaluation.checklist import evaluate
from ._evaluation.result import Evaluation
from ._metrics.calibration import Calibration, brier, calibration, log_loss
from ._metrics.counts import Confusion, confusion
from ._metrics.estimate import Estimate
from ._metrics.groups import by_group, fairness_gaps
from ._metrics.net_benefit import decision_curve
from ._metrics.predictive import npv, ppv
from ._metrics.ranking import (
    Comparison,
    Youden,
    auroc,
    average_precision,
    compare_auroc,
    threshold_table,
    youden,
)
from ._metrics.resampling import bootstrap

if TYPE_CHECKING:
    from . import plots

__all__ = [
    "Calibration",
    "Comparison",
    "Confusion",
    "Estimate",
    "Evaluation",
    "Youden",
    "auroc",
    "average_precision",
    "bootstrap",
    "brier",
    "by_group",
    "calibration",
    "compare_auroc",
    "confusion",
    "datasets",
    "decision_curve",
    "evaluate",
    "fairness_gaps",
    "log_loss",
    "npv",
    "plots",
    "ppv",
    "threshold_table",
    "youden",
]


def __getattr__(name: str) -> ModuleType:
    # matplotlib is slow to import, so it waits until a plot is wanted.
    if name == "plots":
        return import_module(".plots", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
