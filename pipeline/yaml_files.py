"""Reads YAML within limits, keeping the line of every key and item for error messages."""

from pathlib import Path
from typing import Any

import yaml

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import read_text

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_NODES = 200_000  # with every alias counted as what it stands for


class LinedDict(dict[Any, Any]):
    lines: dict[Any, int]


class LinedList(list[Any]):
    lines: list[int]


def read_yaml(path: Path) -> Any:
    # Text copied from a web page has no-break spaces, which YAML does not take for spaces.
    return parse_yaml(read_text(path, MAX_BYTES).replace("\xa0", " "), str(path))


def parse_yaml(text: str, origin: str) -> Any:
    """Parses YAML in which only `true` and `false` are booleans. Dates, codes and the word `no` stay text."""
    try:
        _check_limits(text, origin)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        tab = " Indent with spaces, not tabs." if "\n\t" in text else ""
        raise OcpipeError(f"{origin}{line}: not valid YAML: {error.problem}.{tab}") from None
    except (yaml.YAMLError, ValueError):
        raise OcpipeError(f"{origin}: not valid YAML: it holds characters that YAML does not allow.") from None


def _check_limits(text: str, origin: str) -> None:
    nodes = 0
    anchored: dict[str | None, int] = {}
    enclosing: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            enclosing.append((event.anchor, nodes))
            anchored[event.anchor] = MAX_NODES  # an alias inside its own anchor never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes_before = enclosing.pop()
            anchored[anchor] = nodes - nodes_before
        nodes += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(enclosing) > MAX_DEPTH:
            raise OcpipeError(f"{origin} is nested deeper than the limit of {MAX_DEPTH} levels.")
        if nodes > MAX_NODES:
            raise OcpipeError(f"{origin} has more than the limit of {MAX_NODES:,} entries, aliases expanded.")


class _Loader(yaml.CSafeLoader):
    def lined_dict(self, node: yaml.MappingNode) -> LinedDict:
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode) or key.value in seen:
                problem = f"'{key.value}' is given twice" if isinstance(key, yaml.ScalarNode) else "a key is no name"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        mapping = LinedDict(self.construct_mapping(node, deep=True))
        mapping.lines = {self.construct_object(key): key.start_mark.line + 1 for key, _ in node.value}
        return mapping

    def lined_list(self, node: yaml.SequenceNode) -> LinedList:
        items = LinedList(self.construct_sequence(node, deep=True))
        items.lines = [item.start_mark.line + 1 for item in node.value]
        return items

    def strict_boolean(self, node: yaml.ScalarNode) -> bool | str:
        return {"true": True, "false": False}.get(node.value.lower(), str(node.value))

    def decimal(self, node: yaml.ScalarNode) -> int | str:
        """Keeps codes as text. YAML would take 010 for an octal 8, and the position 10:30 for 630."""
        is_code = ":" in node.value or (node.value.startswith("0") and len(node.value) > 1)
        return str(node.value) if is_code else self.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:map", _Loader.lined_dict)
_Loader.add_constructor("tag:yaml.org,2002:seq", _Loader.lined_list)
_Loader.add_constructor("tag:yaml.org,2002:bool", _Loader.strict_boolean)
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.decimal)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)
