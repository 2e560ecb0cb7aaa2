"""Bad input names its cause, and what cannot be computed is never a silent number."""

import math
from functools import partial

import numpy as np
import pandas as pd
import pytest

import exercises_lib as lib

Y, RISK = [0, 1, 0, 1, 1], [0.1, 0.4, 0.5, 0.7, 0.3]
NEEDS_RISKS = [
    lib.brier,
    lib.log_loss,
    lib.calibration,
    partial(lib.decision_curve, thresholds=[0.2]),
    partial(lib.by_group, groups=list("aabbb"), threshold=0.3, calibration=True),
]
TAKES_SCORES = [
    lib.auroc,
    lib.average_precision,
    lib.youden,
    lib.threshold_table,
    partial(lib.confusion, threshold=0.3),
    partial(lib.fairness_gaps, groups=list("aabbb"), threshold=0.3),
    partial(lib.bootstrap, lib.auroc),
]


@pytest.mark.parametrize("measure", NEEDS_RISKS + TAKES_SCORES)
@pytest.mark.parametrize(
    ("y", "risk", "message"),
    [
        (Y, [0.1, np.nan, 0.5, 0.7, 0.3], "risk has 1 missing value.*position 1"),
        (pd.Series([0, 1, None, 1, 1], dtype="Int64"), RISK, "y has 1 missing"),
        (Y, np.ma.masked_greater(RISK, 0.6), "risk has 1 missing"),
        (Y, RISK[:4], "y has 5 values but risk has 4"),
        ([0, 1, 2, 1, 1], RISK, "y must hold only 0 and 1, but holds 2"),
        (RISK, Y, "swapped"),
        (["no", "yes", "no", "yes", "yes"], RISK, "y holds 'no'"),
        (Y, np.column_stack([RISK, RISK]), "predict_proba"),
        (Y, [0.1, np.inf, 0.5, 0.7, 0.3], "risk holds inf"),
        ([], [], "y is empty"),
    ],
)
def test_bad_cohorts(measure, y, risk, message):
    with pytest.raises(ValueError, match=message):
        measure(y, risk)


@pytest.mark.parametrize("measure", NEEDS_RISKS)
def test_percentages_are_not_risks(measure):
    with pytest.raises(ValueError, match="risk must be from 0 to 1, but holds 70.*divide by 100"):
        measure(Y, [10, 40, 50, 70, 30])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lib.ppv(95, 0.9, 0.1), "sensitivity .* holds 95.*divide by 100"),
        (lambda: lib.npv([0.9, 0.8], 0.9, [0.1, 0.2, 0.3]), "shapes do not match"),
        (lambda: lib.auroc(Y, RISK, level=95), "pass 0.95"),
        (lambda: lib.confusion(Y, RISK, threshold=[0.1, 0.2]), "threshold must be one number"),
        (lambda: lib.confusion(Y, RISK, threshold=0.3).interval("f1"), "Choose one of"),
        (lambda: lib.decision_curve(Y, RISK, thresholds=[0.5, 1]), "below 1"),
        (lambda: lib.compare_auroc(Y, RISK, RISK[:3]), "second has 3"),
        (
            lambda: lib.by_group(Y, RISK, groups=[*"aabb", np.nan], threshold=0.3),
            "groups has 1 miss",
        ),
        (lambda: lib.fairness_gaps(Y, RISK, groups=[1] * 5, threshold=0.3), "two groups"),
        (lambda: lib.bootstrap(Y, RISK, lib.auroc), "comes first"),
    ],
)
def test_bad_options(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lib.confusion(Y, RISK, threshold=0.9).ppv, "no flagged patients"),
        (lambda: lib.confusion(Y, RISK, threshold=0.6).lr_positive, "no false positives"),
        (lambda: lib.ppv(0.9, 1, 0), "no positive results"),
        (lambda: lib.auroc([0, 0], [0.1, 0.2]).value, "no patients with the event"),
        (lambda: lib.auroc([0, 0, 1], [0.1, 0.3, 0.2]).low, "two patients with the event"),
        (lambda: lib.youden([1, 1], [0.1, 0.2]).j, "no patients without the event"),
        (lambda: lib.average_precision([0, 0], [0.1, 0.2]), "no patients with the event"),
        (lambda: lib.calibration([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.4]).slope.value, "converge"),
        (lambda: lib.calibration([0, 1, 1], [0.3] * 3).slope.value, "same risk"),
    ],
)
def test_undefined_is_nan_with_a_warning_at_the_callers_line(call, message):
    with pytest.warns(RuntimeWarning, match=message) as caught:
        assert math.isnan(call())
    assert caught[0].filename == __file__


def test_a_group_with_no_events_is_named():
    with pytest.warns(RuntimeWarning) as caught:
        table = lib.by_group(Y, RISK, groups=list("abacb"), threshold=0.3, calibration=True)
    message = "In group 'a': sensitivity is undefined: there are no patients with the event."
    assert message in [str(each.message) for each in caught]
    assert {each.filename for each in caught} == {__file__}
    with pytest.warns(RuntimeWarning, match="^auroc is undefined"):  # The name does not linger.
        lib.auroc([0, 0], [0.1, 0.2])
    assert table.loc["a", ["sensitivity", "auroc", "slope"]].isna().all()
    assert table.loc["a", "specificity"] == 0.5


def test_certain_risks_are_reported_and_never_clipped():
    y, risk = [*Y, 1, 1], [*RISK, 0, 1]
    with pytest.warns(RuntimeWarning, match="leave out 2 risk.*1 of those were wrong"):
        result = lib.calibration(y, risk)
    assert result.slope == lib.calibration(Y, RISK).slope
    assert result.oe_ratio.value == pytest.approx(5 / 3)
    assert "leave out 2" in result._repr_markdown_()
    with pytest.warns(RuntimeWarning, match="infinite: 1 risk"):
        assert lib.log_loss(y, risk) == math.inf


def test_the_curve_of_a_two_valued_rule_is_its_two_event_rates():
    y, risk = [1] * 8 + [0] * 72 + [1] * 10 + [0] * 10, [0.2] * 80 + [0.6] * 20
    assert lib.calibration(y, risk).curve.observed.tolist() == pytest.approx([0.1, 0.5])


def test_bootstrap_counts_undefined_resamples():
    with pytest.warns(RuntimeWarning, match=r"undefined in \d+ of 200 resamples"):
        assert lib.bootstrap(lib.auroc, Y, RISK, resamples=200).value == pytest.approx(2 / 3)
