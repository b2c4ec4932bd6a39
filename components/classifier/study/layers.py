"""Merges what descriptors and `--set` say of a study, keeping the place of every value for error messages."""

from pathlib import Path
from typing import Any, NamedTuple

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.yaml_files import LinedDict, parse_yaml, read_yaml


class Given(NamedTuple):
    """A value, where it was given, and the folder at which its paths start. A mapping's items are `Given` too."""

    value: Any
    place: str
    folder: Path


def file_layer(path: Path) -> Given:
    content = read_yaml(path)
    study, line = content.get("study") or {}, content.lines.get("study", 1)
    if not isinstance(study, dict):
        raise OcpipeError(f"{path}:{line}: 'study' must be a mapping.")
    return _from_file(study, path, line)


def setting_layer(setting: str) -> Given:
    """Parses a setting such as "study.evaluation.repeats=10"."""
    target, equals, text = setting.partition("=")
    if not equals:
        raise OcpipeError(f"--set {setting}: write study.NAME=VALUE.")
    value = parse_yaml(text, f"--set {target}")
    for key in reversed(target.strip().split(".")[1:]):
        value = {key: value}
    return plain_layer(value, "--set")


def plain_layer(value: Any, place: str) -> Given:
    if isinstance(value, dict):
        value = {str(key): plain_layer(item, place) for key, item in value.items()}
    return Given(value, place, Path())


def _from_file(value: Any, path: Path, line: int) -> Given:
    if isinstance(value, LinedDict):
        value = {str(key): _from_file(item, path, value.lines[key]) for key, item in value.items()}
    return Given(value, f"{path}:{line}", path.parent)


def merge(old: Given, new: Given) -> Given:
    """Merges mappings key by key, and replaces anything else. A mapping's place is that of its last change."""
    if not (isinstance(old.value, dict) and isinstance(new.value, dict)):
        return new
    changed = {key: merge(old.value[key], item) if key in old.value else item for key, item in new.value.items()}
    return new._replace(value=old.value | changed) if changed else old
