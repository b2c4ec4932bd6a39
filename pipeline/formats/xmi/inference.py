"""Chooses the type system for an XMI file, and declares what no type system at hand does.

A file does not say whether `size="12"` is a number or a reference, so an unknown feature is taken as a string.
That loses nothing, since every element keeps its xmi:id.
"""

from __future__ import annotations

from collections import defaultdict
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi import types
from ocpipe.pipeline.formats.xmi.ctakes_types import known_types
from ocpipe.pipeline.formats.xmi.elements import SOFA, VIEW, Element
from ocpipe.pipeline.formats.xmi.layout import layout_of
from ocpipe.pipeline.formats.xmi.type_files import MAX_FEATURES
from ocpipe.pipeline.formats.xmi.types import ANNOTATION_BASE, Feature, TypeInfo, Types, check_name, python_name
from ocpipe.typesystem import ctakes
from ocpipe.typesystem.declaration import ANNOTATION, DECLARED, STRING, STRING_ARRAY, TOP, typesystem

if TYPE_CHECKING:
    from cassis import TypeSystem

MAX_UNKNOWN = 2000  # types and features together


def choose_typesystem(elements: list[Element], given: tuple[bytes, ...]) -> TypeSystem:
    """Returns a type system for the elements. Of the user's `given` ones, that which fits them best comes first."""
    used: defaultdict[str, set[str]] = defaultdict(set)
    for element in elements:
        used[element.type_name].update(element.values)
    used.pop(SOFA, None)
    used.pop(VIEW, None)
    if not any(map(_names, given)) and not _unknown(used, typesystem()):
        return typesystem()
    given = tuple(sorted(given, key=lambda packed: -len(used.keys() & _names(packed))))
    system = _build(given, b"{}", len(DECLARED))
    if unknown := _unknown(used, system):
        return _build(given, types.pack(_infer(unknown, elements, system)), len(DECLARED))
    return system


@lru_cache(maxsize=32)
def _names(packed: bytes) -> frozenset[str]:
    return frozenset(types.unpack(packed))


@lru_cache(maxsize=32)
def _build(given: tuple[bytes, ...], inferred: bytes, _declared_so_far: int) -> TypeSystem:
    """Builds the type system. The last argument renews the cache when a plug-in has declared a type."""
    known = known_types(reduce(types.merge, map(types.unpack, given), Types()))
    for name, info in types.unpack(inferred).items():
        # A user's declaration may be here, but unusable for want of its supertype or of a feature's range.
        base = known[name] if name in known and not info.inferred else info
        known[name] = base._replace(features=base.features | info.features)
    return types.to_cassis(known)


def _unknown(used: dict[str, set[str]], system: TypeSystem) -> dict[str, set[str]]:
    """Returns the unknown features of each type that is unknown or has any."""
    unknown = {}
    for name, features in used.items():
        if not system.contains_type(name, match_exactly=True):
            unknown[name] = features
        elif more := features - layout_of(system, name).slots.keys():
            unknown[name] = more
    sizes = [len(features) for features in unknown.values()]
    if len(sizes) + sum(sizes) > MAX_UNKNOWN or max(sizes, default=0) > MAX_FEATURES:
        raise OcpipeError(f"It has more unknown types and features than the limit of {MAX_UNKNOWN:,}.")
    return unknown


def _infer(unknown: dict[str, set[str]], elements: list[Element], system: TypeSystem) -> Types:
    lists = {(e.type_name, name) for e in elements for name, value in e.values.items() if isinstance(value, list)}
    expected = _expected_ranges(elements, system)
    inferred = {}
    for name, features in unknown.items():
        if name.startswith("uima.cas."):
            raise OcpipeError("It gives a built-in type of UIMA a form that UIMA does not have.")
        is_new = not system.contains_type(check_name(name), match_exactly=True)
        supertype = _supertype(features, expected[name], system) if is_new else system.get_type(name).supertype
        inferred[name] = TypeInfo(
            supertype.name,
            {
                check_name(feature): Feature(STRING_ARRAY if (name, feature) in lists else STRING, inferred=True)
                for feature in features
                if supertype.get_feature(python_name(feature)) is None
            },
            is_new,
        )
    return inferred


def _expected_ranges(elements: list[Element], system: TypeSystem) -> defaultdict[str, set[str]]:
    """Returns, for each unknown type, the ranges of the known features that refer to it."""
    names = {str(e.number): e.type_name for e in elements if not system.contains_type(e.type_name, match_exactly=True)}
    expected = defaultdict(set)
    for element in elements:
        if element.type_name == VIEW or str(element.number) in names:
            continue
        owner = system.get_type(element.type_name)
        for name, value in element.values.items():
            if (feature := owner.get_feature(name)) is None:
                continue
            wanted = (feature.elementType or feature.rangeType).name
            if not wanted.startswith("uima.cas."):
                for number in names.keys() & (value.split() if isinstance(value, str) else value):
                    expected[names[number]].add(wanted)
    return expected


def _supertype(features: set[str], expected: set[str], system: TypeSystem) -> Any:
    name = TOP
    if "sofa" in features:
        name = ANNOTATION if features & {"begin", "end"} else ANNOTATION_BASE
    if name == ANNOTATION and "ontologyConceptArr" in features:
        name = ctakes.IDENTIFIED_ANNOTATION
    for wanted in sorted(expected):
        if system.subsumes(name, wanted):
            name = wanted
    return system.get_type(name)
