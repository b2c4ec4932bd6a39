"""Writes a CAS as XMI, the structures of one type at a time. What depends on the type alone is kept in a plan."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from functools import lru_cache
from itertools import chain, groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.document import Annotation
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.layout import BYTE, MISFIT, SHORT, STRUCTURES, Layout, items_of, layout_of
from ocpipe.pipeline.formats.xmi.markup import NO_NAMESPACE, XMI, escape, namespace_of
from ocpipe.pipeline.offsets import Utf16Offsets
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import BOOLEAN, DOUBLE, FLOAT, INTEGER, LONG, STRING

if TYPE_CHECKING:
    from cassis import Cas

# Says under which name a type is written and with which of its features, or None to leave it out.
Narrowing = Callable[[Any], tuple[str, Container[str]] | None]


def serialize(cas: Cas, extra: Iterable[Annotation] = (), narrow: Narrowing | None = None) -> bytes:
    """Returns the CAS as XMI, under its own ids. `extra` is written as if the current view held it too."""
    return _Serializer(cas, narrow).run(extra)


def _whole_number(bits: int) -> Callable[[Any], str]:
    def format_number(value: Any) -> str:
        if int(value) != value or not -(1 << bits - 1) <= value < 1 << bits - 1:
            raise ValueError
        return str(int(value))

    return format_number


def _real_number(value: Any) -> str:
    if math.isfinite(value):
        return repr(float(value))
    return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"


_FORMATS: dict[str | None, Callable[[Any], str]] = {
    STRING: escape,
    BOOLEAN: {True: "true", False: "false"}.__getitem__,
    BYTE: _whole_number(8),
    SHORT: _whole_number(16),
    INTEGER: _whole_number(32),
    LONG: _whole_number(64),
    FLOAT: _real_number,
    DOUBLE: _real_number,
}


class _Plan:
    def __init__(self, layout: Layout, name: str, allowed: Container[str] | None) -> None:
        self.layout = layout
        self.name = name
        package, _, short_name = name.rpartition(".")
        self.package = package or NO_NAMESPACE
        self.tag = f"{_prefix(self.package)}:{short_name}"
        place = ("sofa", "begin", "end") if layout.has_offsets else ("sofa",) if layout.has_sofa else ()
        slots = [slot for slot in layout.slots.values() if slot.field not in place]
        slots = [slot for slot in slots if allowed is None or slot.field in allowed]
        # Most structures repeat the values of an earlier one, but for a confidence or a measurement.
        self._repeating = [slot for slot in slots if slot.primitive and slot.primitive not in (FLOAT, DOUBLE)]
        self.reals = [(slot.name, slot.field) for slot in slots if slot.primitive in (FLOAT, DOUBLE)]
        self.links = [
            (slot.name, slot.field, slot.items) for slot in slots if not slot.primitive and slot.items != STRING
        ]
        self.string_lists = [slot for slot in slots if slot.items == STRING]
        # With one name, attrgetter would give no tuple.
        fields = [slot.field for slot in self._repeating]
        self.values_of = attrgetter(*fields, fields[0]) if fields else lambda _: ()
        self.attributes_of = lru_cache(maxsize=4096)(self._attributes)

    def _attributes(self, values: tuple[Any, ...]) -> str:
        attributes = ""
        for slot, value in zip(self._repeating, values, strict=False):
            if value is not None:
                try:
                    attributes += f' {slot.name}="{_FORMATS[slot.primitive](value)}"'
                except MISFIT:
                    raise OcpipeError(
                        f"The feature '{slot.name}' of a {self.name} must be a {slot.primitive}."
                    ) from None
        return attributes


@lru_cache(maxsize=2048)
def _plan_for(structure_class: Any, narrow: Narrowing | None) -> _Plan | None:
    uima_type = structure_class().type
    target = narrow(uima_type) if narrow else (uima_type.name, None)
    return target and _Plan(layout_of(uima_type.typesystem, uima_type.name), *target)


def _prefix(package: str) -> str:
    """Returns the prefix that UIMA would choose, or one that no other package can have."""
    for known in ("uima.", ctakes.PREFIX):
        if package.startswith(known):
            return package.removeprefix(known)
    return "ocpipe" if f"{package}." == own.PREFIX else f"_{package}"


class _Serializer:
    def __init__(self, cas: Cas, narrow: Narrowing | None) -> None:
        self._cas = cas
        self._narrow = narrow
        self._texts = {id(sofa): _Text(sofa) for sofa in cas.sofas}
        self._current_text = self._texts[id(cas.get_sofa())]
        # The structure under each xmi:id. One without an id of its own is lent one, which is found by its address.
        self._owners: dict[int, Any] = {0: cas} | {sofa.xmiID: sofa for sofa in cas.sofas}
        self._lent: dict[int, int] = {}
        self._free = cas._xmi_id_generator._next_id
        self._waiting: defaultdict[_Plan, dict[int, Annotation]] = defaultdict(dict)
        self._written: dict[int, str] = {}
        self._packages = {"uima.cas"}

    def run(self, extra: Iterable[Annotation]) -> bytes:
        members = {view: self._refer_to_all(chain(*view.type_index.values())) for view in self._cas.views}
        sofas = [self._sofa(view.sofa) for view in members]
        self._write_waiting()
        # Ids that were handed out but are not in use must not show, or a second run would give other bytes.
        self._free = max(self._owners) + 1
        members[self._cas._current_view].update(map(self._refer, extra))
        self._write_waiting()
        namespaces = "".join(f' xmlns:{_prefix(each)}="{namespace_of(each)}"' for each in sorted(self._packages))
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<xmi:XMI xmlns:xmi="{XMI}"{namespaces} xmi:version="2.0">',
            '<cas:NULL xmi:id="0"/>',
            *map(self._written.__getitem__, sorted(self._written)),
            *sofas,
            *(_view(view.sofa.xmiID, numbers - {0}) for view, numbers in members.items() if any(numbers)),
            "</xmi:XMI>\n",
        ]
        return "\n".join(lines).encode()

    def _refer(self, structure: Annotation) -> int:
        """Returns the structure's id, or 0 for none. The first reference queues it for writing."""
        if structure is None:
            return 0
        number: int = structure.xmiID
        owner = self._owners.get(number)
        if owner is structure:
            return number
        if (plan := _plan_for(structure.__class__, self._narrow)) is None:
            return 0
        if number is None or owner is not None:
            if id(structure) in self._lent:
                return self._lent[id(structure)]
            while self._free in self._owners:
                self._free += 1
            number = self._lent[id(structure)] = self._free
        self._owners[number] = self._waiting[plan][number] = structure
        return number

    def _refer_to_all(self, structures: Iterable[Annotation]) -> set[int]:
        """Does what `_refer` does, but at one go for a run of one type in which each has an id of its own."""
        numbers: set[int] = set()
        for _, group in groupby(structures, type):
            run = list(group)
            by_id = {structure.xmiID: structure for structure in run}
            plan = _plan_for(run[0].__class__, self._narrow)
            if plan and len(by_id) == len(run) and None not in by_id and self._owners.keys().isdisjoint(by_id):
                self._owners.update(by_id)
                self._waiting[plan].update(by_id)
                numbers.update(by_id)
            else:
                numbers.update(map(self._refer, run))
        return numbers

    def _write_waiting(self) -> None:
        while self._waiting:  # grows as references are met
            plan, by_id = self._waiting.popitem()
            self._packages.add(plan.package)
            try:
                self._write(plan, by_id)
            except MISFIT:
                raise OcpipeError(
                    f"A {plan.name} has offsets outside its text, or a value of the wrong type."
                ) from None

    def _write(self, plan: _Plan, by_id: dict[int, Annotation]) -> None:
        """Writes the structures of one type. This runs for every annotation, so the usual case makes few calls."""
        start, has_offsets = f'<{plan.tag} xmi:id="', plan.layout.has_offsets
        attributes_of, values_of, refer = plan.attributes_of, plan.values_of, self._refer
        text, written, reals, links = self._current_text, self._written, plan.reals, plan.links
        sofa, in_sofa, limit = text.sofa, text.attribute, text.same_offsets_up_to
        for number, structure in by_id.items():
            rest = attributes_of(values_of(structure))
            for name, field in reals:
                if (value := getattr(structure, field)) is not None:
                    rest = f'{rest} {name}="{_real_number(value)}"'
            for name, field, item_type in links:
                if (value := getattr(structure, field)) is None:
                    continue
                if item_type == STRUCTURES:
                    items = items_of(value)
                    targets = refer(items[0]) if len(items) == 1 else " ".join([str(refer(item)) for item in items])
                    rest = f'{rest} {name}="{targets}"'
                elif item_type:
                    rest = f'{rest} {name}="{_joined(items_of(value), item_type)}"'
                elif target := refer(value):
                    rest = f'{rest} {name}="{target}"'
            close = _ending(plan, structure) if plan.string_lists else "/>"
            if has_offsets and structure.sofa is sofa:
                begin, end = structure.begin, structure.end
                if 0 <= begin <= end <= limit and type(begin) is type(end) is int:
                    written[number] = f'{start}{number}"{in_sofa} begin="{begin}" end="{end}"{rest}{close}'
                    continue
            written[number] = f'{start}{number}"{self._place(plan.layout, structure)}{rest}{close}'

    def _place(self, layout: Layout, structure: Annotation) -> str:
        if not layout.has_sofa:
            return ""
        text = self._texts.get(id(structure.sofa), self._current_text)
        return text.place(structure.begin, structure.end) if layout.has_offsets else text.attribute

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


