"""Tumour facts as normalised values. A module parses each family of values; this annotator stores them."""

from collections.abc import Sequence
from pathlib import Path

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import own


class Values(Annotator):
    """Parses tumour size, TNM, stage, grade, nodes, margins, invasion, side, biomarkers, dates and your own fields."""

    name = "values"
    adds = (own.VALUE,)

    day_first: bool = parameter(False, help="Read 03/04/2021 as 3 April, unless the note's other dates show its order.")
    wording: tuple[Path, ...] = parameter((), help="YAML files of further wording and of your own fields.")

    def prepare(self) -> None:
        from ocpipe.components.values.store import Store
        from ocpipe.components.values.wording import Wording

        self._store = Store(Wording(self.wording), self.day_first)

    def process(self, documents: Sequence[Document]) -> None:
        self._store.add_values(documents)
