"""The decisions that the course weighs, each a logistic regression with its weights in a file of this folder.

`python -m benchmarks.course_weights` learns them. A feature is a name, which a case either has or lacks.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from ocpipe.pipeline.weights import Weights

FOLDER = Path(__file__).parent
BIAS = "bias"


class Decisions:
    def __init__(self, weights: Mapping[str, Weights]) -> None:
        self._weights = weights

    def chance(self, decision: str, features: Iterable[str], about: object = None) -> float:
        """The probability of a yes. `about` is the thing that is decided on, from which training takes the label."""
        # Rounding keeps the order of a sum from tipping an even chance.
        return round(self._weights[decision].probability(dict.fromkeys((BIAS, *features), 1.0)), 6)


@cache
def shipped_decisions() -> Decisions:
    return Decisions({path.stem: Weights.read(path) for path in FOLDER.glob("*.txt")})


def at_least(name: str, number: float, steps: Iterable[float] = (1, 2, 3, 5)) -> list[str]:
    """A feature for each step that the number reaches, so that a weight is learned for each."""
    return [f"{name}>={step}" for step in steps if number >= step]


def prefixed(prefix: str, features: Iterable[str]) -> list[str]:
    return [f"{prefix}:{feature}" for feature in features]


def that_hold(**conditions: object) -> list[str]:
    """The names of the conditions that are true, as features."""
    return [name for name, holds in conditions.items() if holds]
