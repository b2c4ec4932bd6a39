"""Values that are a name and one of a few answers, such as a site's own "Tumour budding: low"."""

import re
from collections.abc import Iterator

from ocpipe.components.values.names import Names
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Entry, Wording
from ocpipe.pipeline.layout import Layout


class Choices:
    """The answer follows the name, or stands directly before it: "low tumour budding"."""

    def __init__(self, entry: Entry, wording: Wording) -> None:
        self._kind, self._names = entry.kind.name, Names(entry)
        self._answers = {answer: re.compile(str(phrases)) for answer, phrases in entry.answers.items()}
        any_answer = "|".join(pattern.pattern for pattern in self._answers.values())
        self._lead = re.compile(rf"(?:[\s:=\-]|\([^()\n]{{0,40}}\)|{wording.words['links']}){{0,12}}?(?={any_answer})")
        self._before_name = re.compile(rf"\b(?:{any_answer})(?=[ \-]\Z)")
        self._alternative = re.compile(rf" ?(?:/|or |to |-) ?(?:{any_answer})")

    def find(self, layout: Layout) -> Iterator[Value]:
        low = layout.low
        for name in self._names.find(layout):
            if lead := self._lead.match(low, name.end()):
                answer, end = self._answer_at(low, lead.end())
                if not self._alternative.match(low, end):  # "low/high" is an unanswered form.
                    yield Value(self._kind, answer, name.start(), end)
            elif before := layout.before(self._before_name, name.start(), 40):
                yield Value(self._kind, self._answer_at(low, before.start())[0], before.start(), name.end())

    def _answer_at(self, low: str, position: int) -> tuple[str, int]:
        """The answer with the longest wording there, and where that ends."""
        found = ((answer, pattern.match(low, position)) for answer, pattern in self._answers.items())
        return max(((answer, match.end()) for answer, match in found if match), key=lambda pair: pair[1])
