"""The types of cTAKES, from the list in typesystem/ctakes_types.txt, whose head explains its syntax."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ocpipe.typesystem
from ocpipe.pipeline.formats.xmi.types import (
    ANNOTATION_BASE,
    Feature,
    TypeInfo,
    Types,
    declared_types,
    merge,
    to_cassis,
)
from ocpipe.typesystem.declaration import TOP

if TYPE_CHECKING:
    from cassis import TypeSystem

_NEWER = "+"
# As in "+items=FSList[Annotation]*".
_FEATURE = re.compile(r"(?P<newer>\+?)(?P<name>\w+)=(?P<range>\w+)(?:\[(?P<element>\w+)\])?(?P<shared>\*?)")


def known_types(given: Types | None = None) -> Types:
    """Returns ocpipe's types, a user's and cTAKES's. Where they disagree, the earlier one holds."""
    return merge(declared_types(), merge(given or {}, ctakes_types()))


@cache
def ctakes_types(as_in_4_0: bool = False) -> Types:
    """Returns the types of cTAKES 6.0 and its coreference module, or only the core that it shares with 4.0."""
    rows = list(_rows())
    packages = defaultdict(list, Annotation=["uima.tcas"])
    for package, name, _ in rows:
        packages[name.removeprefix(_NEWER)].append(package)

    def full_name(short_name: str, near: str) -> str:
        """Adds the package to a name. Of two packages with that name, the one `near` is meant."""
        found = packages[short_name] or ["uima.cas"]
        return f"{near if near in found else found[0]}.{short_name}"

    types = {}
    for package, name, definition in rows:
        if as_in_4_0 and name.startswith(_NEWER):
            continue
        features = {
            feature: Feature(full_name(kind, package), full_name(element, package) if element else None, bool(shared))
            for newer, feature, kind, element, shared in _FEATURE.findall(definition)
            if not (as_in_4_0 and newer)
        }
        supertype = full_name(definition.split()[0], package)
        types[f"{package}.{name.removeprefix(_NEWER)}"] = TypeInfo(supertype, features)
    return types


@cache
def core_typesystem() -> TypeSystem:
    """Returns the types that every cTAKES since 4.0 knows."""
    return to_cassis(ctakes_types(as_in_4_0=True))


def core_name(uima_type: Any) -> str | None:
    """Returns the name of the nearest core type, or None if that says no more than TOP."""
    while not core_typesystem().contains_type(uima_type.name, match_exactly=True):
        uima_type = uima_type.supertype
    return None if uima_type.name in (TOP, ANNOTATION_BASE) else str(uima_type.name)


def _rows() -> Iterator[tuple[str, str, str]]:
    """Yields each type's package, name and definition."""
    text = Path(ocpipe.typesystem.__file__).with_name("ctakes_types.txt").read_text(encoding="utf-8")
    package = ""
    for line in text.replace("\n ", " ").splitlines():
        if line.startswith("["):
            package = line.strip("[]")
        elif line and not line.startswith("#"):
            names, definition = line.split(" < ")
            yield from ((package, name, definition) for name in names.split())
