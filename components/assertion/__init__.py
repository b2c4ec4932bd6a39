"""The assertion annotator."""

from collections.abc import Sequence
from pathlib import Path

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own


class Assertion(Annotator):
    """Marks mentions, frames and values as negated, uncertain, historical, conditional or someone else's.

    Cues in the sentence, the section and a frame's own elements decide, and the deciding words are recorded.
    """

    name = "assertion"
    needs = (ctakes.SENTENCE,)
    adds = (own.CUE, own.CUE_SCOPE)
    assesses = (ctakes.IDENTIFIED_ANNOTATION,)

    cues: tuple[Path, ...] = parameter((), help="YAML files of further cues, added to the built-in ones.")
    overwrite: bool = parameter(False, help="Also assess what cTAKES, a reviewer or an earlier run has assessed.")

    def prepare(self) -> None:
        from ocpipe.components.assertion.assessor import Assessor
        from ocpipe.components.assertion.cues import Cues

        self._assessor = Assessor(Cues(self.cues), self.overwrite)

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            self._assessor.assess(document)
