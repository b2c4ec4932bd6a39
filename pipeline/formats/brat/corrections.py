"""Carries through what a reviewer meant by an edit, so that the lines are as an export of the result would be."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from string import digits

from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.standoff import ATTRIBUTE, COMMENT, EVENT, NORMALISATION, SPAN, Line, said_of
from ocpipe.pipeline.formats.brat.vocabulary import Attribute, Names

# As in "C0007097" or "UMLS:C0007097".
_CUI = re.compile(rf"\s*(?:{vocabulary.UMLS}\s*:\s*)?(C\d{{7}})\s*", re.IGNORECASE)


def corrected(lines: list[Line], names: Names, exported: list[Line] | None) -> list[Line]:
    """`exported` are the lines that the reviewer began with, where they are known."""
    frames = [line for line in lines if line.kind == EVENT and line.label in names.frames]
    lines = _moved_from_triggers(_with_typed_cuis(lines), frames)
    if exported is None:
        return lines
    _follow_retyped_elements(frames, names, exported)
    return _with_shared_assertion(lines, frames, names, exported)


def _with_typed_cuis(lines: list[Line]) -> list[Line]:
    """A CUI in a mention's note box replaces its concept: brat's own look-up needs a database installed."""
    typed = {}
    for line in lines:
        is_on_mention = line.kind == COMMENT and line.targets[0].label in vocabulary.MENTION_TYPES
        if is_on_mention and (cui := _CUI.fullmatch(line.comment)):
            reference = f"{vocabulary.UMLS}:{cui[1].upper()}"
            typed[line] = Line(NORMALISATION, vocabulary.REFERENCE, line.targets, value=reference)
    mentions = {line.targets[0] for line in typed}
    return [typed.get(line, line) for line in lines if not (line.kind == NORMALISATION and line.targets[0] in mentions)]


def _moved_from_triggers(lines: list[Line], frames: list[Line]) -> list[Line]:
    """What is said of a frame's trigger is meant for the frame."""
    frames_on = defaultdict(list)
    for frame in frames:
        frames_on[frame.span].append(frame)
    moved = []
    for line in lines:
        if line.kind in (ATTRIBUTE, NORMALISATION) and line.targets[0] in frames_on:
            hosts = frames_on[line.targets[0]]
            moved += [Line(line.kind, line.label, [host], value=line.value, comment=line.comment) for host in hosts]
        else:
            moved.append(line)
    return moved


def _follow_retyped_elements(frames: list[Line], names: Names, exported: list[Line]) -> None:
    """When an element gets another type, brat leaves the old role on the arc that leads to it."""
    unchanged = {(line.label, line.pieces) for line in exported if line.kind == SPAN}
    for frame in frames:
        for place, element in enumerate(frame.targets[1:]):
            is_new = element.label in names.roles and (element.label, element.pieces) not in unchanged
            if is_new and element.label != frame.roles[place].rstrip(digits):
                frame.roles[place] = element.label


def _with_shared_assertion(lines: list[Line], frames: list[Line], names: Names, exported: list[Line]) -> list[Line]:
    """Assertion that was corrected on a frame or on a mention holds for the others on the same word."""
    before = defaultdict(list)
    for finding, attributes in _assertions(exported, names).items():
        before[finding.kind, finding.extent].append(attributes)
    now = _assertions(lines, names)
    changed = {line for line, attributes in now.items() if attributes not in before.get((line.kind, line.extent), [[]])}
    if not changed:
        return lines
    following: dict[Line, list[Attribute]] = {}
    for group in _on_one_word(frames, [line for line in now if line.kind == SPAN]):
        said = [now[finding] for finding in group if finding in changed]
        if said and all(attributes == said[0] for attributes in said):
            following |= {finding: said[0] for finding in group if finding not in changed and now[finding] != said[0]}
    kept = [line for line in lines if not (_is_own_attribute(line) and line.targets[0] in following)]
    return kept + [
        Line(ATTRIBUTE, name, [finding], value=value)
        for finding, attributes in following.items()
        for name, value in attributes
    ]


def _is_own_attribute(line: Line) -> bool:
    return line.kind == ATTRIBUTE and (line.label, line.value) in vocabulary.OWN_ATTRIBUTES


def _assertions(lines: list[Line], names: Names) -> dict[Line, list[Attribute]]:
    """Of each frame and each of ocpipe's mentions."""
    said = said_of(lines)
    return {
        line: sorted((each.label, each.value) for each in said[line] if _is_own_attribute(each))
        for line in lines
        if (line.kind == EVENT and line.label in names.frames)
        or (line.kind == SPAN and line.label in vocabulary.MENTION_TYPES)
    }


def _on_one_word(frames: list[Line], mentions: list[Line]) -> list[list[Line]]:
    """Each frame with the mentions that overlap its trigger."""
    frames = sorted(frames, key=lambda frame: frame.extent)
    begins, ends = [frame.extent[0] for frame in frames], [frame.extent[1] for frame in frames]
    groups = [[frame] for frame in frames]
    for mention in mentions:
        begin, end = mention.extent
        for group in groups[bisect_right(ends, begin) : bisect_left(begins, end)]:
            group.append(mention)
    return groups
