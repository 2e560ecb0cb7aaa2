"""Simulated patients whose true risks are known, so that each verdict can be checked."""

import numpy as np
import pytest
from scipy.special import expit

from exercises_lib import Estimate, evaluate
from exercises_lib._evaluation.wording import percent, with_interval

rng = np.random.default_rng(3)
LOGIT = rng.normal(-1, 1.2, 4000)
TRUE = expit(LOGIT)
Y = rng.binomial(1, TRUE)
GROUPS = rng.choice(["a", "b", "c"], 4000)
NOISE = rng.permutation(TRUE)


def headline(topic, y, risk, threshold=0.3, **options):
    return evaluate(y, risk, threshold=threshold, **options).to_dict()["readings"][topic][
        "headline"
    ]


@pytest.mark.parametrize(
    "topic, risk, words",
    [
        ("ranking", TRUE, "ranks patients better than chance"),
        ("ranking", 1 - TRUE, "wrong way round"),
        ("ranking", NOISE, "do not show"),
        ("ranking", 0.1 + 0.5 * Y, "separate the outcomes perfectly"),
        ("calibration", TRUE, "no clear error"),
        ("calibration", expit(LOGIT + 1), "too high on average"),
        ("calibration", expit(LOGIT - 1), "too low on average"),
        ("calibration", expit(2 * LOGIT), "too spread out"),
        ("calibration", expit(LOGIT / 2), "too bunched together"),
        ("calibration", 1 - TRUE, "reversed"),
        ("calibration", np.full(4000, Y.mean()), "cannot be judged"),
        ("net_benefit", TRUE, "beats both"),
        ("net_benefit", 1 - TRUE**0.3, "worse than treating no one"),
        ("net_benefit", NOISE, "do not show"),
        ("net_benefit", TRUE / 10, "flags no one"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_verdicts(topic, risk, words):
    assert words in headline(topic, Y, risk)


def test_a_real_gap_is_found_and_its_absence_is_not_called_fair():
    unfair = np.where(GROUPS == "b", expit(LOGIT - 1), TRUE)
    assert headline("groups", Y, unfair, groups=GROUPS) == "Performance differs between groups."
    assert "could miss one" in headline("groups", Y, TRUE, groups=GROUPS)


def test_many_groups_do_not_produce_chance_gaps():
    shuffle = np.random.default_rng(0)
    verdicts = [
        headline("groups", Y[:1500], TRUE[:1500], groups=shuffle.integers(0, 6, 1500))
        for _ in range(60)
    ]
    # Twenty unadjusted comparisons would find a gap about half the time.
    assert sum("differs" in verdict for verdict in verdicts) <= 6


def test_the_better_model_is_named_in_either_order():
    for risks in ({"good": TRUE, "noise": NOISE}, {"noise": NOISE, "good": TRUE}):
        (comparison,) = evaluate(Y, risks, threshold=0.3).to_dict()["comparisons"]
        assert comparison["reading"]["headline"].startswith("“good” ranks better; “good” has")


def test_few_events_bring_a_warning_and_very_few_bring_no_verdict():
    assert evaluate(Y, TRUE, threshold=0.3).warnings == []
    assert "Too few events" in evaluate(Y[:200], TRUE[:200], threshold=0.3).warnings[0]
    assert "without the event to" in evaluate(1 - Y[:200], TRUE[:200], threshold=0.3).warnings[0]
    for topic in ("ranking", "calibration", "net_benefit"):
        assert "too few events" in headline(topic, Y[:30], TRUE[:30])


def test_tiny_groups_are_counted_but_not_shown():
    result = evaluate(Y, TRUE, threshold=0.3, groups=["rare"] * 3 + list(GROUPS[3:])).to_dict()
    assert (result["n"], [group["name"] for group in result["groups"]]) == (4000, ["a", "b", "c"])
    assert "not shown separately (“rare”)" in result["warnings"][0]


def test_a_warning_names_its_measure_for_a_reader_and_leaves_the_groups_name_alone():
    name = "ward: ppv is low"
    y, risk, groups = [0] * 20 + list(Y[20:]), TRUE, [name] * 20 + ["b"] * 3980
    warnings = evaluate(y, {"new": risk, "old": risk}, threshold=0.3, groups=groups).warnings
    expected = "O:E ratio has no interval: there are no patients with the event."
    assert f"For “new”: In group “{name}”: {expected}" in warnings


def test_rounding_does_not_contradict_a_verdict():
    assert with_interval("oe_ratio", Estimate(0.98, 0.96, 0.998)) == "0.980 (0.960 to 0.998)"
    assert (percent(0.99995), percent(1)) == ("99.995%", "100.0%")
