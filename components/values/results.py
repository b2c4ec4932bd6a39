"""Pairs the name of a test with its result, which may stand before it, after it, or after a list of names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.fields import answers_in_turn
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.spans import Span


class Grammar(NamedTuple):
    """`lead` ends where a name begins ("negative for "), and `result` starts where it ends (": negative")."""

    lead: re.Pattern[str]
    result: re.Pattern[str]


class Result(NamedTuple):
    """`said` has the groups of the grammar's lead or result. Nothing past `limit` belongs to this result."""

    name: re.Match[str]
    said: re.Match[str]
    begin: int
    end: int
    limit: int


_LIST_JOIN = re.compile(
    r"(?:[ ,/&]|\((?![<> ]*\d+[%+/]|[+\-])[^()]{0,30}\)|and\b|or\b|nor\b|receptors?|mutations?|rearrangements?|fusions?"
    r"|the\b)*"
)
_LINE_JOIN = re.compile(r"[\s:]{1,6}|[;\-]")
_REFERENCE_TITLE = re.compile(
    r"reference (?:range|value|interval)|ranges\b|interpretation guide|scoring (?:criteria|guide|system)"
    r"|\blegend|\bkey:|unfavou?rable"
)
_REFERENCE_ANCHORS = Anchors("reference ", "ranges ", " guide", "scoring ", " legend", " key ", "unfavo")
_CLOSED_REFERENCE = re.compile(r"\)|\n\s*\n|result")
# "negative <1%, positive >=1%", "positive is defined as", "negative (0-1+), equivocal (2+)"
_DEFINITION = re.compile(
    r"[ :]*(?:is|are)? ?(?:defined|if\b|when\b|control|means|requires)|[\s:=]*[<>][= ]*\d+\.\d"
    r"|[ :=(]*(?:[<>=]+ ?\d+ ?%|0 ?(?:-|or|to) ?1\+|[23]\+)[\s,;)]+(?:positive|negative|equivocal)[ :=(]*"
    r"(?:[<>=]|\d\+|0 ?-)| ?/ ?(?:positive|negative)\b"
)
# "Cases with intense staining are reported as positive for "
_CLASS_OF_CASES = re.compile(r"s with [^\n]*\bare (?:considered|interpreted|regarded|reported)[^\n]*\Z")
_RESPECTIVELY = re.compile(r"[^\n;]{0,60}respectively")
_REACH = 170
_LONGEST_LIST = 8


def read_results(layout: Layout, names: Sequence[re.Match[str]], grammar: Grammar) -> Iterator[Result]:
    """Both "positive for ER and PR" and "ER and PR positive" give two results. Reference ranges give none."""
    lead: re.Match[str] | None = None
    waiting: list[re.Match[str]] = []
    column: list[re.Match[str]] = []  # the names in a row, also on lines of their own, that have no result yet
    for index, name in enumerate(names):
        floor = names[index - 1].end() if index else 0
        if not (index and name.start() - floor < 60 and _LIST_JOIN.fullmatch(layout.low, floor, name.start())):
            lead, waiting = None, []
        is_next = waiting or (index and _LINE_JOIN.fullmatch(layout.low, floor, name.start()))
        column = [*column[-_LONGEST_LIST:], name] if is_next else [name]
        if _under_reference_title(layout, name.start()) or _is_of_a_class(layout, name.start()):
            continue
        limit = min(names[index + 1].start() if index + 1 < len(names) else len(layout.low), name.end() + _REACH)
        lead = grammar.lead.search(layout.low, max(floor, name.start() - 60), name.start()) or lead
        listed, waiting = [*waiting[-_LONGEST_LIST:], name], []
        if len(column) > 1 and (answers := answers_in_turn(layout, name.end())):
            yield from _in_turn(layout, column, answers, grammar)
            continue
        if _opens_tight_list(layout, names[index : index + _LONGEST_LIST]):
            continue
        own = grammar.result.match(layout.low, name.end(), limit)
        if own and (_DEFINITION.match(layout.low, own.end()) or (len(listed) > 1 and _is_one_of_several(own))):
            continue
        if own and not (lead and ("\n" in own[0] or _completes(lead, own))):
            yield from (Result(each, own, each.start(), own.end(), limit) for each in listed)
        elif lead:
            yield Result(name, lead, lead.start(), name.end(), limit)
        else:
            waiting = listed


def _opens_tight_list(layout: Layout, names: Sequence[re.Match[str]]) -> bool:
    """Whether the hyphen after the first name only parts a list, as in "ER-PR: positive-negative", and is no minus."""
    end = names[0].end()
    for name in names[1:]:
        if layout.low[end : name.start()] != "-":
            break
        end = name.end()
    return end > names[0].end() and layout.low.startswith(":", end) and bool(answers_in_turn(layout, end))


def _in_turn(layout: Layout, names: list[re.Match[str]], answers: list[Span], grammar: Grammar) -> Iterator[Result]:
    """Each name gets the answer at its own place, and none does unless there are as many answers as names."""
    for name, (begin, end) in zip(names, answers, strict=True) if len(names) == len(answers) else ():
        # In "90 and 0%", the last answer's sign is that of both.
        sign = "%" if layout.low[begin:end].isdigit() and layout.low[answers[-1][1] - 1] == "%" else ""
        if said := grammar.result.match(layout.low[begin:end] + sign):
            yield Result(name, said, begin, min(end, begin + said.end()), end)


def _is_one_of_several(own: re.Match[str]) -> bool:
    """Whether a number after a list of names is the first name's alone, as "respectively" shows."""
    return any(map(str.isdigit, own[0])) and bool(_RESPECTIVELY.match(own.string, own.end()))


def _completes(lead: re.Match[str], own: re.Match[str]) -> bool:
    """In "no ALK or ROS1 fusion was detected", the last word is no result of its own."""
    if lead[0].startswith(("no ", "not ", "negative")) and own[0] in ("-high", " high", "-h"):
        return True  # "negative for MSI-high"
    return (
        lead[0].startswith(("no ", "not ", "without"))
        and own[0].endswith(("ed", "found", "present", "carrier", "mutant"))
        and "not" not in own[0]
    )


def _is_of_a_class(layout: Layout, position: int) -> bool:
    return bool(_CLASS_OF_CASES.search(layout.low, layout.clause_start(position, 130), position))


def _under_reference_title(layout: Layout, position: int) -> bool:
    title = layout.starts(_REFERENCE_ANCHORS) and layout.before(_REFERENCE_TITLE, position, 150)
    return bool(title and not _CLOSED_REFERENCE.search(layout.low, title.end() + 4, position))
