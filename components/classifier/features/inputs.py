"""What features hand to learners."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from ocpipe.components.classifier.arrays import Floats, Integers


class Vocabulary:
    """Terms with their positions. It is stored as one string, which loads far quicker than as many."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self.terms = list(terms)

    @cached_property
    def positions(self) -> dict[str, int]:
        return {term: position for position, term in enumerate(self.terms)}

    def __len__(self) -> int:
        return len(self.terms)

    def __getstate__(self) -> dict[str, str]:
        return {"terms": "".join(f"{term}\x1f" for term in self.terms)}

    def __setstate__(self, state: dict[str, str]) -> None:
        self.terms = state["terms"].split("\x1f")[:-1]


@dataclass
class Table:
    """A row of numbers for each example, sparse or dense."""

    values: Any
    names: Sequence[str]
    # After SVD a column is a blend of the named terms, and this holds the blend of each.
    components: Floats | None = None

    def take(self, rows: Integers) -> Self:
        return replace(self, values=self.values[rows])


@dataclass
class Sequences:
    """A sequence of term ids for each example. 0 is padding or an unknown term, and its vector is zero."""

    ids: Sequence[Integers]
    # The embedding matrices to choose from, by name.
    embeddings: dict[str, Floats]
    trainable: bool

    def take(self, rows: Integers) -> Self:
        return replace(self, ids=[self.ids[row] for row in rows])


@dataclass
class Inputs:
    """The output of each feature of a model."""

    tables: list[Table] = field(default_factory=list)
    sequences: list[Sequences] = field(default_factory=list)

    @classmethod
    def of(cls, parts: Sequence[Table | Sequences]) -> Self:
        return cls([p for p in parts if isinstance(p, Table)], [p for p in parts if isinstance(p, Sequences)])

    def take(self, rows: Integers) -> Self:
        return replace(
            self, tables=[t.take(rows) for t in self.tables], sequences=[s.take(rows) for s in self.sequences]
        )

    def matrix(self) -> Any:
        """Joins the tables side by side. The result is sparse if any of them is."""
        blocks = [table.values for table in self.tables]
        if any(map(sparse.issparse, blocks)):
            return sparse.hstack([sparse.csr_matrix(block) for block in blocks], format="csr")
        return np.hstack(blocks)

    def by_name(self, weights: Floats) -> tuple[list[str], Floats]:
        """Turns weights on the columns of `matrix()`, a row for each class, into weights on named terms.

        A term that is in several tables gets their sum.
        """
        names = Vocabulary(dict.fromkeys(name for table in self.tables for name in table.names))
        named = np.zeros((len(weights), len(names)))
        parts = np.split(weights, np.cumsum([table.values.shape[1] for table in self.tables])[:-1], axis=1)
        for table, part in zip(self.tables, parts, strict=True):
            columns = [names.positions[name] for name in table.names]
            named[:, columns] += part if table.components is None else part @ table.components
        return names.terms, named
