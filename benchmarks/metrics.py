"""Time the library beside its peers, and check that the answers agree.

docs/library-speed.md says how to run this. It exits with 1 if a target is missed.
"""

import math
import multiprocessing
import os
import platform
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import exercises_lib as lib

ROUNDS = 5
# A peer that has already used this many seconds is not run again.
PATIENCE = 20
THRESHOLD = 0.2


@dataclass(frozen=True)
class Race:
    work: str
    peer: str
    target: int
    risk: np.ndarray
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    assert_same: Callable[[Any, Any], None]


def cohort(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Simulated outcomes (about 24% events), risks with no ties, and four groups."""
    rng = np.random.default_rng(0)
    risk = 1 / (1 + np.exp(-rng.normal(-1.5, 1.2, n)))
    return rng.binomial(1, risk), risk, rng.choice(["a", "b", "c", "d"], n)


def best_times(calls: Sequence[Callable[[], Any]]) -> tuple[list[float], list[Any]]:
    """Each call's least CPU time, and its result. Taking turns spreads any noise evenly."""
    times: list[list[float]] = [[] for _ in calls]
    results: list[Any] = [None] * len(calls)
    for _ in range(ROUNDS):
        for at, call in enumerate(calls):
            if sum(times[at]) < PATIENCE:
                start = time.process_time()
                results[at] = call()
                times[at].append(time.process_time() - start)
    return [min(own) for own in times], results


def auroc_race() -> Race:
    from sklearn.metrics import roc_auc_score

    y, risk, _ = cohort(1_000_000)
    return Race(
        "`auroc` with its interval, 1,000,000 patients",
        "`roc_auc_score`, no interval",
        4,
        risk,
        lambda: lib.auroc(y, risk),
        lambda: roc_auc_score(y, risk),
        lambda ours, theirs: assert_allclose(ours.value, theirs, rtol=1e-12),
    )


def bootstrap_race() -> Race:
    from scipy.stats import bootstrap
    from sklearn.metrics import roc_auc_score

    y, risk, _ = cohort(5_000)
    return Race(
        "`bootstrap` of AUROC, 2,000 resamples of 5,000",
        "`scipy.stats.bootstrap` on `roc_auc_score`",
        10,
        risk,
        lambda: lib.bootstrap(lib.auroc, y, risk, resamples=2000, seed=1),
        lambda: bootstrap(
            (y, risk),
            roc_auc_score,
            paired=True,
            vectorized=False,
            n_resamples=2000,
            method="percentile",
            random_state=np.random.default_rng(1),
        ),
        # One seed draws the same resamples in both, so even the intervals must match.
        lambda ours, theirs: assert_allclose(
            [ours.low, ours.high], theirs.confidence_interval, rtol=1e-12
        ),
    )


def by_group_race() -> Race:
    from fairlearn import metrics
    from sklearn.metrics import precision_score, roc_auc_score

    y, risk, groups = cohort(5_000)

    def at_threshold(rate: Callable[..., float], **options: int) -> Callable[..., float]:
        return lambda y, risk: rate(y, (risk >= THRESHOLD).astype(int), **options)

    measures = {
        "auroc": roc_auc_score,
        "sensitivity": at_threshold(metrics.true_positive_rate),
        "specificity": at_threshold(metrics.true_negative_rate),
        "ppv": at_threshold(precision_score),
        "npv": at_threshold(precision_score, pos_label=0),
        "flag_rate": at_threshold(metrics.selection_rate),
    }

    def assert_same(ours: pd.DataFrame, theirs: Any) -> None:
        assert_allclose(ours[list(measures)], theirs.by_group[list(measures)], rtol=1e-12)
        # Formulas and 200 resamples estimate the same interval, so they agree only roughly.
        for end, resampled in zip(("_low", "_high"), theirs.by_group_ci, strict=True):
            ends = ours[[name + end for name in measures]]
            assert_allclose(ends, resampled[list(measures)].astype(float), atol=0.02)

    return Race(
        "`by_group` with intervals, 5,000 patients, 4 groups",
        "fairlearn's `MetricFrame`, `n_boot=200`",
        100,
        risk,
        lambda: lib.by_group(y, risk, groups=groups, threshold=THRESHOLD),
        lambda: metrics.MetricFrame(
            metrics=measures,
            y_true=y,
            y_pred=risk,
            sensitive_features=groups,
            n_boot=200,
            ci_quantiles=[0.025, 0.975],
            random_state=1,
        ),
        assert_same,
    )


def decision_curve_race() -> Race:
    from dcurves import dca

    y, risk, _ = cohort(100_000)
    thresholds, table = np.arange(100) / 100, pd.DataFrame({"y": y, "risk": risk})

    def assert_same(ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
        for own, name in {"model": "risk", "treat_all": "all", "treat_none": "none"}.items():
            assert_allclose(ours[own], theirs.net_benefit[theirs.model == name], atol=1e-10)

    return Race(
        "`decision_curve`, 100,000 patients, 100 thresholds",
        "dcurves",
        20,
        risk,
        lambda: lib.decision_curve(y, risk, thresholds=thresholds),
        lambda: dca(data=table, outcome="y", modelnames=["risk"], thresholds=thresholds.tolist()),
        assert_same,
    )


def run_race(race: Race) -> bool:
    (ours, theirs, sort), results = best_times([race.ours, race.theirs, lambda: np.sort(race.risk)])
    race.assert_same(*results[:2])
    print(
        f"| {race.work} | {1000 * ours:,.1f} ms | {ours / sort:,.1f} | {race.peer} "
        f"| {1000 * theirs:,.0f} ms | {math.floor(theirs / ours):,}x | {race.target}x |",
        flush=True,
    )
    return theirs / ours >= race.target


def measure_evaluate() -> tuple[float, float, int]:
    """Seconds for 100,000 and for 1,000,000 patients, and this process's peak bytes."""

    def on(n: int, times: int) -> Callable[[], Any]:
        y, risk, groups = cohort(n)
        return lambda: [
            lib.evaluate(y, risk, threshold=THRESHOLD, groups=groups) for _ in range(times)
        ]

    # Ten small runs last as long as one large, so neither is likelier to hit a quiet moment.
    (ten_small, large), results = best_times([on(100_000, 10), on(1_000_000, 1)])
    results[1][0].to_html()  # Drawing counts towards memory, but its fixed cost would hide growth.
    return ten_small / 10, large, peak_bytes()


def peak_bytes() -> int:
    if sys.platform == "win32":
        import psutil

        return int(psutil.Process().memory_info().peak_wset)
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024)


def main() -> None:
    # Idle BLAS threads spin, which would count as CPU time.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    # First, and in a process of its own, so that the peers' memory is not counted.
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        small, large, peak = pool.apply(measure_evaluate)
    packages = ("numpy", "scipy", "pandas", "scikit-learn", "fairlearn", "dcurves")
    print(f"Python {platform.python_version()},", ", ".join(f"{p} {version(p)}" for p in packages))
    print("\n| Work | Time | In sorts | Peer | Peer's time | Faster by | Target |")
    print("|:--|--:|--:|:--|--:|--:|--:|")
    races = (auroc_race, bootstrap_race, by_group_race, decision_curve_race)
    met = [run_race(race()) for race in races]
    print(
        f"\nevaluate: {small:.2f} s for 100,000 and {large:.2f} s for 1,000,000, which is "
        f"{large / small:.1f} times as long (limit 15). Peak {peak / 1e6:.0f} MB (limit 1,000)."
    )
    if not (all(met) and large <= 15 * small and peak < 1e9):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
