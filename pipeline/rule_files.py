"""Reads the YAML files of phrases with which users extend an annotator's built-in rules."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from ocpipe.pipeline.errors import OcpipeError, suggest
from ocpipe.pipeline.version import check_format_version
from ocpipe.pipeline.yaml_files import read_yaml

FORMAT_VERSION = 1
MAX_PHRASES = 200_000  # under one key, with every choice counted
MAX_PHRASE_LENGTH = 400

_CHOICE = re.compile(r"(\{[^{}]*\}|\$\w+)")  # "{a|b}" or "$name"
_PATTERN_SYNTAX = re.compile(r"[|\\^]")
_Lists = Mapping[str, Sequence[str]]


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

    def spellings(self, key: str, lists: _Lists | None = None) -> list[str]:
        """The phrases in lower case, with each choice made in every way: `{a|b}`, and `$name` from one of the lists."""
        found: list[str] = []
        for phrase in self.phrases(key):
            found += map(str.strip, self._choices(phrase.lower(), key, lists or {}, MAX_PHRASES - len(found)))
        return found

    def _choices(self, phrase: str, key: str, lists: _Lists, most: int) -> list[str]:
        parts: list[Sequence[str]] = []
        for part in _CHOICE.split(phrase):
            if part.startswith("$"):
                if (name := part[1:]) not in lists:
                    raise self.error(key, f"there is no list '{name}'. {suggest(name, lists)}")
                parts.append(lists[name])
            elif part.startswith("{") and part.endswith("}"):
                parts.append([text for one in part[1:-1].split("|") for text in self._choices(one, key, lists, most)])
            elif "{" in part or "}" in part:
                raise self.error(key, "a brace is not closed. Inside braces, part choices by '|', not by commas.")
            elif _PATTERN_SYNTAX.search(part):
                raise self.error(key, f"'{phrase}': phrases are no regular expressions. Write choices as {{a|b}}.")
            else:
                parts.append([part])
        if prod(map(len, parts)) > most or sum(max(map(len, part), default=0) for part in parts) > MAX_PHRASE_LENGTH:
            limits = f"{MAX_PHRASES:,} phrases, or of {MAX_PHRASE_LENGTH} characters in one"
            raise self.error(key, f"over the limit of {limits}.")
        return list(map("".join, product(*parts)))

    def error(self, key: str, problem: str) -> OcpipeError:
        return OcpipeError(f"{self._path}:{self._line(key)}: {problem}")

    def _line(self, key: str) -> int:
        return int(getattr(self._content, "lines", {}).get(key, 1))


def read_rules(path: Path, keys: Collection[str]) -> Rules:
    rules = Rules(read_yaml(path), path, 1, {"version", *keys})
    if (version := rules.get("version")) is not None:
        check_format_version(version, FORMAT_VERSION, path)
    return rules
