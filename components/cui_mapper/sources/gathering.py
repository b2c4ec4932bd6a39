"""Joins the rows of a source that gives a concept's names on several lines, in any order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ocpipe.components.cui_mapper.concept import Concept, Entry

_LONGEST_SURE_ACRONYM = 3


@dataclass
class _Rows:
    cui: str
    code: str
    scheme: str
    preferred: str = ""
    tuis: list[str] = field(default_factory=list)
    names: list[str] = field(default_factory=list)


class Gathering:
    def __init__(self) -> None:
        self._concepts: dict[str, _Rows] = {}

    def add(self, cui: str, code: str, scheme: str, tuis: Iterable[str], preferred: str, names: Iterable[str]) -> None:
        rows = self._concepts.setdefault(cui or code, _Rows(cui, code, scheme if code else ""))
        rows.preferred = rows.preferred or preferred
        rows.tuis += tuis
        rows.names += filter(None, names)

    def entries(self) -> Iterator[Entry]:
        named = [rows for rows in self._concepts.values() if rows.names]
        # Where a whole file is in capitals, LUNG is no acronym.
        every_name = " ".join(name for rows in named for name in rows.names)
        shouting = every_name.isupper() and any(len(word) > 5 and word.isalpha() for word in every_name.split())
        for rows in named:
            concept = Concept(
                rows.preferred or rows.names[0], rows.cui, tuple(dict.fromkeys(rows.tuis)), rows.code, rows.scheme
            )
            yield Entry(concept, [n.lower() if shouting and len(n) > _LONGEST_SURE_ACRONYM else n for n in rows.names])
