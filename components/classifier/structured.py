"""Structured columns as features: numeric or categorical, each with a mark for a missing cell."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ocpipe.components.classifier.cells import category
from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.inputs import Table
from ocpipe.pipeline.errors import OcpipeError

# 61, -0.5, 1e3 or 61,5; but not 1,250, whose comma may mark either thousands or decimals.
NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\d+,(?:\d{1,2}|\d{4,})|0,\d+)")
NUMBER_LIKE = re.compile(r"[-+<>=]*[\d.,]+\+?")


@dataclass
class Structured:
    """Numbers are scaled to 0-1, as TF-IDF is and as naive Bayes needs; a missing one becomes the median."""

    columns: list[str] = field(default_factory=list)
    categorical: list[str] = field(default_factory=list)

    def fit(self, examples: Sequence[Example], seed: int) -> None:
        self.ranges: dict[str, list[float]] = {}
        self.categories: dict[str, list[str]] = {}
        for column in self.columns:
            cells = [cell for example in examples if (cell := category(example.columns.get(column)))]
            numeric = sum(NUMBER_LIKE.fullmatch(cell) is not None for cell in cells) > len(cells) / 2
            if numeric and column not in self.categorical:
                numbers = [_number(example, column) for example in examples]
                self.ranges[column] = np.nanpercentile(numbers, [0, 50, 100]).tolist()
            else:
                self.categories[column] = sorted({"", *cells})

    def transform(self, examples: Sequence[Example]) -> Table:
        named = {}
        for column, (low, median, high) in self.ranges.items():
            numbers = np.array([_number(example, column) for example in examples])
            named[column] = np.clip((np.nan_to_num(numbers, nan=median) - low) / (high - low or 1), 0, 1)
            named[f"{column} missing"] = np.isnan(numbers)
        for column, categories in self.categories.items():
            cells = np.array([category(example.columns.get(column)) for example in examples])
            named |= {f"{column} = {value}" if value else f"{column} missing": cells == value for value in categories}
        return Table(np.array(list(named.values()), float).reshape(len(named), len(examples)).T, list(named))


def _number(example: Example, column: str) -> float:
    if not (cell := category(example.columns.get(column))):
        return math.nan
    if not NUMBER.fullmatch(cell):
        raise OcpipeError(
            f"The column '{column}' holds numbers, but its cell for '{example.name}' is not a plain number. "
            "Mend or empty the cell, or list the column under 'categorical' in the study's structured feature."
        )
    return float(cell.replace(",", "."))