def _joined(items: Any, item_type: str) -> str:
    if item_type == BYTE:
        return bytes(item & 0xFF for item in items).hex().upper()
    return " ".join(map(_FORMATS[item_type], items))


def _ending(plan: _Plan, structure: Annotation) -> str:
    """Returns the end of an element, with a child for each string of a list. An empty list is an empty attribute."""
    empty = children = ""
    for slot in plan.string_lists:
        if (value := getattr(structure, slot.field)) is not None:
            strings = "".join(f"<{slot.name}>{escape(item or '')}</{slot.name}>" for item in items_of(value))
            children += strings
            empty += "" if strings else f' {slot.name}=""'
    return f"{empty}>{children}</{plan.tag}>" if children else f"{empty}/>"


def _view(sofa: int, members: set[int]) -> str:
    numbers = " ".join(map(str, sorted(members)))
    return f'<cas:View sofa="{sofa}" members="{numbers}"/>'


class _Text:
    """A sofa. Up to the first emoji, or else to its end, its offsets are the same in XMI as in Python."""

    def __init__(self, sofa: Any) -> None:
        self.sofa = sofa
        self.attribute = f' sofa="{sofa.xmiID}"'
        self._length = math.inf if sofa.sofaString is None else len(sofa.sofaString)
        offsets = Utf16Offsets(sofa.sofaString or "")
        self.same_offsets_up_to = offsets.wide[0] if offsets.wide else self._length
        self._convert = offsets.python_to_external if offsets.wide else None

    def place(self, begin: int, end: int) -> str:
        if not 0 <= begin <= end <= self._length:
            raise ValueError
        if self._convert:
            begin, end = self._convert(begin), self._convert(end)
        return f'{self.attribute} begin="{begin:d}" end="{end:d}"'
