"""Makes a cassis CAS from the elements of an XMI file. Every element keeps its xmi:id."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ocpipe.pipeline.document import Annotation, members
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.elements import SOFA, VIEW, Element
from ocpipe.pipeline.formats.xmi.serializer import BYTE, MISFIT, SHORT, STRUCTURES, element_kind, primitive_of
from ocpipe.pipeline.formats.xmi.types import ANNOTATION_BASE, INFERRED, xml_name
from ocpipe.pipeline.offsets import Utf16Offsets
from ocpipe.typesystem import own
from ocpipe.typesystem.declaration import ANNOTATION, BOOLEAN, DOUBLE, FLOAT, FS_ARRAY, INTEGER, LONG, STRING

if TYPE_CHECKING:
    from cassis import Cas, TypeSystem

INITIAL_VIEW = "_InitialView"
_PARSERS: dict[str, Callable[[Any], Any]] = {
    STRING: str.__str__,
    BOOLEAN: lambda text: {"true": True, "false": False}[text.lower()],
    **dict.fromkeys((BYTE, SHORT, INTEGER, LONG), int),
    **dict.fromkeys((FLOAT, DOUBLE), float),
}


class _Plan(NamedTuple):
    make: Any
    plain: dict[str, tuple[str, Callable[[Any], Any]]]
    others: dict[str, tuple[Any, str | None]]
    inferred: list[str]
    has_sofa: bool
    has_offsets: bool


@lru_cache(maxsize=2048)
def _plan_for(system: TypeSystem, type_name: str) -> _Plan:
    uima_type = system.get_type(type_name)
    has_sofa = system.subsumes(ANNOTATION_BASE, type_name)
    plain, others = {}, {}
    for feature in uima_type.all_features:
        if primitive := primitive_of(feature.rangeType):
            plain[xml_name(feature)] = (feature.name, _PARSERS[primitive])
        else:
            others[xml_name(feature)] = (feature, element_kind(uima_type, feature))
    inferred = [xml_name(feature) for feature in uima_type.all_features if feature.description == INFERRED]
    return _Plan(type(uima_type()), plain, others, inferred, has_sofa, system.subsumes(ANNOTATION, type_name))


def load_cas(elements: list[Element], system: TypeSystem) -> Cas:
    """Offsets become code points, whether or not their annotation is indexed."""
    return _Loader(system).load(elements)


def linked_list(system: TypeSystem, items: list[Any], kind: str = STRUCTURES) -> Annotation:
    short_kind = kind.rpartition(".")[2]
    tail, node = (_plan_for(system, f"uima.cas.{state}{short_kind}List").make for state in ("Empty", "NonEmpty"))
    rest = tail()
    for item in reversed(items):
        rest = node(head=item, tail=rest)
    return rest


class _Loader:
    def __init__(self, system: TypeSystem) -> None:
        from cassis import Cas

        self._system = system
        self._cas = Cas(system)
        self._by_id: dict[int, Any] = {0: None}
        self._views: dict[int, Any] = {}

    def load(self, elements: list[Element]) -> Cas:
        structures = []
        for element in elements:
            if element.type_name == VIEW:
                continue
            if element.number in self._by_id:
                raise OcpipeError(f"The xmi:id {element.number} is used twice.")
            if element.type_name == SOFA:
                self._by_id[element.number] = self._sofa(element)
            else:
                plan = _plan_for(self._system, element.type_name)
                self._by_id[element.number] = structure = plan.make(xmiID=element.number)
                structures.append((element, structure, plan))
        if self._cas.sofa_string is None:
            raise OcpipeError(f"It has no text in its {INITIAL_VIEW}, where cTAKES and ocpipe keep a note.")
        self._cas._xmi_id_generator._next_id = max(self._by_id) + 1
        self._cas._sofa_num_generator._next_id = len(self._views) + 1
        for element, structure, plan in structures:
            self._fill(element, structure, plan)
        self._index([element for element in elements if element.type_name in (VIEW, SOFA)])
        self._keep_reachable(structures)
        return self._cas

    def _sofa(self, element: Element) -> Any:
        values = {name: str(value) for name, value in element.values.items()}
        name = values.get("sofaID", INITIAL_VIEW).replace("_DefaultTextSofaName", INITIAL_VIEW)
        if name not in self._cas._views:
            self._cas._add_view(name)
        view = self._cas._views[name]
        if isinstance(view.sofa._offset_converter, Utf16Offsets):
            raise OcpipeError("Two of its sofas have the same name.")
        self._views[element.number] = view
        sofa = view.sofa
        sofa._offset_converter = Utf16Offsets()
        sofa.xmiID = element.number
        sofa.sofaNum = int(values["sofaNum"]) if values.get("sofaNum", "").isdecimal() else len(self._views)
        sofa.sofaString, sofa.mimeType, sofa.sofaURI = map(values.get, ("sofaString", "mimeType", "sofaURI"))
        return sofa

    def _fill(self, element: Element, structure: Annotation, plan: _Plan) -> None:
        plain = plan.plain
        for name, value in element.values.items():
            try:
                if name in plain:
                    field, parse = plain[name]
                    setattr(structure, field, parse(value))
                else:
                    feature, kind = plan.others[name]
                    setattr(structure, feature.name, self._linked(value, feature, kind))
            except MISFIT:
                if value != "":
                    raise OcpipeError(
                        f"The feature '{name}' of xmi:id {element.number} does not fit its type or refers to nothing. "
                        "If the file has a type system of its own, give it with --typesystem."
                    ) from None
        if plan.has_sofa:
            structure.sofa = structure.sofa or self._cas.get_sofa()
            if structure.sofa.xmiID not in self._views:
                raise OcpipeError(f"The sofa of xmi:id {element.number} is not a sofa.")
        if plan.has_offsets:
            _place(structure)

    def _linked(self, value: str | list[str], feature: Any, kind: str | None) -> Any:
        items = value.split() if isinstance(value, str) else value
        range_name = feature.rangeType.name
        if kind is None:
            targets = [self._by_id[int(item)] for item in items]
            if range_name not in (FS_ARRAY, "uima.cas.FSList") or (len(targets) == 1 and _is_collection(targets[0])):
                (target,) = targets
                return target
            # cTAKES 4.0 wrote inside its owner what 6.0 declares as shared.
            kind = STRUCTURES
        parsed: list[Any]
        if kind == BYTE:
            parsed = list(memoryview(bytes.fromhex("".join(items))).cast("b"))
        elif kind in _PARSERS:
            parsed = list(map(_PARSERS[kind], items))
        else:
            parsed = [self._by_id[int(item)] for item in items]
        if range_name.endswith("List"):
            return linked_list(self._system, parsed, kind)
        return _plan_for(self._system, range_name).make(elements=parsed) if range_name.endswith("Array") else parsed

    def _index(self, elements: list[Element]) -> None:
        indexed: defaultdict[tuple[int, str], dict[int, Annotation]] = defaultdict(dict)
        try:
            for element in elements:
                values: dict[str, Any] = element.values
                if element.type_name == SOFA:
                    self._by_id[element.number].sofaArray = self._by_id[int(values.get("sofaArray", 0))]
                    continue
                sofa = int(values.get("sofa", self._cas.get_sofa().xmiID))
                for number in set(map(int, values.get("members", "").split())) - self._views.keys() - {0}:
                    indexed[sofa, self._by_id[number].type.name][number] = self._by_id[number]
            for (sofa, type_name), structures in indexed.items():
                self._views[sofa].type_index[type_name].update(structures.values())
        except MISFIT:
            raise OcpipeError("One of its views refers to an xmi:id that is not there.") from None

    def _keep_reachable(self, structures: list[tuple[Element, Annotation, _Plan]]) -> None:
        """A string that may be a reference keeps its target in the output."""
        named = {
            int(word)
            for element, _, plan in structures
            for name in plan.inferred
            for value in [element.values.get(name, "")]
            for word in (value.split() if isinstance(value, str) else value)
            if word.isdecimal() and len(word) < 11
        }
        if not named:
            return
        named -= {each.xmiID for view in self._views.values() for each in view.get_all_fs()}
        named -= {each.xmiID for kept in self._cas.select(own.KEPT) for each in members(kept.structures)}
        if loose := [structure for element, structure, _ in structures if element.number in named]:
            array = _plan_for(self._system, FS_ARRAY).make(elements=loose)
            self._cas.add(self._system.get_type(own.KEPT)(structures=array))


def _is_collection(structure: Annotation) -> bool:
    return structure is None or bool(structure.type.name.startswith("uima.cas."))


def _place(annotation: Annotation) -> None:
    text, offsets = annotation.sofa.sofaString, annotation.sofa._offset_converter
    if offsets.wide:
        annotation.begin, annotation.end = map(offsets.external_to_python, (annotation.begin, annotation.end))
    if not 0 <= annotation.begin <= annotation.end <= (annotation.end if text is None else len(text)):
        raise OcpipeError(f"The offsets of xmi:id {annotation.xmiID} are not a span of the text.")
