"""The one palette: Okabe and Ito's colour-blind-safe hues, each paired with a dash pattern."""

from typing import Any

BLUE, VERMILION, GREEN, PURPLE, ORANGE = "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"
INK, GREY, RULE = "#1F2A33", "#66707A", "#DDE2E6"
EVENT, NO_EVENT = VERMILION, BLUE

SERIES: list[dict[str, Any]] = [
    {"color": BLUE, "linestyle": "-"},
    {"color": VERMILION, "linestyle": (0, (4, 1.5))},
    {"color": GREEN, "linestyle": (0, (5, 1.2, 1, 1.2))},
    {"color": PURPLE, "linestyle": (0, (1, 1))},
    {"color": ORANGE, "linestyle": (0, (2, 2))},
]
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": ":", "linewidth": 1.2, "zorder": 1}
TREAT_NONE: dict[str, Any] = {"color": INK, "linestyle": "-", "linewidth": 1}
