"""The sentences annotator."""

from collections.abc import Sequence
from itertools import pairwise

from ocpipe.pipeline.annotator import Annotator
from ocpipe.pipeline.document import Document
from ocpipe.typesystem import ctakes, own


class Sentences(Annotator):
    """Splits sentences, coping with wrapped lines, lists, forms and the false full stops of scanned reports.

    No sentence crosses the edge of a section. A note that already has sentences keeps them.
    """

    name = "sentences"
    adds = (ctakes.SENTENCE,)

    def prepare(self) -> None:
        from ocpipe.components.sentences.splitter import split_parts

        self._split_parts = split_parts

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            if not document.select(ctakes.SENTENCE):
                for number, (begin, end) in enumerate(self._split_parts(document.text, _parts(document))):
                    document.add(ctakes.SENTENCE, begin, end, sentenceNumber=number)


def _parts(document: Document) -> list[tuple[int, int]]:
    """The text cut at its sections, less the known headings. An unseen one may be a form's question, so it stays."""
    cuts = {0, len(document.text)}
    left_out = set()
    headed = set()
    for heading in document.select(own.HEADING):
        cuts.add(heading.begin)
        if segment := heading.segment:
            headed.add(id(segment))
            if segment.id != "other":
                cuts.add(segment.begin)
                left_out.add((heading.begin, segment.begin))
    for segment in document.sections():
        if id(segment) not in headed:
            cuts.update((segment.begin, segment.end))
    return [part for part in pairwise(sorted(cuts)) if part not in left_out]
