"""The sectionizer annotator."""

from collections.abc import Sequence
from pathlib import Path

from ocpipe.pipeline.annotator import Annotator, parameter
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.typesystem import ctakes, own


class Sectionizer(Annotator):
    """Finds the sections of clinic notes, pathology and radiology reports, and gives them canonical names.

    A segment spans a section's body, as in cTAKES. A note that already has sections keeps them.
    """

    name = "sectionizer"
    adds = (ctakes.SEGMENT, own.HEADING)

    headings: tuple[Path, ...] = parameter((), help="YAML files of further headings, added to the built-in ones.")

    def prepare(self) -> None:
        from ocpipe.components.sectionizer.finder import HeadingFinder
        from ocpipe.components.sectionizer.vocabulary import Vocabulary

        self._finder = HeadingFinder(Vocabulary(self.headings))

    def process(self, documents: Sequence[Document]) -> None:
        for document in documents:
            segments = document.select(ctakes.SEGMENT)
            if not segments or (len(segments) == 1 and segments[0].id == ctakes.SIMPLE_SEGMENT):
                self._add_sections(document, has_simple_segment=bool(segments))

    def _add_sections(self, document: Document, has_simple_segment: bool) -> None:
        text = document.text
        headings = self._finder.find(text)
        ends = [*(heading.begin for heading in headings), len(text)]
        if any(map(str.isalnum, text[: ends[0]])) and (headings or not has_simple_segment):
            _add_segment(document, 0, ends[0], id=ctakes.SIMPLE_SEGMENT)
        for (begin, end, body_begin, name), body_end in zip(headings, ends[1:], strict=True):
            title = name.replace("_", " ").capitalize()
            segment = _add_segment(
                document, body_begin, body_end, id=name, preferredText=title, tagText=text[begin:end]
            )
            document.add(own.HEADING, begin, end, segment=segment)


def _add_segment(document: Document, begin: int, end: int, **features: str) -> Annotation:
    body = document.text[begin:end]
    if trimmed := body.strip():
        begin = end - len(body.lstrip())
    return document.add(ctakes.SEGMENT, begin, begin + len(trimmed), **features)
