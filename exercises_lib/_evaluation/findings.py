"""Everything that an evaluation found. The page, the summaries and the JSON are made from it."""

from dataclasses import dataclass, field

from .._metrics.estimate import Estimate
from .measures import Difference, Model
from .readings import Reading


@dataclass(frozen=True)
class Findings:
    n: int
    events: int
    prevalence: Estimate
    threshold: float
    warnings: list[str]
    sample: Reading
    models: list[Model]
    readings: dict[str, dict[str, Reading]]  # By the model's name, then by topic.
    comparisons: list[tuple[Difference, Reading]]
    grouped: bool
    source: str = ""
    rows_left_out: int = 0
    missing: dict[str, int] = field(default_factory=dict)
