"""Makes a cassis CAS from the elements of an XMI file. Every element keeps its xmi:id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.elements import MAX_ID_DIGITS, SOFA, VIEW, Element
from ocpipe.pipeline.formats.xmi.layout import BYTE, MISFIT, SHORT, STRUCTURES, Slot, layout_of, linked_list
from ocpipe.pipeline.offsets import Utf16Offsets
from ocpipe.typesystem import own
from ocpipe.typesystem.declaration import BOOLEAN, DOUBLE, FLOAT, FS_ARRAY, INTEGER, LONG, STRING

if TYPE_CHECKING:
    from cassis import Cas, TypeSystem

INITIAL_VIEW = "_InitialView"
_TRUTHS = {spell(str(truth)): truth for truth in (True, False) for spell in (str.lower, str.title, str.upper)}
_PARSERS: dict[str | None, Callable[[Any], Any]] = {
    STRING: str.__str__,  # refuses a list, which `str` would not
    BOOLEAN: _TRUTHS.__getitem__,
    **dict.fromkeys((BYTE, SHORT, INTEGER, LONG), int),
    **dict.fromkeys((FLOAT, DOUBLE), float),
}
_SHAREABLE = (FS_ARRAY, "uima.cas.FSList")


def load_cas(elements: list[Element], system: TypeSystem) -> Cas:
    """Returns the CAS, with the offsets of every annotation in code points, indexed or not."""
    return _Loader(system).load(elements)


@lru_cache(maxsize=2048)
def _primitives_of(system: TypeSystem, type_name: str) -> dict[str, tuple[str, Callable[[Any], Any]]]:
    """Returns the field and the parser of each primitive feature."""
    slots = layout_of(system, type_name).slots.values()
    return {slot.name: (slot.field, _PARSERS[slot.primitive]) for slot in slots if slot.primitive}


class _Loader:
    def __init__(self, system: TypeSystem) -> None:
        from cassis import Cas

        self._system = system
        self._cas = Cas(system)
        self._by_id: dict[int, Any] = {0: None}
        self._views: dict[int, Any] = {}

    def load(self, elements: list[Element]) -> Cas:
        by_type = defaultdict(list)
        for element in elements:
            by_type[element.type_name].append(element)
        sofas, views = by_type.pop(SOFA, []), by_type.pop(VIEW, [])
        for element in sofas:
            self._add(element.number, self._sofa(element))
        if self._cas.sofa_string is None:
            raise OcpipeError(f"It has no text in its {INITIAL_VIEW}, where cTAKES and ocpipe keep a note.")
        for type_name, group in by_type.items():
            make = layout_of(self._system, type_name).make
            for element in group:
                self._add(element.number, make(xmiID=element.number))
        self._cas._xmi_id_generator._next_id = max(self._by_id) + 1
        self._cas._sofa_num_generator._next_id = len(self._views) + 1
        for type_name, group in by_type.items():
            self._fill(type_name, group)
        self._index(sofas, views)
        self._keep_reachable(by_type)
        return self._cas

    def _add(self, number: int, structure: Any) -> None:
        if self._by_id.setdefault(number, structure) is not structure:
            raise OcpipeError(f"The xmi:id {number} is used twice.")

    def _sofa(self, element: Element) -> Any:
        from ocpipe.pipeline.index import Index

        values = {name: str(value) for name, value in element.values.items()}
        name = values.get("sofaID", INITIAL_VIEW).replace("_DefaultTextSofaName", INITIAL_VIEW)
        if name not in self._cas._views:
            self._cas._add_view(name)
        view = self._cas._views[name]
        if view.type_index.default_factory is Index:
            raise OcpipeError("Two of its sofas have the same name.")
        self._views[element.number] = view
        view.type_index.default_factory = Index
        sofa = view.sofa
        sofa._offset_converter = Utf16Offsets()
        sofa.xmiID = element.number
        sofa.sofaNum = int(values["sofaNum"]) if values.get("sofaNum", "").isdecimal() else len(self._views)
        sofa.sofaString, sofa.mimeType, sofa.sofaURI = map(values.get, ("sofaString", "mimeType", "sofaURI"))
        return sofa

    def _fill(self, type_name: str, elements: list[Element]) -> None:
        layout, primitives = layout_of(self._system, type_name), _primitives_of(self._system, type_name)
        for element in elements:
            structure = self._by_id[element.number]
            if layout.has_sofa:
                structure.sofa = self._sofa_of(element)
            for name, value in element.values.items():
                try:
                    if name in primitives:
                        field, parse = primitives[name]
                        setattr(structure, field, parse(value))
                    else:
                        setattr(structure, layout.slots[name].field, self._linked(value, layout.slots[name]))
                except MISFIT:
                    if value != "":
                        raise OcpipeError(
                            f"The feature '{name}' of xmi:id {element.number} does not fit its type or refers to "
                            "nothing. If the file has a type system of its own, give it with --typesystem."
                        ) from None
            if layout.has_offsets:
                _place(structure)

    def _sofa_of(self, element: Element) -> Any:
        """Returns the element's sofa, or else the initial one, since cassis writes none for an unindexed annotation."""
        try:
            number = int(element.values.pop("sofa", None) or 0)
            return self._views[number].sofa if number else self._cas.get_sofa()
        except MISFIT:
            raise OcpipeError(f"The sofa of xmi:id {element.number} is not a sofa.") from None

    def _linked(self, value: str | list[str], slot: Slot) -> Any:
        words = value.split() if isinstance(value, str) else value
        items: list[Any]
        if slot.items in (None, STRUCTURES):
            items = [self._by_id[int(word)] for word in words]
        elif slot.items == BYTE:
            items = list(memoryview(bytes.fromhex("".join(words))).cast("b"))
        else:
            items = list(map(_PARSERS[slot.items], words))
        # cTAKES 4.0 wrote inside its owner what 6.0 declares as shared: then these are the items of the list.
        if slot.items is None and (slot.range not in _SHAREABLE or _is_one_collection(items)):
            (target,) = items
            return target
        if slot.range.endswith("Array"):
            return layout_of(self._system, slot.range).make(elements=items)
        return linked_list(self._system, items, slot.items or STRUCTURES) if slot.range.endswith("List") else items

    def _index(self, sofas: list[Element], views: list[Element]) -> None:
        indexed: defaultdict[int, set[int]] = defaultdict(set)
        try:
            for element in sofas:
                self._by_id[element.number].sofaArray = self._by_id[int(element.values.get("sofaArray", 0))]
            for element in views:
                sofa = int(element.values.get("sofa", self._cas.get_sofa().xmiID))
                indexed[sofa].update(map(int, element.values.get("members", "").split()))
            for sofa, numbers in indexed.items():
                for number in sorted(numbers - self._views.keys() - {0}):
                    structure = self._by_id[number]
                    self._views[sofa].type_index[structure.type.name].add(structure)
        except MISFIT:
            raise OcpipeError("One of its views refers to an xmi:id that is not there.") from None

    def _keep_reachable(self, by_type: dict[str, list[Element]]) -> None:
        """Keeps each structure in the output whose id stands in an inferred string, which may be a reference."""
        named: set[int] = set()
        for type_name, elements in by_type.items():
            for name in layout_of(self._system, type_name).inferred:
                named.update(*(_ids_in(element.values.get(name, "")) for element in elements))
        if not named:
            return
        named -= {each.xmiID for view in self._views.values() for each in view.get_all_fs()}
        named -= {each.xmiID for kept in self._cas.select(own.KEPT) for each in members(kept.structures)}
        if loose := [self._by_id[number] for number in sorted((named & self._by_id.keys()) - self._views.keys() - {0})]:
            array = layout_of(self._system, FS_ARRAY).make(elements=loose)
            self._cas.add(layout_of(self._system, own.KEPT).make(structures=array))


def _ids_in(value: str | list[str]) -> list[int]:
    words = value.split() if isinstance(value, str) else value
    return [int(word) for word in words if word.isdecimal() and len(word) <= MAX_ID_DIGITS]


def _is_one_collection(targets: list[Annotation]) -> bool:
    return len(targets) == 1 and (targets[0] is None or targets[0].type.name.startswith("uima.cas."))


def _place(annotation: Annotation) -> None:
    sofa, begin, end = annotation.sofa, annotation.begin, annotation.end
    if sofa._offset_converter.wide:
        begin, end = annotation.begin, annotation.end = [*map(sofa._offset_converter.external_to_python, (begin, end))]
    text = sofa.sofaString
    if not 0 <= begin <= end <= (end if text is None else len(text)):
        raise OcpipeError(f"The offsets of xmi:id {annotation.xmiID} are not a span of the text.")
