"""Writes `NOTE_ID.xmi` and `TypeSystem.xml` for viewing in INCEpTION.

INCEpTION makes a layer of a type only if each feature is a plain value or a slot: an array of links with a role and a
target. That rules out cTAKES's mentions, whose concepts are an array of another kind, so these types are flat.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ocpipe.pipeline.document import Annotation, new_cas
from ocpipe.pipeline.formats.writer import Entry, RecordWriter, Rendered
from ocpipe.pipeline.formats.xmi.serializer import serialize
from ocpipe.pipeline.formats.xmi.type_files import FILE_NAME, types_xml
from ocpipe.pipeline.formats.xmi.types import Feature, TypeInfo, Types, to_cassis
from ocpipe.pipeline.record import Record
from ocpipe.pipeline.record_frames import frames_in
from ocpipe.typesystem.declaration import ANNOTATION, BOOLEAN, FLOAT, FS_ARRAY, STRING, TOP
from ocpipe.typesystem.frame_kinds import EVENTS, FRAME_KINDS, FRAMES
from ocpipe.typesystem.value_kinds import written

if TYPE_CHECKING:
    from cassis import TypeSystem

PREFIX = "org.ocpipe.inception."

_ASSERTION = {**dict.fromkeys(("negated", "uncertain", "historical", "conditional"), BOOLEAN), "subject": STRING}
# Each layer's plain features, under the names that they have in a record.
_LAYERS = {
    "Mention": {"name": STRING, "cui": STRING, "code": STRING, **_ASSERTION},
    "Value": {"kind": STRING, "value": STRING, "detail": STRING, **_ASSERTION},
    "Frame": {"name": STRING, "confidence": FLOAT, **_ASSERTION},
    "Event": {"name": STRING, "confidence": FLOAT, "modality": STRING, "date": STRING, "end_date": STRING},
    "Element": {"role": STRING},
}
_LAYER_OF = {FRAMES: "Frame", EVENTS: "Event"}


class InceptionWriter(RecordWriter):
    def render_record(self, record: Record) -> Rendered:
        return Rendered({".xmi": serialize(new_cas(record["text"], _typesystem()), _annotations(record))})

    def finish(self, entries: Iterable[Entry], folder: Path) -> None:
        (folder / FILE_NAME).write_bytes(types_xml(_types()).encode())


def _annotations(record: Record) -> Iterator[Annotation]:
    yield from (_on_layer("Mention", mention) for mention in record["mentions"])
    yield from (_on_layer("Value", value | {"value": written(value)}) for value in record["values"])
    for kind in FRAME_KINDS:
        link_type = _typesystem().get_type(_link_type(_LAYER_OF[kind]))
        for frame in frames_in(record, kind):
            elements = [_on_layer("Element", element) for element in frame["elements"]]
            host = _on_layer(_LAYER_OF[kind], frame | {"name": frame[kind.label]})
            host.links = [link_type(role=element.role, target=element) for element in elements]
            yield from (host, *elements)


def _on_layer(layer: str, finding: Record) -> Annotation:
    features = {name: finding.get(name) for name in ("begin", "end", *_LAYERS[layer])}
    return _typesystem().get_type(PREFIX + layer)(**features)


def _link_type(layer: str) -> str:
    return f"{PREFIX}{layer}LinksLink"  # as INCEpTION itself names the links of a slot


def _types() -> Types:
    types = {
        PREFIX + layer: TypeInfo(ANNOTATION, {name: Feature(kind) for name, kind in features.items()})
        for layer, features in _LAYERS.items()
    }
    for layer in _LAYER_OF.values():
        types[_link_type(layer)] = TypeInfo(TOP, {"role": Feature(STRING), "target": Feature(PREFIX + "Element")})
        types[PREFIX + layer].features["links"] = Feature(FS_ARRAY, _link_type(layer))
    return types


@cache
def _typesystem() -> TypeSystem:
    return to_cassis(_types())


WRITER = InceptionWriter
