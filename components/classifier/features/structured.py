"""Structured columns as features: numeric or categorical, each with a mark for a missing cell."""

import math
import re
from collections import Counter

import numpy as np

from ocpipe.components.classifier.cohort.cells import cell_key
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.examples import Example
from ocpipe.components.classifier.features.inputs import Table
from ocpipe.components.classifier.study.features import StructuredSettings
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.tables.columns import column_key

# 61, -0.5, 1e3 or 61,5; but not 1,250, whose comma may mark either thousands or decimals.
NUMBER = re.compile(r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\d+,(?:\d{1,2}|\d{4,})|0,\d+)")
NUMBER_LIKE = re.compile(r"[-+<>=]*[\d.,]+\+?")
# Each takes a column, so one of ids or dates would grow with the square of the cohort.
MOST_CATEGORIES = 200


class Structured:
    """Scales numbers to 0-1, as naive Bayes needs, and one-hot encodes the rest. A missing number is the median."""

    def __init__(self, settings: StructuredSettings, training: Corpus, seed: int) -> None:
        self.ranges: dict[str, list[float]] = {}
        # For each column, from a category's key to its name.
        self.categories: dict[str, dict[str, str]] = {}
        for column in settings.columns:
            cells = Counter(cell.lower() for example in training if (cell := example.cell(column)))
            numeric = sum(count for cell, count in cells.items() if NUMBER_LIKE.fullmatch(cell)) > cells.total() / 2
            if numeric and column_key(column) not in map(column_key, settings.categorical):
                numbers = [_number(example, column) for example in training]
                self.ranges[column] = np.nanpercentile(numbers, [0, 50, 100]).tolist()
            else:
                common = sorted(cell for cell, _ in cells.most_common(MOST_CATEGORIES))
                self.categories[column] = {cell_key(cell): cell for cell in ["", *common]}

    def transform(self, corpus: Corpus) -> Table:
        named = {}
        for column, (low, median, high) in self.ranges.items():
            numbers = np.array([_number(example, column) for example in corpus])
            named[column] = np.clip((np.nan_to_num(numbers, nan=median) - low) / (high - low or 1), 0, 1)
            named[f"{column} missing"] = np.isnan(numbers)
        for column, categories in self.categories.items():
            cells = np.array([cell_key(example.cell(column)) for example in corpus])
            for category, name in categories.items():
                named[f"{column} = {name}" if name else f"{column} missing"] = cells == category
        return Table(np.array(list(named.values()), float).T, list(named))


def _number(example: Example, column: str) -> float:
    if not (cell := cell_key(example.cell(column))):
        return math.nan
    if not NUMBER.fullmatch(cell):
        raise OcpipeError(
            f"The column '{column}' holds numbers, but its cell for '{example.name}' is not a plain number. "
            "Mend or empty the cell, or list the column under 'categorical' in the study's structured feature."
        )
    return float(cell.replace(",", "."))
