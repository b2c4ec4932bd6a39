"""Writes a CAS as XMI. All that depends on the type alone is worked out once, in a plan."""

from __future__ import annotations

import math
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.document import Annotation
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.markup import NO_NAMESPACE, XMI, escape, namespace_of
from ocpipe.pipeline.formats.xmi.types import ANNOTATION_BASE, xml_name
from ocpipe.pipeline.offsets import Utf16Offsets
from ocpipe.typesystem.declaration import ANNOTATION, BOOLEAN, DOUBLE, FLOAT, INTEGER, LONG, STRING

if TYPE_CHECKING:
    from cassis import Cas

# Says under which name a type is written and with which of its features, or None to leave it out.
Narrowing = Callable[[Any], tuple[str, Container[str]] | None]

BYTE, SHORT = "uima.cas.Byte", "uima.cas.Short"
STRUCTURES = "uima.cas.FS"  # what an FSArray or an FSList holds
MISFIT = (TypeError, ValueError, KeyError, AttributeError, OverflowError)


def _whole_number(bits: int) -> Callable[[Any], str]:
    def format_number(value: Any) -> str:
        if int(value) != value or not -(1 << bits - 1) <= value < 1 << bits - 1:
            raise ValueError
        return str(int(value))

    return format_number


def _real_number(value: Any) -> str:
    if math.isfinite(value):
        return repr(float(value) + 0.0)
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


_FORMATS: dict[str, Callable[[Any], str]] = {
    STRING: escape,
    BOOLEAN: {True: "true", False: "false"}.__getitem__,
    BYTE: _whole_number(8),
    SHORT: _whole_number(16),
    INTEGER: _whole_number(32),
    LONG: _whole_number(64),
    FLOAT: _real_number,
    DOUBLE: _real_number,
}


def element_kind(owner: Any, feature: Any) -> str | None:
    """For an array or list that is written inside its owner: what it holds, STRUCTURES or a primitive type."""
    if owner.supertype.name == "uima.cas.ArrayBase":
        return str(owner.name.removesuffix("Array"))
    name: str = feature.rangeType.name
    if feature.multipleReferencesAllowed or not name.startswith("uima.cas.") or "Empty" in name:
        return None
    return name.removesuffix("Array").removesuffix("List") if name.endswith(("Array", "List")) else None


def primitive_of(range_type: Any) -> str | None:
    return next((each.name for each in (range_type, range_type.supertype) if each and each.name in _FORMATS), None)


def items_of(collection: Any) -> Iterator[Any]:
    """Of an array, a UIMA list or a Python list."""
    if isinstance(collection, list | tuple):
        yield from collection
    elif hasattr(collection, "elements"):
        yield from () if collection.elements is None else collection.elements
    else:
        seen = set()
        while collection is not None and "NonEmpty" in collection.type.name and id(collection) not in seen:
            seen.add(id(collection))
            yield collection.head
            collection = collection.tail


class _Plan:
    def __init__(self, uima_type: Any, name: str, allowed: Container[str] | None) -> None:
        self.name = name
        package, _, short_name = name.rpartition(".")
        self.package = package or NO_NAMESPACE
        self.tag = f"{_prefix(self.package)}:{short_name}"
        self.has_sofa = uima_type.typesystem.subsumes(ANNOTATION_BASE, uima_type.name)
        self.has_offsets = uima_type.typesystem.subsumes(ANNOTATION, uima_type.name)
        placed = ("sofa", "begin", "end")[: self.has_sofa + 2 * self.has_offsets]
        features = [
            feature
            for feature in sorted(uima_type.all_features, key=attrgetter("name"))
            if feature.name not in placed and (allowed is None or feature.name in allowed)
        ]
        plain = [feature for feature in features if primitive_of(feature.rangeType)]
        others = [feature for feature in features if not primitive_of(feature.rangeType)]
        self._formats = [(xml_name(feature), primitive_of(feature.rangeType) or "") for feature in plain]
        self.others = [(feature.name, xml_name(feature), element_kind(uima_type, feature)) for feature in others]
        # With one name, attrgetter would give no tuple.
        names = [feature.name for feature in plain]
        self.plain_values = attrgetter(*names, names[0]) if names else None
        # Most mentions and concepts repeat the values of an earlier one.
        self.plain_attributes = lru_cache(maxsize=4096)(self._plain_attributes)

    def _plain_attributes(self, values: tuple[Any, ...]) -> str:
        attributes = ""
        for (name, kind), value in zip(self._formats, values, strict=False):
            if value is not None:
                try:
                    attributes += f' {name}="{_FORMATS[kind](value)}"'
                except MISFIT:
                    raise OcpipeError(f"The feature '{name}' of a {self.name} must be a {kind}.") from None
        return attributes


@lru_cache(maxsize=2048)
def _plan_for(structure_class: Any, narrow: Narrowing | None) -> _Plan | None:
    uima_type = structure_class().type
    target = narrow(uima_type) if narrow else (uima_type.name, None)
    return target and _Plan(uima_type, *target)


def _prefix(package: str) -> str:
    """The prefix that UIMA would choose, where no other package can have it."""
    for known in ("uima.", "org.apache.ctakes.typesystem.type."):
        if package.startswith(known):
            return package.removeprefix(known)
    return "ocpipe" if package == "org.ocpipe.type" else f"_{package}"


def serialize(cas: Cas, extra: Iterable[Annotation] = (), narrow: Narrowing | None = None) -> bytes:
    """`extra` is written as if the current view held it too. The CAS stays as it is, and keeps its ids in the file."""
    return _Serializer(cas, narrow).run(extra)


