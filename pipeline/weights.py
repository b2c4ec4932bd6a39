"""The weights of a small linear model, which are shipped as a text file with a feature on each line."""

import math
from collections.abc import Mapping
from pathlib import Path

from ocpipe.pipeline.version import check_format_version

FORMAT_VERSION = 1
Features = dict[str, float]


class Weights:
    """A feature that the model has not seen weighs nothing."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self._weights = weights

    @classmethod
    def read(cls, path: Path) -> "Weights":
        version, *lines = (line for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
        check_format_version(version.removeprefix("version "), FORMAT_VERSION, path)
        return cls({name: float(weight) for weight, name in (line.split("\t") for line in lines)})

    def write(self, path: Path, comment: str) -> None:
        lines = [f"{weight:.3f}\t{name}" for name, weight in sorted(self._weights.items())]
        path.write_text("\n".join([f"# {comment}", f"version {FORMAT_VERSION}", *lines, ""]), "utf-8")

    def score(self, features: Features) -> float:
        weight = self._weights.get
        return sum([weight(name, 0.0) * value for name, value in features.items()])

    def probability(self, features: Features) -> float:
        return (1 + math.tanh(self.score(features) / 2)) / 2
