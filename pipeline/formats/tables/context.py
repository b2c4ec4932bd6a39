"""The section and the sentence in which a finding stands."""

from bisect import bisect_right

from ocpipe.pipeline.record import Record

# Another tool's "sentence" may be a whole note, and every row would repeat it.
_SENTENCE_REACH = 2000


class Context:
    def __init__(self, record: Record) -> None:
        self._text = record["text"]
        self._sentences = record["sentences"]
        self._sentence_begins = [sentence["begin"] for sentence in self._sentences]
        self._sections = record["sections"]
        self._section_begins = [
            s["begin"] if s["heading_begin"] is None else s["heading_begin"] for s in self._sections
        ]

    def section(self, finding: Record) -> str | None:
        """Returns the name of the finding's section, whose heading counts as part of it."""
        at = bisect_right(self._section_begins, finding["begin"]) - 1
        return self._sections[at]["name"] if at >= 0 and finding["begin"] < self._sections[at]["end"] else None

    def sentence_span(self, finding: Record) -> tuple[int, int]:
        """Returns the span of the sentences that the finding touches, or else its line."""
        begin, end = finding["begin"], finding["end"]
        earliest, latest = max(begin - _SENTENCE_REACH, 0), min(end + _SENTENCE_REACH, len(self._text))
        if first := self._sentence_at(begin):
            last = self._sentence_at(max(end - 1, begin))
            return max(first["begin"], earliest), min(last["end"] if last else end, latest)
        line_end = self._text.find("\n", end, latest)
        return max(self._text.rfind("\n", earliest, begin) + 1, earliest), latest if line_end < 0 else line_end

    def sentence(self, finding: Record) -> str:
        begin, end = self.sentence_span(finding)
        return str(self._text[begin:end]).removesuffix("\r")

    def _sentence_at(self, offset: int) -> Record | None:
        at = bisect_right(self._sentence_begins, offset) - 1
        return self._sentences[at] if at >= 0 and offset < self._sentences[at]["end"] else None
