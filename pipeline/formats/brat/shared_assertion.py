"""Passes an assertion that a reviewer corrected on a mention, a frame or an event to the others on the same word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter

from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.names import FrameName, Names
from ocpipe.pipeline.formats.brat.standoff import ATTRIBUTE, SPAN, Line, attributes_by_line
from ocpipe.pipeline.formats.brat.vocabulary import MODALITY, Attribute, modality_of
from ocpipe.typesystem.frame_kinds import EVENTS, FACT

Assertion = frozenset[Attribute]

# In "no evidence of disease" the mention is negated and the event is a fact.
_INDEPENDENT = FrameName(EVENTS, "disease_free")
_HISTORICAL = ("Historical", "")


def with_shared_assertion(lines: list[Line], names: Names, exported: list[Line]) -> list[Line]:
    """Gives an uncorrected finding the corrected assertion of the other kinds on its word, if they agree."""
    before = defaultdict(list)
    for finding, assertion in _assertions(exported, names).items():
        before[names.kind_of(finding), finding.extent].append(assertion)
    now = _assertions(lines, names)
    earlier = {line: before.get((names.kind_of(line), line.extent), [Assertion()]) for line in now}
    changed = {line for line, assertion in now.items() if assertion not in earlier[line]}
    proposed: defaultdict[Line, set[Assertion]] = defaultdict(set)
    for leader, follower in _overlapping(now) if changed else ():
        kinds = names.kind_of(leader), names.kind_of(follower)
        if leader not in changed or follower in changed or kinds[0] is kinds[1]:
            continue
        if EVENTS not in kinds:
            proposed[follower].add(now[leader])
        elif (modality := modality_of(now[leader])) not in map(modality_of, earlier[leader]):
            proposed[follower].add(_with_modality(now[follower], modality, kinds[1] is EVENTS))
    following = {line: options.pop() for line, options in proposed.items() if len(options) == 1}
    kept = [line for line in lines if not (_is_own_attribute(line) and line.targets[0] in following)]
    return kept + [
        Line(ATTRIBUTE, name, [finding], value=value)
        for finding, assertion in following.items()
        for name, value in sorted(assertion)
    ]


def _with_modality(assertion: Assertion, modality: str, is_event: bool) -> Assertion:
    """Returns the attributes with which a finding says the modality. An event does not say whether it is past."""
    if modality_of(assertion) == modality:
        return assertion
    if modality == FACT:
        return assertion & {_HISTORICAL}
    return assertion & {_HISTORICAL} | {(MODALITY, modality) if is_event else vocabulary.MODALITY_ATTRIBUTES[modality]}


def _is_own_attribute(line: Line) -> bool:
    return line.kind == ATTRIBUTE and ((line.label, line.value) in vocabulary.OWN_ATTRIBUTES or line.label == MODALITY)


def _assertions(lines: list[Line], names: Names) -> dict[Line, Assertion]:
    """Returns the attributes of ocpipe's frames, events and mentions."""
    attached = attributes_by_line(lines)
    return {
        line: Assertion((each.label, each.value) for each in attached[line] if _is_own_attribute(each))
        for line in lines
        if (names.kind_of(line) and names.frames[line.label] != _INDEPENDENT)
        or (line.kind == SPAN and line.label in vocabulary.MENTION_TYPES)
    }


def _overlapping(findings: Iterable[Line]) -> Iterator[tuple[Line, Line]]:
    """Yields each two findings that share a character, in both orders."""
    unfinished: list[Line] = []
    for finding in sorted(findings, key=attrgetter("extent")):
        unfinished = [other for other in unfinished if other.extent[1] > finding.extent[0]]
        for other in unfinished:
            yield from ((finding, other), (other, finding))
        unfinished.append(finding)
