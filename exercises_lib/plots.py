"""Figures for the library's measures.

Each function draws on `ax` (a new figure if none is given), returns the Axes and never calls
`show()`. Call one again on the same Axes to overlay another model or group: each curve gets
its own colour and dash pattern.
"""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, PercentFormatter
from numpy.typing import ArrayLike

from . import _style
from ._metrics import inputs, net_benefit, predictive, ranking
from ._metrics.calibration import smooth_calibration
from ._metrics.cautions import collected_warnings
from ._metrics.estimate import show

__all__ = [
    "by_group",
    "calibration",
    "decision_curve",
    "distributions",
    "precision_recall",
    "predictive_values",
    "roc",
    "tradeoff",
]

_UNIT = (-0.02, 1.02)
_SQUARE, _WIDE = (4.8, 4.6), (6.4, 3.8)


def roc(y: ArrayLike, risk: ArrayLike, *, label: str = "Model", ax: Axes | None = None) -> Axes:
    """The ROC curve, with its area in the legend."""
    table = ranking.threshold_table(y, risk)
    with collected_warnings():
        area = show(ranking.auroc(y, risk).value, ".2f")
    ax = _axes(ax, _SQUARE)
    x, height = np.r_[0, 1 - table.specificity], np.r_[0, table.sensitivity]
    _curve(ax, x, height, f"{label} (AUROC {area})")
    _guide(ax, [0, 1], [0, 1])
    ax.set(xlim=_UNIT, ylim=_UNIT, aspect="equal")
    return _finish(ax, "1 − specificity (false-positive rate)", "Sensitivity", "lower right")


def precision_recall(
    y: ArrayLike, risk: ArrayLike, *, label: str = "Model", ax: Axes | None = None
) -> Axes:
    """The precision-recall curve in steps, above a dotted line at the prevalence."""
    table = ranking.threshold_table(y, risk)
    area = show(ranking.average_precision(y, risk), ".2f")
    ax = _axes(ax, _SQUARE)
    recall, precision = np.r_[0, table.sensitivity], np.r_[table.ppv.iloc[0], table.ppv]
    _curve(ax, recall, precision, f"{label} (AP {area})", drawstyle="steps-pre")
    _guide(ax, [0, 1], [precision[-1]] * 2)
    ax.set(xlim=_UNIT, ylim=_UNIT, aspect="equal")
    return _finish(ax, "Sensitivity (recall)", "PPV (precision)", "best")


def tradeoff(y: ArrayLike, risk: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Sensitivity and specificity against the threshold."""
    table = ranking.threshold_table(y, risk).iloc[::-1]
    ax = _axes(ax, _WIDE)
    for rate in ("sensitivity", "specificity"):
        _curve(ax, table.threshold, table[rate], rate.capitalize(), drawstyle="steps-pre")
    ax.set(ylim=_UNIT)
    return _finish(ax, "Threshold", "Proportion classified correctly", "lower center")


def distributions(
    y: ArrayLike, risk: ArrayLike, *, threshold: float | None = None, ax: Axes | None = None
) -> Axes:
    """Histograms of the scores of patients with and without the event."""
    event, score = inputs.outcomes_and_scores(y, risk)
    ax = _axes(ax, _WIDE)
    edges = np.histogram_bin_edges(score, bins=25).tolist()
    ax.hist(score[~event], edges, color=_style.NO_EVENT, alpha=0.45, label="No event")
    ax.hist(score[event], edges, histtype="step", color=_style.EVENT, hatch="////", label="Event")
    if threshold is not None:
        ax.axvline(inputs.one_number("threshold", threshold), color=_style.INK, label="Threshold")
    return _finish(ax, "Score", "Patients", "best")


def predictive_values(sensitivity: float, specificity: float, *, ax: Axes | None = None) -> Axes:
    """One test's PPV and NPV at prevalences from 0.1% to 50%, on a log scale."""
    prevalence = np.geomspace(0.001, 0.5, 200)
    curves = {
        "PPV": predictive.ppv(sensitivity, specificity, prevalence),
        "NPV": predictive.npv(sensitivity, specificity, prevalence),
    }
    ax = _axes(ax, _WIDE)
    for name, values in curves.items():
        _curve(ax, prevalence, values, name)
    ax.set(xscale="log", ylim=_UNIT, xticks=[0.001, 0.01, 0.1, 0.5])
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:g}%"))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    return _finish(ax, "Prevalence (log scale)", "Predictive value", "lower right")


