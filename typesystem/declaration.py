"""Declares UIMA types without importing cassis, and builds the cassis type system from them on demand."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cassis import TypeSystem

TOP = "uima.cas.TOP"
ANNOTATION = "uima.tcas.Annotation"
STRING = "uima.cas.String"
BOOLEAN = "uima.cas.Boolean"
INTEGER = "uima.cas.Integer"
LONG = "uima.cas.Long"
FLOAT = "uima.cas.Float"
DOUBLE = "uima.cas.Double"
INTEGER_ARRAY = "uima.cas.IntegerArray"
STRING_ARRAY = "uima.cas.StringArray"
FS_ARRAY = "uima.cas.FSArray"


@dataclass(frozen=True)
class ArrayOf:
    element_type: str


@dataclass(frozen=True)
class Declaration:
    supertype: str
    features: dict[str, str | ArrayOf]


DECLARED: dict[str, Declaration] = {}


def declare(name: str, supertype: str, /, **features: str | ArrayOf) -> str:
    """Adds a type to ocpipe's type system and returns its name. Plug-ins declare their types this way too."""
    DECLARED[name] = Declaration(supertype, features)
    typesystem.cache_clear()
    return name


def short_name(type_name: str) -> str:
    return type_name.rpartition(".")[2]


def is_a(type_name: str, ancestor: str) -> bool:
    while type_name != ancestor and type_name in DECLARED:
        type_name = DECLARED[type_name].supertype
    return type_name == ancestor


@cache
def typesystem() -> TypeSystem:
    """Every declared type. All documents share it, so it must not be changed."""
    from cassis import TypeSystem

    types = TypeSystem()
    for name, declared in DECLARED.items():
        types.create_type(name, declared.supertype)
    for name, declared in DECLARED.items():
        for feature, kind in declared.features.items():
            if isinstance(kind, ArrayOf):
                types.create_feature(name, feature, FS_ARRAY, elementType=kind.element_type)
            else:
                types.create_feature(name, feature, kind)
    return types
