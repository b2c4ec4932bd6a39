"""The sentences annotator."""

from collections.abc import Sequence

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes


class Sentences(Annotator):
    """Splits sentences, coping with wrapped lines, lists, forms and the false full stops of scanned reports.

    No sentence crosses the edge of a section. A note that already has sentences keeps them.
    """

    name = "sentences"
    adds = (ctakes.SENTENCE,)

    def prepare(self) -> None:
        from ocpipe.pipeline.sentences import sentences_of

        self._sentences_of = sentences_of

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            if not document.select(ctakes.SENTENCE):
                for number, (begin, end) in enumerate(self._sentences_of(document)):
                    document.add(ctakes.SENTENCE, begin, end, sentenceNumber=number)
