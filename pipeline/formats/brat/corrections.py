"""Carries through what a reviewer meant by an edit, so that the lines are as an export of the result would be."""

import re
from collections import defaultdict
from string import digits

from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.names import Names, role_of
from ocpipe.pipeline.formats.brat.shared_assertion import with_shared_assertion
from ocpipe.pipeline.formats.brat.standoff import ATTRIBUTE, COMMENT, EVENT, NORMALISATION, SPAN, Line

# As in "C0007097" or "UMLS:C0007097".
_CUI = re.compile(rf"\s*(?:{vocabulary.UMLS}\s*:\s*)?(C\d{{7}})\s*", re.IGNORECASE)


def corrected(lines: list[Line], names: Names, exported: list[Line] | None) -> list[Line]:
    """Returns the lines as the reviewer meant them. `exported` are those that they began with, where known."""
    frames = list(filter(names.kind_of, lines))
    lines = _moved_from_triggers(_with_typed_cuis(_without_deleted_elements(lines, names)), frames)
    if exported is None:
        return lines
    _follow_retyped_elements(frames, names, exported)
    return with_shared_assertion(lines, names, exported)


def _without_deleted_elements(lines: list[Line], names: Names) -> list[Line]:
    """Removes each element that is flagged as deleted, with its arcs and attributes."""
    flagged = (line.targets[0] for line in lines if (line.kind, line.label) == (ATTRIBUTE, vocabulary.DELETED))
    gone = {line for line in flagged if line.kind == SPAN and names.kind_of_element(line.label)}
    if not gone:
        return lines
    for line in lines:
        if line.kind == EVENT:
            arcs = [(role, each) for role, each in zip(line.roles, line.targets[1:], strict=True) if each not in gone]
            line.roles, line.targets[1:] = [role for role, _ in arcs], [each for _, each in arcs]
    gone.update([line for line in lines if not gone.isdisjoint(line.targets)])
    return [line for line in lines if line not in gone and gone.isdisjoint(line.targets)]


def _with_typed_cuis(lines: list[Line]) -> list[Line]:
    """Makes a CUI in a mention's note box its concept, since brat's own look-up needs a database."""
    typed = {}
    for line in lines:
        is_on_mention = line.kind == COMMENT and line.targets[0].label in vocabulary.MENTION_TYPES
        if is_on_mention and (cui := _CUI.fullmatch(line.comment)):
            reference = f"{vocabulary.UMLS}:{cui[1].upper()}"
            typed[line] = Line(NORMALISATION, vocabulary.REFERENCE, line.targets, value=reference)
    mentions = {line.targets[0] for line in typed}
    return [typed.get(line, line) for line in lines if not (line.kind == NORMALISATION and line.targets[0] in mentions)]


def _moved_from_triggers(lines: list[Line], frames: list[Line]) -> list[Line]:
    """Moves the attributes and normalisations of a trigger to its frames."""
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
    """Gives an arc the role of its element's new type. brat itself leaves the old role."""
    unchanged = {(line.label, line.pieces) for line in exported if line.kind == SPAN}
    for frame in frames:
        kind = names.frames[frame.label].kind
        for place, element in enumerate(frame.targets[1:]):
            role = role_of(element.label, kind)
            is_new = role in names.roles[kind] and (element.label, element.pieces) not in unchanged
            if is_new and role != frame.roles[place].rstrip(digits):
                frame.roles[place] = role
