"""A note's text and annotations: a cassis CAS with the note's identity."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.offsets import Utf16Offsets
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import ANNOTATION, DECLARED, FS_ARRAY, typesystem
from ocpipe.typesystem.finding_kinds import kinds_under_review

if TYPE_CHECKING:
    from cassis import Cas, TypeSystem

# cassis makes a class for each type at run time, so features cannot be checked statically.
Annotation = Any

_BY_SPAN = attrgetter("begin", "end")


class AnnotatedText:
    """Annotators talk only through the CAS. Offsets count the code points of `text`.

    While annotators run, `text` is the note's mended view (see `view.py`). Before and after, it is the note as it came.

    `date` is ISO 8601. `columns` are the further columns of the note's table row. `cache` holds what can be
    computed again, and is never written. `notices` are told to the user when the run ends; they never quote the note.
    `sought_kinds` are the kinds of finding that annotators have looked for. `day_first` is the order of day and month
    in the note's source, where that is known.
    """

    def __init__(
        self,
        text: str,
        note_id: str = "note",
        *,
        patient_id: str | None = None,
        date: str | None = None,
        note_type: str | None = None,
        columns: dict[str, str] | None = None,
        cas: Cas | None = None,
    ) -> None:
        self.text = text
        self.note_id = note_id
        self.patient_id = patient_id
        self.date = date
        self.note_type = note_type
        self.columns = columns or {}
        self.cache: dict[str, Any] = {}
        self.notices: list[str] = []
        self.pre_annotated = False
        self.sought_kinds: set[str] = set()
        self.day_first: bool | None = None
        self.cas = cas or new_cas(text, typesystem())
        self._classes = _classes_of(self.cas.typesystem)
        self._sofa = self.cas.get_sofa()
        self._indexes = self.cas._current_view.type_index
        self._next_id = self.cas._xmi_id_generator.generate_id

    def new(self, type_name: str, /, **features: Any) -> Annotation:
        """A feature structure that is in no index, such as a concept: others refer to it."""
        return self._classes[type_name](xmiID=self._next_id(), **features)

    def array(self, elements: Iterable[Annotation]) -> Annotation:
        """The value for a feature that holds several feature structures."""
        return self._classes[FS_ARRAY](elements=list(elements))

    def add(self, type_name: str, begin: int, end: int, /, **features: Any) -> Annotation:
        if not 0 <= begin <= end <= len(self.text):
            raise ValueError(f"{begin}-{end} lies outside a text of {len(self.text)} characters")
        annotation = self._classes[type_name](xmiID=self._next_id(), sofa=self._sofa, begin=begin, end=end, **features)
        self._indexes[annotation.type.name].add(annotation)  # `type_name` may be a short one
        return annotation

    def add_label(self, name: str, value: str, score: float | None = None) -> None:
        """Labels the whole note, in place of any earlier label of that name."""
        for earlier in self.select(own.LABEL):
            if earlier.name == name:
                self.cas.remove(earlier)
        self.cas.add(self.new(own.LABEL, name=name, value=value, score=score))

    def select(self, type_name: str) -> list[Annotation]:
        """Everything of a type and its subtypes; annotations by begin, then end."""
        return self._merged(_subtypes(self.cas.typesystem, type_name))

    def mentions(self) -> list[Annotation]:
        """The mentions of concepts, whoever found them: no frames, events, values, or cTAKES's dates and numerals."""
        always, with_concept = _mention_types(self.cas.typesystem)
        found = self._merged(always)
        if others := [other for other in self._merged(with_concept) if members(other.ontologyConceptArr)]:
            return sorted(found + others, key=_BY_SPAN)
        return found

    def sections(self) -> list[Annotation]:
        """The segments, less the one that cTAKES lays over a whole note if there are real ones beside it."""
        segments = self.select(ctakes.SEGMENT)
        if len(segments) < 2:
            return segments
        last = len(self.text.rstrip())
        return [s for s in segments if not (s.id == ctakes.SIMPLE_SEGMENT and s.begin == 0 and s.end >= last)]

    def reviewed(self, kind: str) -> list[Annotation]:
        """Returns the text in which a person has checked one kind of finding: mentions, frames or events."""
        return [span for span in self.select(own.REVIEWED) if kind in kinds_under_review(span)]

    def _merged(self, type_names: tuple[str, ...]) -> list[Annotation]:
        indexes = [self._indexes[name] for name in type_names if name in self._indexes]
        if len(indexes) < 2:
            return list(indexes[0]) if indexes else []
        found = list(chain.from_iterable(indexes))
        if self.cas.typesystem.subsumes(ANNOTATION, type_names[0]):
            found.sort(key=_BY_SPAN)
        return found

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.note_id!r}, {len(self.text)} characters)"


def new_cas(text: str, types: TypeSystem) -> Cas:
    from cassis import Cas

    from ocpipe.pipeline.index import Index

    cas = Cas(types)
    cas._current_view.type_index.default_factory = Index
    cas.get_sofa()._offset_converter = Utf16Offsets()
    cas.sofa_string = text
    cas.sofa_mime = "text/plain"
    return cas


def members(array: Annotation | None) -> list[Annotation]:
    """The elements of an array feature, which may be unset or hold nulls."""
    return [element for element in array.elements or () if element is not None] if array is not None else []


class _Classes(dict[str, Any]):
    """The class of each type, by name. Asking cassis costs more than making an annotation."""

    def __init__(self, types: TypeSystem) -> None:
        self._types = types

    def __missing__(self, type_name: str) -> Any:
        return self.setdefault(type_name, type(self._types.get_type(type_name)()))


_classes_of = lru_cache(maxsize=32)(_Classes)


@lru_cache(maxsize=1024)
def _subtypes(types: TypeSystem, type_name: str) -> tuple[str, ...]:
    return tuple(subtype.name for subtype in types.get_type(type_name).descendants)


@lru_cache(maxsize=32)
def _mention_types(types: TypeSystem) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The types that are always mentions, and those that are mentions only with a concept."""
    never = [name for kind in (own.FRAME, own.EVENT, own.VALUE) for name in _subtypes(types, kind)]
    names = [name for name in _subtypes(types, ctakes.IDENTIFIED_ANNOTATION) if name not in never]
    clinical = {n for kind in ctakes.CLINICAL_MENTIONS - {ctakes.ENTITY_MENTION} for n in _subtypes(types, kind)}
    ours = {name for name in DECLARED if not name.startswith(ctakes.PREFIX)}
    always = tuple(name for name in names if name in clinical | ours | ctakes.CLINICAL_MENTIONS)
    return always, tuple(name for name in names if name not in always)
