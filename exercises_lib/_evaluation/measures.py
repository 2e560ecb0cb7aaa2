"""Every number in an evaluation. The field names are the keys of the JSON, so they stay."""

from dataclasses import dataclass

from .._metrics.calibration import brier, calibration, log_loss
from .._metrics.counts import Confusion, confusion
from .._metrics.estimate import Estimate
from .._metrics.groups import rate_estimates
from .._metrics.inputs import Flags, Floats
from .._metrics.ranking import Comparison, auroc, average_precision, compare_auroc
from . import benefit, curves, subgroups
from .limits import LEVEL


@dataclass(frozen=True)
class CalibrationSummary:
    expected_events: float
    oe_ratio: Estimate
    intercept: Estimate
    slope: Estimate
    ici: float
    curve: dict[str, list[float]]
    bands: list[curves.Band]


@dataclass(frozen=True)
class Model:
    name: str
    auroc: Estimate
    average_precision: float
    roc_curve: dict[str, list[float]]
    calibration: CalibrationSummary
    brier: float
    log_loss: float
    confusion: Confusion
    rates: dict[str, Estimate]
    net_benefit: benefit.NetBenefit
    decision_curve: list[benefit.NetBenefit]
    groups: list[subgroups.Group]
    gaps: list[subgroups.Gap]

    @property
    def events(self) -> int:
        return self.confusion.tp + self.confusion.fn

    @property
    def non_events(self) -> int:
        return self.confusion.fp + self.confusion.tn


@dataclass(frozen=True)
class Difference:
    """The first model minus the second, on the same patients."""

    first: str
    second: str
    auroc: Comparison
    net_benefit: Estimate


def measure_model(
    name: str, event: Flags, risks: Floats, threshold: float, members: subgroups.GroupRows | None
) -> Model:
    fit = calibration(event, risks)
    table = confusion(event, risks, threshold=threshold)
    groups, gaps = (
        ([], []) if members is None else subgroups.measure_groups(event, risks, members, threshold)
    )
    return Model(
        name=name,
        auroc=auroc(event, risks),
        average_precision=average_precision(event, risks),
        roc_curve=curves.roc_points(event, risks),
        calibration=CalibrationSummary(
            expected_events=float(risks.sum()),
            oe_ratio=fit.oe_ratio,
            intercept=fit.intercept,
            slope=fit.slope,
            ici=fit.ici,
            curve=curves.calibration_points(fit.curve, risks),
            bands=curves.risk_bands(event, risks),
        ),
        brier=brier(event, risks),
        log_loss=log_loss(event, risks),
        confusion=table,
        rates=rate_estimates(table, LEVEL),
        net_benefit=benefit.net_benefit(table, threshold),
        decision_curve=benefit.net_benefit_curve(
            event, risks, curves.decision_thresholds(threshold)
        ),
        groups=groups,
        gaps=gaps,
    )


def measure_differences(
    event: Flags, risks: dict[str, Floats], threshold: float
) -> list[Difference]:
    first, *others = risks
    return [
        Difference(
            first,
            other,
            compare_auroc(event, risks[first], risks[other]),
            benefit.net_benefit_difference(event, risks[first], risks[other], threshold),
        )
        for other in others
    ]
