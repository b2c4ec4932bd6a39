"""The annotator that says what kind of event each one is, such as a drug that was paused or a local recurrence."""

from collections.abc import Sequence
from pathlib import Path

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own


class EventQualifiers(Annotator):
    """Qualifies each event by the words around it: why a drug ended, a local recurrence, a complete response.

    The summary weighs these qualifiers, and reads no text itself.
    """

    name = "event_qualifiers"
    needs = (ctakes.SENTENCE, own.EVENT)

    cues: tuple[Path, ...] = parameter((), help="YAML files of further phrases, added to the built-in ones.")

    def prepare(self) -> None:
        from ocpipe.components.event_qualifiers.cues import Cues

        self._cues = Cues(self.cues)

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            self._cues.qualify(document)
