"""Confidence intervals by resampling whole stanzas."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Totals = NDArray[np.float64]
Measure = Callable[[Totals], float]
_RESAMPLES = 500


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1f} [{self.low:.1f}, {self.high:.1f}]"


def estimate(statistics: Totals, measure: Measure) -> Estimate:
    """`measure` of the summed rows of `statistics`, one row a stanza, with its 95% interval."""
    random = np.random.default_rng(0)
    size = len(statistics)
    resampled = [measure(statistics[random.integers(size, size=size)].sum(0)) for _ in range(_RESAMPLES)]
    low, high = np.percentile(resampled, (2.5, 97.5))
    return Estimate(float(measure(statistics.sum(0))), float(low), float(high))


def difference(first: Totals, second: Totals, measure: Measure) -> Estimate:
    """Paired: each resampling takes the same stanzas of both."""
    return estimate(np.stack([first, second], 1), lambda total: measure(total[0]) - measure(total[1]))
