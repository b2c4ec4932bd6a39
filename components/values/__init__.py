"""Tumour facts as normalised values. A module parses each family of values; this annotator stores them."""

from collections.abc import Sequence

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import own


class Values(Annotator):
    """Parses tumour size, TNM, stage, grade, node counts, margins, side, biomarkers, gene variants and dates."""

    name = "values"
    adds = (own.VALUE,)

    day_first: bool = parameter(False, help="Read 03/04/2021 as 3 April, unless the note's other dates show its order.")

    def prepare(self) -> None:
        from ocpipe.components.values.store import add_values

        self._add_values = add_values

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            self._add_values(document, self.day_first)
