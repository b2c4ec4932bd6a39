"""Names that a note does not spell out: "breast or ovarian cancer", "n/v/d", "tamoxifen20mg", "ABVDx4".

Each is written out here, and the matcher looks the result up like any other text.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.components.cui_mapper.concept import Match
from ocpipe.components.cui_mapper.guards import initials

_SITES, _NEOPLASM = ("T023", "T024", "T029", "T030"), "T191"
_LAST_JOINTS = ("and ", "or ", "& ", "/")
_JOINT = re.compile(r",?\s?(?:and/or|and|or|&)\s|,\s|/").fullmatch
_SHARED_HEAD = re.compile(r"(?<=\s)(?:cancers?|ca|carcinomas?|malignanc(?:y|ies))\Z", re.IGNORECASE).search
# In "spread to the liver and lung cancer", the liver has no share in the cancer.
_NAMES_PLACE = re.compile(r"\b(?:the|to|in|on|from|her|his|left|right)\s\Z", re.IGNORECASE).search
_LETTERS = re.compile(r"/(?<=(?<![\w/])[A-Za-z]/)[A-Za-z](?:/[A-Za-z])*(?![\w/]| (?i:intact|status|exam))")
_UNIT = re.compile(r"m(?<=[\d ]m)c?g\b")
_NAME_BEFORE_DOSE = re.compile(r"\b([A-Za-z]{5,30})\d[\d.]{0,5} ?\Z").search
_CYCLES = re.compile(r"x(?<=[A-Z]x)\d\d?\b")
_NAME_BEFORE_CYCLES = re.compile(r"\b[A-Za-z]{3,30}\Z").search
_REACH = 40  # characters


class Shorthand(NamedTuple):
    begin: int
    end: int
    meant: str


def find_shorthand(text: str, matches: list[Match]) -> Iterator[Shorthand]:
    yield from _sites_that_share_a_cancer(text, matches)
    for letters in _LETTERS.finditer(text):
        begin = letters.start() - 1
        for number, meant in enumerate(_spelt_out(text[begin : letters.end()].lower())):
            yield Shorthand(begin + 2 * number, begin + 2 * number + 1, meant)
    for unit in _UNIT.finditer(text):
        if name := _NAME_BEFORE_DOSE(text, unit.start() - _REACH, unit.start()):
            yield Shorthand(*name.span(1), name[1])
    for cycles in _CYCLES.finditer(text):
        if name := _NAME_BEFORE_CYCLES(text, cycles.start() - _REACH, cycles.start()):
            yield Shorthand(*name.span(), name[0])


def _sites_that_share_a_cancer(text: str, matches: list[Match]) -> Iterator[Shorthand]:
    for position, (begin, end, concepts) in enumerate(matches):
        if not (text.endswith(_LAST_JOINTS, 0, begin) and _NEOPLASM in concepts[0].tuis):
            continue
        head, sites = _SHARED_HEAD(text, begin, end), []
        while head and position > 0:
            position -= 1
            site_begin, site_end, (site, *_) = matches[position]
            if set(site.tuis).isdisjoint(_SITES) or not _JOINT(text, site_end, begin):
                break
            sites.append(Shorthand(site_begin, site_end, f"{text[site_begin:site_end]} {head[0]}"))
            begin = site_begin
        if not _NAMES_PLACE(text, begin - _REACH, begin):
            yield from sites


def _spelt_out(letters: str) -> list[str]:
    return next((names[: len(letters) // 2 + 1] for run, names in initials().items() if run.startswith(letters)), [])
