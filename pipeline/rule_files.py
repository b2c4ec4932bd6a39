"""Reads the YAML files of phrases with which users extend an annotator's built-in rules."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.version import check_format_version
from ocpipe.pipeline.yaml_files import read_yaml

FORMAT_VERSION = 1


class Rules:
    """One mapping of a rule file. Whatever is wrong in it is reported with the file and line."""

    def __init__(self, content: Any, path: Path, line: int, keys: Collection[str] | None) -> None:
        if not isinstance(content, dict):
            raise OcpipeError(f"{path}:{line}: expected lines of the form `name: value` here.")
        self._content: Any = content
        self._path = path
        for key in self.names():
            if keys is not None and key not in keys:
                raise self.error(key, f"there is no key '{key}'. {suggest(str(key), keys)}")
            if not isinstance(key, str):
                raise self.error(key, f"'{key}' is not a name.")

    def names(self) -> list[str]:
        return list(self._content)

    def get(self, key: str) -> Any:
        return self._content.get(key)

    def under(self, key: str, keys: Collection[str] | None = None) -> "Rules":
        """The mapping under a key, which may hold only `keys`; an empty one if the key is absent."""
        return Rules(self._content.get(key) or {}, self._path, self._line(key), keys)

    def phrases(self, key: str) -> list[str]:
        """The phrases under a key, given as a list or parted by commas."""
        given = self._content.get(key) or []
        phrases = given.split(",") if isinstance(given, str) else given
        if not isinstance(phrases, list) or not all(isinstance(phrase, str) for phrase in phrases):
            raise self.error(key, f"'{key}' must be a list of phrases. Put quotes around one that YAML misreads.")
        return [" ".join(phrase.split()) for phrase in phrases if phrase.strip()]

    def error(self, key: str, problem: str) -> OcpipeError:
        return OcpipeError(f"{self._path}:{self._line(key)}: {problem}")

    def _line(self, key: str) -> int:
        return int(getattr(self._content, "lines", {}).get(key, 1))


def read_rules(path: Path, keys: Collection[str]) -> Rules:
    rules = Rules(read_yaml(path), path, 1, {"version", *keys})
    if (version := rules.get("version")) is not None:
        check_format_version(version, FORMAT_VERSION, path)
    return rules
