"""Pairs the name of a test with its result, which may stand before it, after it, or after a list of names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout


class Wording(NamedTuple):
    """`lead` ends where a name begins ("negative for "), and `result` starts where it ends (": negative")."""

    lead: re.Pattern[str]
    result: re.Pattern[str]


class Result(NamedTuple):
    name: re.Match[str]
    wording: re.Match[str]
    begin: int
    end: int


_LIST_JOIN = re.compile(
    r"(?:[ ,/&]|\([^()]{0,30}\)|and\b|or\b|nor\b|receptors?|mutations?|rearrangements?|fusions?|the\b)*"
)
_REFERENCE_TITLE = re.compile(
    r"reference (?:range|value|interval)|ranges\b|interpretation guide|scoring (?:criteria|guide|system)"
    r"|\blegend|\bkey:|unfavou?rable"
)
_CLOSED_REFERENCE = re.compile(r"\)|\n\s*\n|result")
# "negative <1%, positive >=1%", "positive is defined as", "negative (0-1+), equivocal (2+)"
_DEFINITION = re.compile(
    r"[ :]*(?:is|are)? ?(?:defined|if\b|when\b|control|means|requires)|[\s:=]*[<>][= ]*\d+\.\d"
    r"|[ :=(]*(?:[<>=]+ ?\d+ ?%|0 ?(?:-|or|to) ?1\+|[23]\+)[\s,;)]+(?:positive|negative|equivocal)[ :=(]*"
    r"(?:[<>=]|\d\+|0 ?-)"
)
# "Cases with intense staining are reported as positive for "
_CLASS_OF_CASES = re.compile(r"s with [^\n]*\bare (?:considered|interpreted|regarded|reported)[^\n]*\Z")
_REACH = 170


def find_names(layout: Layout, anchors: Anchors, pattern: re.Pattern[str]) -> list[re.Match[str]]:
    names: list[re.Match[str]] = []
    for start in layout.starts(anchors):
        if (not names or start >= names[-1].end()) and (name := pattern.match(layout.low, start)):
            names.append(name)
    return names


def read_results(layout: Layout, names: Sequence[re.Match[str]], wording: Wording) -> Iterator[Result]:
    """ "Positive for ER and PR" and "ER and PR positive" both give two results. Reference ranges give none."""
    lead: re.Match[str] | None = None
    waiting: list[re.Match[str]] = []
    for index, name in enumerate(names):
        floor = names[index - 1].end() if index else 0
        if not (index and name.start() - floor < 60 and _LIST_JOIN.fullmatch(layout.low, floor, name.start())):
            lead, waiting = None, []
        if _under_reference_title(layout, name.start()) or layout.before(_CLASS_OF_CASES, name.start(), 130):
            continue
        limit = min(names[index + 1].start() if index + 1 < len(names) else len(layout.low), name.end() + _REACH)
        own = wording.result.match(layout.low, name.end(), limit)
        new_lead = wording.lead.search(layout.low, max(floor, name.start() - 60), name.start())
        lead = new_lead or lead
        if own and _DEFINITION.match(layout.low, own.end()):
            waiting = []
        elif own and not (lead and ("\n" in own[0] or _completes(lead, own))):
            for listed in (*waiting, name):
                yield Result(listed, own, listed.start(), own.end())
            waiting = []
        elif lead:
            yield Result(name, lead, lead.start(), name.end())
        else:
            waiting = [*waiting[-7:], name]


def _completes(lead: re.Match[str], own: re.Match[str]) -> bool:
    """In "no ALK or ROS1 fusion was detected", the last word is no result of its own."""
    if lead[0].startswith(("no ", "not ", "negative")) and own[0] in ("-high", " high", "-h"):
        return True  # "negative for MSI-high"
    return (
        lead[0].startswith(("no ", "not ", "without"))
        and own[0].endswith(("ed", "found", "present", "carrier", "mutant"))
        and "not" not in own[0]
    )


def _under_reference_title(layout: Layout, position: int) -> bool:
    title = layout.before(_REFERENCE_TITLE, position, 150)
    return bool(title and not _CLOSED_REFERENCE.search(layout.low, title.end() + 4, position))