def calibration(
    y: ArrayLike, risk: ArrayLike, *, label: str = "Model", ax: Axes | None = None
) -> Axes:
    """The smoothed calibration curve. Beneath it are the first model's risks, by outcome."""
    event, risks = inputs.outcomes_and_risks(y, risk)
    curve, _ = smooth_calibration(event, risks)
    ax = _axes(ax, (4.8, 5.4))
    if not _curves_on(ax):
        _risk_strip(ax, event, risks)
    _curve(ax, curve.risk, curve.observed, label, marker="o" if len(curve) == 1 else "")
    _guide(ax, [0, 1], [0, 1])
    ax.set(xlim=_UNIT, ylim=(-0.26, 1.04), yticks=np.linspace(0, 1, 6), aspect="equal")
    return _finish(ax, "Predicted risk", "Observed proportion", "upper left")


def decision_curve(
    y: ArrayLike,
    risk: ArrayLike,
    *,
    thresholds: ArrayLike,
    label: str = "Model",
    ax: Axes | None = None,
) -> Axes:
    """Net benefit against the threshold, beside treating everyone and treating no one."""
    table = net_benefit.decision_curve(y, risk, thresholds=thresholds).sort_values("threshold")
    ax = _axes(ax, _WIDE)
    if not _curves_on(ax):
        ax.plot(table.threshold, table.treat_all, label="Treat all", **_style.GUIDE)
        ax.plot(table.threshold, table.treat_none, label="Treat none", **_style.TREAT_NONE)
    _curve(ax, table.threshold, table.model, label)
    # Treating everyone plunges at high thresholds, so the models alone set the lower limit.
    models = np.concatenate([line.get_ydata() for line in _curves_on(ax)])
    top = max(models.max(), table.treat_all.max(), 0.01)
    ax.set(ylim=(max(min(models.min(), 0), -top) - 0.12 * top, 1.08 * top))
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{100 * x:g}%"))
    ax.yaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{1000 * x:.4g}".replace("-", "−")))
    return _finish(ax, "Threshold", "Net benefit per 1,000 patients", "best")


def by_group(table: pd.DataFrame, *, measure: str = "auroc", ax: Axes | None = None) -> Axes:
    """One measure from a `by_group` or `fairness_gaps` table, as points with intervals."""
    measures = [name for name in table.columns if f"{name}_low" in table.columns]
    if measure not in measures:
        raise ValueError(f"measure is {measure!r}. This table has: {', '.join(measures)}.")
    ax = _axes(ax, (6.4, 1.2 + 0.4 * len(table)))
    rows = np.arange(len(table))
    ax.hlines(rows, table[f"{measure}_low"], table[f"{measure}_high"], color=_style.BLUE, lw=2)
    ax.plot(table[measure], rows, color=_style.BLUE, marker="o", linestyle="none")
    ax.set_yticks(rows, [_literal(name) for name in table.index])
    ax.set(ylim=(len(table) - 0.5, -0.5))
    names = {"auroc": "AUROC", "ppv": "PPV", "npv": "NPV", "oe_ratio": "O:E ratio"}
    title = names.get(measure, measure.replace("_", " ").capitalize())
    if "reference" in table.columns:
        ax.axvline(0, **_style.GUIDE)
        title += f": gap from {_literal(table.reference.iloc[0])}"
    return _finish(ax, title, "", None)


def _risk_strip(ax: Axes, event: inputs.Flags, risks: inputs.Floats) -> None:
    edges, baseline, height = np.arange(51) / 50, -0.14, 0.1
    up, down = (np.histogram(risks[rows], edges)[0] for rows in (event, ~event))
    scale = height / max(up.max(), down.max())
    ax.stairs(baseline + up * scale, edges, baseline=baseline, fill=True, color=_style.EVENT)
    ax.stairs(baseline - down * scale, edges, baseline=baseline, fill=True, color=_style.NO_EVENT)
    for text, y in (("Event", baseline + 0.06), ("No event", baseline - 0.06)):
        ax.text(1.03, y, text, va="center", fontsize="small", color=_style.INK)


def _axes(ax: Axes | None, size: tuple[float, float]) -> Axes:
    return ax if ax is not None else plt.subplots(figsize=size, layout="constrained")[1]


def _curves_on(ax: Axes) -> list[Any]:
    return [line for line in ax.lines if (line.get_gid() or "").startswith("curve-")]


def _curve(ax: Axes, x: ArrayLike, y: ArrayLike, label: str, **options: Any) -> None:
    drawn = len(_curves_on(ax))
    style = _style.SERIES[drawn % len(_style.SERIES)]
    ax.plot(x, y, label=_literal(label), gid=f"curve-{drawn}", linewidth=2, **style, **options)


def _guide(ax: Axes, x: list[float], y: list[float]) -> None:
    if not any(np.array_equal(line.get_ydata(), y) for line in ax.lines):
        ax.plot(x, y, **_style.GUIDE)


def _literal(text: object) -> str:
    """matplotlib reads $...$ as mathematics, and hides a label that starts with _."""
    escaped = str(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def _finish(ax: Axes, xlabel: str, ylabel: str, legend: Any) -> Axes:
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    if legend:
        ax.legend(loc=legend, frameon=False)
    return ax
