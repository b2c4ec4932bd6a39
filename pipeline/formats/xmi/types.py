"""Type systems as plain data, which can be merged, compared and sent to a worker."""

from __future__ import annotations

import keyword
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.typesystem.declaration import ANNOTATION, DECLARED, FS_ARRAY, STRING, STRING_ARRAY, TOP, ArrayOf

if TYPE_CHECKING:
    from cassis import TypeSystem

ANNOTATION_BASE = "uima.cas.AnnotationBase"
MAX_DEPTH = 30
INFERRED = "Inferred by ocpipe from XMI files that came without their type system."
# Python could not use these as the names of attributes, so they get an underscore there.
_RESERVED = {"self", "type", "xmiID", *keyword.kwlist}


class Feature(NamedTuple):
    """A `shared` array or list is written as an element of its own, and not inside its owner."""

    range: str
    element: str | None = None
    shared: bool = False
    inferred: bool = False


class TypeInfo(NamedTuple):
    supertype: str
    features: dict[str, Feature]
    inferred: bool = False


Types = dict[str, TypeInfo]


def declared_types() -> Types:
    return {
        name: TypeInfo(
            declared.supertype,
            {
                feature: Feature(FS_ARRAY, kind.element_type) if isinstance(kind, ArrayOf) else Feature(kind)
                for feature, kind in declared.features.items()
            },
        )
        for name, declared in DECLARED.items()
    }


def merge(first: Types, second: Types, for_both: bool = False) -> Types:
    """Returns the types of both. `first` holds where they disagree, unless it is only inferred.

    With `for_both`, files written under either must load: what they disagree on becomes a string.
    """
    merged = second | first
    for name in first.keys() & second.keys():
        ours, theirs = first[name], second[name]
        if ours == theirs:
            continue
        needs_inherited = for_both and ours.supertype != theirs.supertype
        features = dict(ours.features)
        for feature, new in (_all_features(second, name) if needs_inherited else theirs.features).items():
            features[feature] = _merge_feature(features.get(feature, new), new, for_both)
        knows_more = ours.inferred and (not theirs.inferred or _rank(theirs.supertype) > _rank(ours.supertype))
        merged[name] = (theirs if knows_more else ours)._replace(features=features)
    return merged


def _merge_feature(old: Feature, new: Feature, for_both: bool) -> Feature:
    if old.inferred and (not new.inferred or new.range == STRING_ARRAY):
        return new
    if for_both and not new.inferred and (old.range, old.shared) != (new.range, new.shared):
        return Feature(STRING, inferred=True)
    return old


def _rank(supertype: str) -> int:
    """Ranks an inferred supertype by how much it says of a type."""
    return {TOP: 0, ANNOTATION_BASE: 1, ANNOTATION: 2}.get(supertype, 3)


def _all_features(types: Types, name: str) -> dict[str, Feature]:
    """Returns a type's features with those that it inherits, except from UIMA's built-in types."""
    features: dict[str, Feature] = {}
    for _ in range(MAX_DEPTH):
        if name in types:
            features = types[name].features | features
            name = types[name].supertype
    return features


def to_cassis(types: Types) -> TypeSystem:
    """Builds a cassis type system, less the types and features whose supertype or range is missing."""
    from cassis import TypeSystem

    system = TypeSystem()
    built_in = [each.name for each in system.get_types(built_in=True)]
    # A subtype of String is a string with a list of allowed values.
    strings = {name for name, info in types.items() if info.supertype == STRING}
    order = [name for name in _from_the_top(types, built_in) if name not in strings]
    for name in order:
        if name not in built_in:
            system.create_type(name, types[name].supertype, INFERRED if types[name].inferred else None)
    usable = {*built_in, *order}
    for name in order:
        for feature, (range_name, element, shared, inferred) in types[name].features.items():
            range_name = STRING if range_name in strings else range_name
            if range_name in usable and system.get_type(name).get_feature(python_name(feature)) is None:
                system.create_feature(
                    name,
                    python_name(feature),
                    range_name,
                    element if element in usable else None,
                    INFERRED if inferred else None,
                    shared or None,
                )._has_reserved_name = feature in _RESERVED
    return system


def _from_the_top(types: Types, built_in: list[str]) -> Iterator[str]:
    children = defaultdict(list)
    for name in sorted(types):
        if name not in built_in and not types[name].supertype.endswith("Array"):
            children[types[name].supertype].append(name)
    level = built_in
    yield from (name for name in level if name in types and not name.startswith("uima.cas."))
    for _ in range(MAX_DEPTH):
        level = [child for name in level for child in children[name]]
        yield from level
    if level:
        raise OcpipeError(f"The type system is nested deeper than the limit of {MAX_DEPTH} types.")


def from_cassis(system: TypeSystem) -> Types:
    return {
        each.name: TypeInfo(
            each.supertype.name,
            {
                xml_name(feature): Feature(
                    feature.rangeType.name,
                    feature.elementType.name if feature.elementType else None,
                    bool(feature.multipleReferencesAllowed),
                    feature.description == INFERRED,
                )
                for feature in each.features
            },
            each.description == INFERRED,
        )
        for each in system.get_types()
        if each.name != "uima.tcas.DocumentAnnotation" or len(list(each.features)) > 1
    }


def python_name(feature: str) -> str:
    return f"{feature}_" if feature in _RESERVED else feature


def xml_name(feature: Any) -> str:
    return str(feature.name[:-1] if feature._has_reserved_name else feature.name)


def check_name(name: str) -> str:
    if not all(part.isidentifier() and part[0] != "_" for part in name.split(".")):
        raise OcpipeError("A type or a feature has a name that UIMA does not allow.")
    return name


def pack(types: Types) -> bytes:
    return orjson.dumps(types, default=list, option=orjson.OPT_SORT_KEYS)


def unpack(packed: bytes) -> Types:
    return {
        name: TypeInfo(supertype, {feature: Feature(*fields) for feature, fields in features.items()}, inferred)
        for name, (supertype, features, inferred) in orjson.loads(packed).items()
    }
