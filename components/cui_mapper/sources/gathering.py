"""Joins the rows of a source that gives a concept's names on several lines, in any order."""

from collections.abc import Iterable, Iterator

from ocpipe.components.cui_mapper.concept import Concept, Entry

_LONGEST_SURE_ACRONYM = 3
_SHORTEST_SURE_WORD = 6


class Gathering:
    """Rows with the same CUI, or else code, are one concept. It has the first preferred name and all the types."""

    def __init__(self) -> None:
        self._entries: dict[str, tuple[Concept, list[str]]] = {}

    def add(self, concept: Concept, names: Iterable[str]) -> None:
        key = concept.cui or concept.code
        known, all_names = self._entries.setdefault(key, (concept, []))
        all_names += filter(None, names)
        if concept != known:
            tuis = tuple(dict.fromkeys(known.tuis + concept.tuis))
            name, facts = known.name or concept.name, known.facts or concept.facts
            self._entries[key] = known._replace(name=name, tuis=tuis, facts=facts), all_names

    def entries(self) -> Iterator[Entry]:
        # Where a whole file is in capitals, LUNG is no acronym.
        text = " ".join(name for _, names in self._entries.values() for name in names)
        in_capitals = text.isupper() and any(len(w) >= _SHORTEST_SURE_WORD and w.isalpha() for w in text.split())
        for concept, names in self._entries.values():
            if names:
                spellings = [n.lower() if in_capitals and len(n) > _LONGEST_SURE_ACRONYM else n for n in names]
                yield Entry(concept._replace(name=concept.name or names[0]), spellings)
