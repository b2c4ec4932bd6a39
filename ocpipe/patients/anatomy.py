"""Primary sites and sides of the body, and where a text names them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ocpipe.pipeline.yaml_files import read_yaml

NODE = "lymph node"
_WORD = re.compile(r"[a-z0-9]+")
# "renal function", "pulmonary artery" and "skin ellipse" say nothing of where a tumour is.
_ANOTHER_THING = re.compile(
    r"[ .\-]{1,3}(?:vein|arter|vessel|function|failure|insuff|embol|cartilage|ellipse|sparing|invasion|scan\b"
    r"|density|bleeding|pain|intake|capsul|sinus\b|margin)",
    re.IGNORECASE,
)
# The first letter is tested first, for speed.
_SIDE = re.compile(
    r"(?=[lrb])\b(?:(?P<left>left|lt|lul|lll|l(?= (?:breast|lung|kidney)))"
    r"|(?P<right>right|rt|rul|rml|rll|r(?= (?:breast|lung|kidney)))"
    r"|(?P<bilateral>bilateral|both(?= (?:breast|ovar|lung|kidn|lobe))))\b"
)


@dataclass(frozen=True, eq=False)
class Site:
    name: str
    region: str
    sides: str | None
    seeded: bool
    lies_against: tuple[str, ...]
    spreads_to: tuple[str, ...]
    stage_iv_is_distant: bool
    gives_way_to: str | None


class Place(NamedTuple):
    site: Site
    begin: int
    end: int


class Side(NamedTuple):
    name: str
    begin: int
    end: int


@cache
def _table() -> dict[str, dict[str, str]]:
    return dict(read_yaml(Path(__file__).with_name("sites.yaml")))


def _listed(entry: dict[str, str], key: str) -> tuple[str, ...]:
    return tuple(entry[key].split(", ")) if key in entry else ()


@cache
def site_named(name: str) -> Site:
    entry = _table()[name]
    return Site(
        name,
        region=entry.get("region", name),
        sides=entry.get("sides"),
        seeded="seeded" in entry,
        lies_against=_listed(entry, "lies_against"),
        spreads_to=_listed(entry, "spreads_to"),
        stage_iv_is_distant="stage_iv_is_distant" in entry,
        gives_way_to=entry.get("gives_way_to"),
    )


@cache
def _phrases(key: str) -> dict[str, list[tuple[re.Pattern[str], Site]]]:
    """By first word, the longest first."""
    phrases = [
        (_WORD.findall(phrase), site_named(name)) for name, entry in _table().items() for phrase in _listed(entry, key)
    ]
    index: dict[str, list[tuple[re.Pattern[str], Site]]] = {}
    for words, site in sorted(phrases, key=lambda phrase: -len(phrase[0])):
        pattern = re.compile(r"[\s.\-]{1,4}".join(words) + r"s?(?![a-z0-9])")
        for first in (words[0], words[0] + "s"):
            index.setdefault(first, []).append((pattern, site))
    return index


def find_places(low: str) -> Iterator[Place]:
    """The organs named in a lower-case text."""
    index, done = _phrases("words"), 0
    for word in _WORD.finditer(low):
        if word[0] in index and word.start() >= done:
            for pattern, site in index[word[0]]:
                if found := pattern.match(low, word.start()):
                    done = found.end()
                    if not _ANOTHER_THING.match(low, done):
                        yield Place(site, *found.span())
                    break


def find_sides(low: str) -> list[Side]:
    """Every "left" or "right", whether or not an organ goes with it."""
    return [Side(found.lastgroup or "", *found.span()) for found in _SIDE.finditer(low)]


@lru_cache(maxsize=4096)
def _sites_of_histology(histology: str, key: str) -> tuple[Site, ...]:
    """Those that list some of its words under `key` of sites.yaml, in the order of the words."""
    return tuple(
        site
        for word in _WORD.finditer(histology)
        for pattern, site in _phrases(key).get(word[0], ())
        if pattern.match(histology, word.start())
    )


def site_of_histology(histology: str, key: str) -> Site | None:
    return next(iter(_sites_of_histology(histology, key)), None)


def typical_sites(histology: str | None) -> set[Site]:
    return {site for key in ("usual_for", "typical_of") for site in _sites_of_histology(histology or "", key)}
