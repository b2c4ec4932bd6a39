"""What gets one label: a note, or a patient's notes in date order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ocpipe.components.classifier.findings import value_numbers
from ocpipe.components.classifier.terms import TermKind, read_terms
from ocpipe.pipeline.record import Record


@dataclass
class Example:
    """Remembers its terms, so that they are read once however many splits and models use them."""

    name: str
    patient: str
    records: list[Record]
    columns: Mapping[str, str] = field(default_factory=dict)
    _terms: dict[tuple[TermKind, bool], list[str]] = field(default_factory=dict, repr=False)
    _counts: dict[tuple[TermKind, bool, int], Counter[str]] = field(default_factory=dict, repr=False)

    def terms(self, kind: TermKind, window: bool = False) -> list[str]:
        if (key := (kind, window)) not in self._terms:
            self._terms[key] = [term for record in self.records for term in read_terms(record, kind, window)]
        return self._terms[key]

    def counts(self, kind: TermKind, window: bool, ngrams: int) -> Counter[str]:
        """How often each run of up to `ngrams` terms occurs. No run crosses from one note to the next."""
        if (key := (kind, window, ngrams)) not in self._counts:
            counts = self._counts[key] = Counter()
            for record in self.records:
                terms = read_terms(record, kind, window)
                counts.update(terms)
                for size in range(2, ngrams + 1):
                    counts.update(map(" ".join, zip(*(terms[start:] for start in range(size)), strict=False)))
        return self._counts[key]

    @cached_property
    def numbers(self) -> dict[str, float]:
        return value_numbers(self.records)

    @cached_property
    def word_count(self) -> int:
        return sum(len(record["text"].split()) for record in self.records)
