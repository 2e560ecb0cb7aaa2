"""Settings shared by the tests and the library's docstring examples."""

import os
import sys

import pytest
from hypothesis import settings

os.environ["MPLBACKEND"] = "Agg"

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

OPTIONAL = ("browser", "r", "install")
# Each of these renders the book. Starting them first keeps every worker busy to the end.
SLOWEST = ("install", "site", "pdf", "no solutions")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="add the browser, R and install tests")


def _start_order(item):
    groups = [mark.args[0] for mark in item.iter_markers("xdist_group") if mark.args]
    return min((SLOWEST.index(group) for group in groups if group in SLOWEST), default=len(SLOWEST))


def pytest_collection_modifyitems(config, items):
    items.sort(key=_start_order)
    unwanted = [] if config.getoption("--all") else [*OPTIONAL]
    unwanted += [] if sys.platform == "linux" else ["linux"]
    left_out = [item for item in items if any(map(item.get_closest_marker, unwanted))]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    import matplotlib.pyplot as plt

    plt.close("all")
