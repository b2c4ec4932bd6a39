"""The words of a note that back a fact."""

import re
from typing import NamedTuple

from ocpipe.components.values.withdrawal import WITHDRAWING
from ocpipe.patients.note import Note
from ocpipe.patients.sources import Rank

_NEEDLE = re.compile(r"\bcore|needle(?![ \-]+loc)|\bfna\b|aspirat")
_PAST = re.compile(r"history|\bh/o\b|\bhx\b|\bs/p\b|status post|prior|previous|known|remote")
# "changed from squamous cell ", "not the "
_WITHDRAWN = re.compile(
    rf"(?:{WITHDRAWING}(?: (?!to\b)[a-z\-]+){{0,4}}"
    r"|\b(?:not|rather than|instead of)(?: from| in| of)?(?: the| an?)?) \W?\Z"
)
_GENERAL_REMARK = re.compile(
    r"\b(?:patients|studies|literature|rate of|such as|mimic\w*|resembl\w+|differential|capab\w+|tend to|typically"
    r"|screen)\b"
)


class Evidence(NamedTuple):
    note: Note
    begin: int
    end: int

    @property
    def rank(self) -> Rank:
        return self.note.rank(self.begin)

    @property
    def words(self) -> str:
        return self.note.low[self.begin : self.end]

    @property
    def sentence(self) -> tuple[int, int]:
        return self.note.sentence(self.begin, self.end)

    def lead(self, reach: int) -> str:
        """The words before it in its sentence, up to `reach` characters."""
        return self.note.low[max(self.sentence[0], self.begin - reach) : self.begin]

    @property
    def heading(self) -> str:
        """That of its specimen part, or nothing."""
        part = self.note.part(self.begin)
        return " ".join(self.note.low[part.begin : part.heading_end].split()) if part else ""

    @property
    def is_unticked(self) -> bool:
        """A note's `low` has spaces in place of a form's unticked options."""
        return not self.words.strip()

    @property
    def is_of_needle(self) -> bool:
        return bool(_NEEDLE.search(self.heading))

    @property
    def is_past(self) -> bool:
        """Whether words such as "history of" lead up to it. A heading with such a word does not count."""
        return bool(_PAST.search(self.lead(80).rpartition(":")[2]))

    @property
    def is_withdrawn(self) -> bool:
        return bool(_WITHDRAWN.search(self.lead(80)))

    @property
    def is_general(self) -> bool:
        """Whether its sentence speaks of cancers at large, as a report's comments and references do."""
        return self.note.is_report and bool(_GENERAL_REMARK.search(self.wording))

    @property
    def wording(self) -> str:
        return self.note.wording(self.begin, self.end)
