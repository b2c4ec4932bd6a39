"""OncoTree's JSON, as a nested tree or as the flat list of tumour types."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ocpipe.components.cui_mapper.concept import Concept, Entry
from ocpipe.components.cui_mapper.sources.fields import MAX_BYTES, for_each_cui
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import read_text

_ORGAN_LEVEL = 1  # level 0 is the root, and tumours start at 2


def read(path: Path) -> Iterator[Entry]:
    try:
        yield from _entries(json.loads(read_text(path, MAX_BYTES)))
    except json.JSONDecodeError as error:
        raise OcpipeError(f"{path}, line {error.lineno}: not valid JSON. Is it cut short?") from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise OcpipeError(f"{path} is not OncoTree's JSON, whose nodes have a code, a name and a level.") from None


def _entries(nodes: Any) -> Iterator[Entry]:
    for node in nodes.values() if isinstance(nodes, dict) else nodes:
        name, level = node["name"].strip(), node["level"]
        if level >= _ORGAN_LEVEL and name != "Other":
            concept = Concept(
                name, "", ("T017" if level == _ORGAN_LEVEL else "T191",), node["code"].strip(), "ONCOTREE"
            )
            yield from for_each_cui(concept, (node.get("externalReferences") or {}).get("UMLS", []), [name])
        yield from _entries(node.get("children") or {})
