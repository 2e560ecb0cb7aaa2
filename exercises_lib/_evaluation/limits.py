"""The numbers that decide what an evaluation shows and what it is willing to say."""

from .._style import SERIES

LEVEL = 0.95

# Events, and non-events. A common floor for a validation; precise calibration often needs more.
FEWEST_TO_CONCLUDE = 100
# With fewer of either, large-sample intervals are too unreliable to rest a verdict on.
FEWEST_FOR_A_VERDICT = 20

# Patients. Results for fewer would come close to describing individuals.
SMALLEST_GROUP = 10
SMALLEST_BAND = 20

MAX_GROUPS = 30
MAX_MODELS = len(SERIES)
