"""Where a document already has frames or reviewed text."""

from ocpipe.pipeline.document import Document


class Covered:
    """The characters under annotations of some types."""

    def __init__(self, document: Document, *type_names: str) -> None:
        spans = [annotation for name in type_names for annotation in document.select(name)]
        self._marks = bytearray(len(document.text) if spans else 0)
        for span in spans:
            self._marks[span.begin : span.end] = b"\1" * (span.end - span.begin)

    def overlaps(self, begin: int, end: int) -> bool:
        return self._marks.find(1, begin, end) >= 0