class _Serializer:
    def __init__(self, cas: Cas, narrow: Narrowing | None) -> None:
        self._cas = cas
        self._narrow = narrow
        self._taken: dict[int, Any] = {0: cas} | {sofa.xmiID: sofa for sofa in cas.sofas}
        self._lent: dict[int, int] = {}
        self._free = cas._xmi_id_generator._next_id
        self._waiting: list[tuple[int, Annotation, _Plan]] = []
        self._plans: dict[type, _Plan | None] = {}

    def run(self, extra: Iterable[Annotation]) -> bytes:
        members = {
            view: {self._refer(each) for index in view.type_index.values() for each in index}
            for view in self._cas.views
        }
        sofas = [self._sofa(view.sofa) for view in members]
        elements = self._elements()
        # Ids that were handed out but are not in use must not show, or a second run would give other bytes.
        self._free = max(self._taken) + 1
        members[self._cas._current_view].update(map(self._refer, extra))
        elements |= self._elements()
        views = [_view(view.sofa.xmiID, numbers - {0}) for view, numbers in members.items() if any(numbers)]
        packages = {"uima.cas", *(plan.package for plan in self._plans.values() if plan)}
        namespaces = "".join(f' xmlns:{_prefix(package)}="{namespace_of(package)}"' for package in sorted(packages))
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<xmi:XMI xmlns:xmi="{XMI}"{namespaces} xmi:version="2.0">',
            '<cas:NULL xmi:id="0"/>',
            *map(elements.__getitem__, sorted(elements)),
            *sofas,
            *views,
            "</xmi:XMI>\n",
        ]
        return "\n".join(lines).encode()

    def _refer(self, structure: Annotation) -> int:
        """Its id, or 0 for none. The first reference queues it for writing."""
        if structure is None:
            return 0
        number: int = structure.xmiID
        owner = self._taken.get(number)
        if owner is structure:
            return number
        try:
            plan = self._plans[type(structure)]
        except KeyError:
            plan = self._plans[type(structure)] = _plan_for(structure.__class__, self._narrow)
        if plan is None:
            return 0
        if number is None or owner is not None:
            if id(structure) in self._lent:
                return self._lent[id(structure)]
            while self._free in self._taken:
                self._free += 1
            number = self._lent[id(structure)] = self._free
        self._taken[number] = structure
        self._waiting.append((number, structure, plan))
        return number

    def _elements(self) -> dict[int, str]:
        elements = {}
        texts = {id(sofa): _Text(sofa) for sofa in self._cas.sofas}
        current = texts[id(self._cas.get_sofa())]
        for number, structure, plan in self._waiting:  # grows as references are met
            place = inside = ""
            try:
                if plan.has_sofa:
                    text = texts.get(id(structure.sofa), current)
                    place = text.place(structure.begin, structure.end) if plan.has_offsets else text.attribute
                attributes = plan.plain_attributes(plan.plain_values(structure)) if plan.plain_values else ""
                for field, name, kind in plan.others:
                    if (value := getattr(structure, field)) is None:
                        continue
                    if kind is None:
                        attributes += f' {name}="{target}"' if (target := self._refer(value)) else ""
                    elif kind != STRING:
                        attributes += f' {name}="{self._joined(value, kind)}"'
                    elif strings := "".join(f"<{name}>{escape(item or '')}</{name}>" for item in items_of(value)):
                        inside += strings
                    else:
                        attributes += f' {name}=""'
            except MISFIT:
                raise OcpipeError(
                    f"A {plan.name} has offsets outside its text, or a value of the wrong type."
                ) from None
            end = f">{inside}</{plan.tag}>" if inside else "/>"
            elements[number] = f'<{plan.tag} xmi:id="{number}"{place}{attributes}{end}'
        self._waiting.clear()
        return elements

    def _joined(self, collection: Any, kind: str) -> str:
        items = getattr(collection, "elements", None)
        if items is None:
            items = items_of(collection)
        if kind == BYTE:
            return bytes(item & 0xFF for item in items).hex().upper()
        if kind in _FORMATS:
            return " ".join(map(_FORMATS[kind], items))
        return " ".join([str(self._refer(item)) for item in items])

    def _sofa(self, sofa: Any) -> str:
        values = {
            "sofaID": sofa.sofaID,
            "mimeType": sofa.mimeType,
            "sofaURI": sofa.sofaURI,
            "sofaArray": None if sofa.sofaArray is None else str(self._refer(sofa.sofaArray)),
            "sofaString": sofa.sofaString,
        }
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value is not None)
        return f'<cas:Sofa xmi:id="{sofa.xmiID}" sofaNum="{sofa.sofaNum}"{attributes}/>'


def _view(sofa: int, members: set[int]) -> str:
    numbers = " ".join(map(str, sorted(members)))
    return f'<cas:View sofa="{sofa}" members="{numbers}"/>'


class _Text:
    def __init__(self, sofa: Any) -> None:
        self.attribute = f' sofa="{sofa.xmiID}"'
        self._length = math.inf if sofa.sofaString is None else len(sofa.sofaString)
        offsets = Utf16Offsets(sofa.sofaString or "")
        self._convert = offsets.python_to_external if offsets.wide else None

    def place(self, begin: int, end: int) -> str:
        if not 0 <= begin <= end <= self._length:
            raise ValueError
        if self._convert:
            begin, end = self._convert(begin), self._convert(end)
        return f'{self.attribute} begin="{begin:d}" end="{end:d}"'
