"""What the numbers mean, in plain words.

A headline gives a verdict only when the whole interval is on one side. Otherwise it says
that the data cannot tell, which is never the same as saying that all is well.
"""

import math
from dataclasses import dataclass, field

from .._metrics.estimate import Estimate
from .limits import FEWEST_FOR_A_VERDICT, FEWEST_TO_CONCLUDE
from .measures import Difference, Model
from .subgroups import Gap
from .wording import (
    NAMES,
    counted,
    exact_percent,
    number,
    percent,
    quoted,
    value_and_interval,
    with_interval,
)


@dataclass(frozen=True)
class Reading:
    headline: str
    detail: str
    points: list[str] = field(default_factory=list)


_NO_GROUPS = Reading(
    "Subgroups were not checked, because none were given.",
    "A good overall result can hide a poor one in part of the population.",
)


def interval_side(estimate: Estimate, null: float) -> int:
    """1 if the whole interval is above `null`, -1 if it is below, and otherwise 0."""
    if not estimate.low < estimate.high:  # No interval, or one with no width.
        return 0
    return int(estimate.low > null) - int(estimate.high < null)


def _scarcer(events: int, non_events: int) -> tuple[int, str]:
    """How many patients had the rarer outcome, and what to call them."""
    return min((events, "events"), (non_events, "patients without the event"))


def _too_few(model: Model, purpose: str) -> str | None:
    """The headline that takes a verdict's place, if the sample cannot bear one."""
    fewest, scarce = _scarcer(model.events, model.non_events)
    return f"There are too few {scarce} to {purpose}." if fewest < FEWEST_FOR_A_VERDICT else None


def sample_warnings(events: int, n: int) -> list[str]:
    fewest, scarce = _scarcer(events, n - events)
    if fewest >= FEWEST_TO_CONCLUDE:
        return []
    message = (
        f"Too few {scarce} to conclude: {fewest}. The usual minimum for a validation is "
        f"{FEWEST_TO_CONCLUDE} patients with the event and {FEWEST_TO_CONCLUDE} without, and many "
        "need more. Treat every result as provisional."
    )
    if fewest < FEWEST_FOR_A_VERDICT:
        message += " With so few, the intervals for AUROC and calibration may be too narrow."
    return [message]


def read_sample(events: int, n: int, prevalence: Estimate) -> Reading:
    return Reading(
        f"{events:,} of {counted(n, 'patient')} had the event.",
        f"That is {with_interval('prevalence', prevalence)}. Calibration, predictive values and "
        "net benefit all change where the event is more or less common.",
    )


def read_model(model: Model, grouped: bool) -> dict[str, Reading]:
    return {
        "ranking": _ranking(model),
        "calibration": _calibration(model),
        "threshold": _threshold(model),
        "groups": _groups(model) if grouped else _NO_GROUPS,
        "net_benefit": _net_benefit(model),
    }


def _ranking(model: Model) -> Reading:
    area = model.auroc
    if math.isnan(area.value):
        return Reading("Ranking cannot be judged.", "It needs patients with and without the event.")
    detail = (
        "Take one patient who had the event and one who did not. The first has the higher risk in "
        f"{percent(area.value)} of such pairs, a tie counting half. Chance gives 50%. This says "
        "nothing of whether the risks themselves are right."
    )
    if too_few := _too_few(model, "judge ranking"):
        return Reading(too_few, detail)
    if area.value in (0, 1):
        return Reading(
            f"The risks separate the outcomes {'perfectly' if area.value else 'backwards'} here.",
            f"{detail} The interval then has no width, and understates the uncertainty. Check how "
            "the outcome is coded, and that it has not leaked into the predictions.",
        )
    direction = interval_side(area, 0.5)
    if direction < 0:
        detail += " Check that the outcome and the risks refer to the same event."
    headlines = {
        1: "The model ranks patients better than chance",
        0: "These data do not show that the model ranks better than chance",
        -1: "The model ranks patients the wrong way round",
    }
    value, _ = value_and_interval("auroc", area)
    return Reading(f"{headlines[direction]} (AUROC {value}).", detail)


