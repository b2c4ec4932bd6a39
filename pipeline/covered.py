"""Where a document already has annotations, such as frames or reviewed text."""

from collections.abc import Sequence

from ocpipe.pipeline.document import Annotation


class Covered:
    """The characters under some annotations."""

    def __init__(self, spans: Sequence[Annotation]) -> None:
        self._marks = bytearray(max((span.end for span in spans), default=0))
        for span in spans:
            self._marks[span.begin : span.end] = b"\1" * (span.end - span.begin)

    def overlaps(self, begin: int, end: int) -> bool:
        return self._marks.find(1, begin, end) >= 0
