"""Net benefit with intervals, so that a reading can tell a real gain from noise."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._metrics.counts import Confusion, count_flagged
from .._metrics.estimate import Estimate, wilson
from .._metrics.inputs import Flags, Floats
from .limits import LEVEL


@dataclass(frozen=True)
class NetBenefit:
    """Per patient. `model` is also the gain over treating no one, which scores 0."""

    threshold: float
    model: Estimate
    treat_all: float
    gain_over_treat_all: Estimate


def net_benefit(table: Confusion, threshold: float) -> NetBenefit:
    n, odds = table.tp + table.fp + table.fn + table.tn, threshold / (1 - threshold)
    model = weighted_shares([table.tp, table.fp], [1, -odds], n)
    # The two policies differ only in the patients whom the model does not flag.
    gain = weighted_shares([table.fn, table.tn], [-1, odds], n)
    return NetBenefit(threshold, model, model.value - gain.value, gain)


def net_benefit_curve(event: Flags, risks: Floats, thresholds: Floats) -> list[NetBenefit]:
    events, others = risks[event], risks[~event]
    counts = (count_flagged(scores, thresholds).tolist() for scores in (events, others))
    return [
        net_benefit(Confusion(tp, fp, len(events) - tp, len(others) - fp), threshold)
        for threshold, tp, fp in zip(thresholds.tolist(), *counts, strict=True)
    ]


def net_benefit_difference(
    event: Flags, first: Floats, second: Floats, threshold: float
) -> Estimate:
    """First minus second. Only the patients whom one model alone flags can count."""
    odds = threshold / (1 - threshold)
    by_first, by_second = first >= threshold, second >= threshold
    counts = [
        int(np.sum(flagged & outcome))
        for flagged in (by_first & ~by_second, by_second & ~by_first)
        for outcome in (event, ~event)
    ]
    return weighted_shares(counts, [1, -odds, -1, odds], len(event))


def weighted_shares(counts: Sequence[int], weights: Sequence[float], n: int) -> Estimate:
    """The sum of weight * count / n, over kinds of patient that do not overlap.

    Each share's Wilson interval is squared and added, allowing for the correlation between
    shares. Unlike a Wald interval, this does not mistake an empty cell for certainty.
    """
    weight, share = np.array(weights), np.array(counts) / n
    intervals = [wilson(count, n, LEVEL) for count in counts]
    down, up = share - [each.low for each in intervals], [each.high for each in intervals] - share
    # A share of 1 leaves every other share at 0, so the correlation there is 0 anyway.
    root_odds = np.sqrt(np.divide(share, 1 - share, out=np.zeros(len(share)), where=share < 1))
    correlation = -np.outer(root_odds, root_odds)
    np.fill_diagonal(correlation, 1)

    def distance_to_end(if_positive: Floats, if_negative: Floats) -> float:
        step = weight * np.where(weight > 0, if_positive, if_negative)
        return float(np.sqrt(max(step @ correlation @ step, 0)))

    value = float(weight @ share)
    return Estimate(value, value - distance_to_end(down, up), value + distance_to_end(up, down))