def _calibration(model: Model) -> Reading:
    fit = model.calibration
    expected = number(fit.expected_events, 0 if fit.expected_events >= 100 else 1)
    detail = [f"The risks add up to {expected} expected events, against {model.events:,} observed."]
    if too_few := _too_few(model, "judge calibration"):
        return Reading(too_few, detail[0])
    faults = []
    ratio, _ = value_and_interval("oe_ratio", fit.oe_ratio)
    slope, slope_interval = value_and_interval("slope", fit.slope)
    if level := interval_side(fit.oe_ratio, 1):
        faults.append(f"too {'low' if level > 0 else 'high'} on average (O:E {ratio})")
        detail.append(f"For every 100 events predicted, {_per_100(fit.oe_ratio)} happened.")
    elif not math.isnan(fit.oe_ratio.low):
        detail.append(
            f"For every 100 events predicted, {_per_100(fit.oe_ratio)} happened, so the average "
            "could be right."
        )
    spread = interval_side(fit.slope, 1)
    if math.isnan(fit.slope.value):
        detail.append("The slope could not be estimated, so the spread of the risks is untested.")
    elif interval_side(fit.slope, 0) < 0:
        faults.append(f"reversed (slope {slope})")
        detail.append("The slope is below 0: higher risks go with fewer events.")
    elif spread:
        faults.append(f"too {'bunched together' if spread > 0 else 'spread out'} (slope {slope})")
        detail.append(
            f"The slope is {'above' if spread > 0 else 'below'} 1: from low risks to high, the "
            "odds of the event rise "
            f"{'more' if spread > 0 else 'less'} steeply than the model predicts."
        )
    else:
        detail.append(f"The slope's interval, {slope_interval}, includes 1.")
    if faults:
        detail.append(
            "An error can be real yet too small to matter: judge its size near your threshold."
        )
        return Reading(f"The risks are {' and '.join(faults)}.", " ".join(detail))
    if math.isnan(fit.slope.value):
        return Reading("Calibration cannot be judged in full.", " ".join(detail))
    detail.append(
        "That is not proof of good calibration: the intervals show how large an error could "
        "remain, and these two checks can miss a curve that bends."
    )
    return Reading("The average and spread of the risks show no clear error.", " ".join(detail))


def _per_100(ratio: Estimate) -> str:
    places = 1 if 100 in (round(100 * ratio.low), round(100 * ratio.high)) else 0
    value, low, high = (number(100 * x, places) for x in (ratio.value, ratio.low, ratio.high))
    return f"{value} ({low} to {high})"


def _threshold(model: Model) -> Reading:
    table, at = model.confusion, exact_percent(model.net_benefit.threshold)
    flagged, unflagged = table.tp + table.fp, table.fn + table.tn
    detail = [f"It flags {percent(model.rates['flag_rate'].value)} of patients."]
    if flagged:
        detail.append(f"Of the {flagged:,} flagged, {percent(table.ppv)} had the event.")
    if unflagged:
        detail.append(f"Of the {unflagged:,} not flagged, {percent(1 - table.npv)} had it.")
    return Reading(
        f"At {at}, the model catches {table.tp:,} of {counted(model.events, 'event')}, "
        f"with {counted(table.fp, 'false alarm')}.",
        " ".join(detail),
    )


def _net_benefit(model: Model) -> Reading:
    benefit, table = model.net_benefit, model.confusion
    threshold, at = benefit.threshold, exact_percent(benefit.threshold)
    detail = (
        f"A threshold of {at} says that catching one event is worth "
        f"{_false_alarms((1 - threshold) / threshold)}. On that scale, in events caught per 1,000 "
        f"patients, the model scores {with_interval('per_1000', benefit.model)} against treating "
        f"no one, and {with_interval('per_1000', benefit.gain_over_treat_all)} against treating "
        "everyone. It is useful only if both are above 0."
    )
    sides = {
        "no one": interval_side(benefit.model, 0),
        "everyone": interval_side(benefit.gain_over_treat_all, 0),
    }
    if table.tp + table.fp == 0:
        verdict = "the model flags no one, so it adds nothing here"
    elif table.fn + table.tn == 0:
        verdict = "the model flags everyone, so it adds nothing here"
    elif too_few := _too_few(model, "judge net benefit"):
        return Reading(too_few, detail)
    elif worse := [policy for policy in sides if sides[policy] < 0]:
        verdict = f"the model does worse than treating {' or '.join(worse)}"
    elif unclear := [policy for policy in sides if sides[policy] == 0]:
        verdict = f"these data do not show that the model beats treating {' or '.join(unclear)}"
    else:
        verdict = "the model beats both treating everyone and treating no one"
    return Reading(f"At {at}, {verdict}.", detail)


def _false_alarms(worth: float) -> str:
    amount = f"{worth:,.0f}" if worth >= 100 else f"{worth:.3g}"
    return f"{amount} false alarm{'' if amount == '1' else 's'}"


def _groups(model: Model) -> Reading:
    if not model.gaps:
        return Reading(
            "The groups cannot be compared.",
            "That needs at least two groups with enough patients, and says nothing of fairness.",
        )
    detail = [
        f"Each group was compared with the largest, “{model.gaps[0].reference}”, on AUROC, O:E "
        "ratio, sensitivity and specificity, where it had enough patients. The intervals for "
        "these gaps are widened to allow for making so many comparisons."
    ]
    if clear := [_gap(gap) for gap in model.gaps if interval_side(gap.difference, 0)]:
        detail.append(
            "A gap may come from the model or from who is in each group, so look for its cause. "
            "Others may have been missed, but these are clear:"
        )
        return Reading("Performance differs between groups.", " ".join(detail), clear)
    headline = "No gap between groups is clear, but these data could miss one."
    rates = [gap for gap in model.gaps if gap.measure in ("sensitivity", "specificity")]
    widest = max(rates or model.gaps, key=lambda gap: gap.difference.high - gap.difference.low)
    detail.append(
        "Every interval includes 0, but that is not proof of fairness: a real gap could lie "
        "anywhere within one. For example:"
    )
    return Reading(headline, " ".join(detail), [_gap(widest)])


def _gap(gap: Gap) -> str:
    if gap.measure in ("sensitivity", "specificity"):
        value, interval = value_and_interval("points", gap.difference)
        unit = " percentage points"
    else:
        value, interval = value_and_interval("difference", gap.difference)
        unit = ""
    sign = "+" if gap.difference.value > 0 else ""
    return f"{NAMES[gap.measure]} in group “{gap.group}”: {sign}{value}{unit} ({interval})"


def read_difference(difference: Difference, first: Model) -> Reading:
    one, other = quoted(difference.first), quoted(difference.second)
    at = exact_percent(first.net_benefit.threshold)
    detail = (
        f"Taking {one} minus {other} on the same patients, the difference in AUROC is "
        f"{with_interval('difference', difference.auroc)}. At {at}, the difference in net benefit "
        f"is {with_interval('per_1000', difference.net_benefit)} per 1,000 patients."
    )
    if too_few := _too_few(first, f"compare {one} with {other}"):
        return Reading(too_few, detail)
    ranks, helps = interval_side(difference.auroc, 0), interval_side(difference.net_benefit, 0)
    if not (ranks and helps):
        detail += " An interval that includes 0 does not show that the two are equally good."
    if not (ranks or helps):
        headline = f"Neither {one} nor {other} is clearly ahead on ranking or net benefit."
        return Reading(headline, detail)
    leader = {1: one, -1: other}
    ranking = f"{leader[ranks]} ranks better" if ranks else "Neither clearly ranks better"
    benefit = f"{leader[helps]} has" if helps else "neither clearly has"
    return Reading(f"{ranking}; {benefit} the higher net benefit at {at}.", detail)
