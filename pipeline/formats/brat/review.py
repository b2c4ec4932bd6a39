"""Works out which findings and which text of a brat pair a person has reviewed."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Set
from string import digits
from typing import Any, NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.names import Names
from ocpipe.pipeline.formats.brat.side_file import Passage, SideFile, State
from ocpipe.pipeline.formats.brat.standoff import ATTRIBUTE, EVENT, SPAN, Line, attributes_by_line
from ocpipe.pipeline.spans import Span, merged
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.finding_kinds import MENTIONS, UNSTATED_KINDS, kinds_feature
from ocpipe.typesystem.frame_kinds import FRAMES

_BY_A_PERSON = State(1.0, ctakes.BY_REVIEWER, assessed=True)


class Review(NamedTuple):
    """The state of each finding that has one, the reviewed text without a mark, and the kinds that a mark covers."""

    states: dict[Line, State]
    passages: list[Passage]
    marked_kinds: Set[str]


def compare(document: Document, lines: list[Line], exported: list[Line], names: Names, side: SideFile) -> Review:
    """Compares the lines with the export's. A sentence is reviewed if a finding in it was added, changed or deleted."""
    by_number = dict(side.states)
    new, gone, same = _difference(lines, exported, names)
    states = {line: by_number.get(before.span.number, State()) for line, before in same.items()}
    # Where the export showed assertion, a finding without attributes is one that the reviewer affirms.
    if side.pre_annotated or any(state.assessed for state in by_number.values()):
        states |= dict.fromkeys(new, _BY_A_PERSON)
    labelled = _labelled_kinds(document, lines, names)
    # Adding one frame to an export of mentions does not say that the other corrected sentences have none.
    shown = kinds_feature(document.sought_kinds if side.pre_annotated else labelled)
    passages = [Passage(*span, own.EDITED, shown) for span in _sentences_of([*new, *gone], side.sentences)]
    passages += [each._replace(kinds=shown) if each.kinds is None else each for each in side.unmarked_reviews]
    return _with_marks(Review(states, passages, labelled), document, lines, names)


def take_as_final(document: Document, lines: list[Line], names: Names) -> Review:
    """Takes the whole note as reviewed, where there is no telling what was deleted.

    Frames from a scheme without assertion are still to be assessed.
    """
    attributes = (line.label for line in lines if line.kind == ATTRIBUTE)
    shows_assertion = document.pre_annotated or any(map(vocabulary.is_assertion, attributes))
    states = dict.fromkeys(_findings(lines, names), _BY_A_PERSON) if shows_assertion else {}
    kinds = _labelled_kinds(document, lines, names)
    whole = Passage(0, len(document.text), own.ASSUMED, kinds_feature(kinds))
    return _with_marks(Review(states, [whole], kinds), document, lines, names)


def marked_only(document: Document, lines: list[Line], names: Names) -> Review:
    """Takes only the marked text as reviewed, as suits a corpus from elsewhere."""
    return _with_marks(Review({}, [], _labelled_kinds(document, lines, names)), document, lines, names)


def kinds_in(lines: list[Line], names: Names) -> set[str]:
    """Returns the kinds of finding that the lines hold. Another corpus's event with roles is a frame."""
    kinds = set()
    for line in _findings(lines, names):
        kind = names.kind_of(line) or (FRAMES if line.roles or line.label in names.foreign_events else None)
        kinds.add(kind.name if kind else MENTIONS)
    return kinds


def _labelled_kinds(document: Document, lines: list[Line], names: Names) -> Set[str]:
    """Returns the kinds that the export showed, and those that the reviewer has added."""
    return document.sought_kinds | kinds_in(lines, names) or UNSTATED_KINDS


def _findings(lines: list[Line], names: Names) -> list[Line]:
    """Returns the E lines, and the spans that are no trigger, element or mark."""
    triggers = {line.span for line in lines if line.kind == EVENT}
    others = set(vocabulary.MARKS).union(*names.roles.values())
    return [
        line
        for line in lines
        if line.kind == EVENT or (line.kind == SPAN and line not in triggers and line.label not in others)
    ]


def _difference(
    lines: list[Line], exported: list[Line], names: Names
) -> tuple[list[Line], list[Line], dict[Line, Line]]:
    """Returns the findings that are new, those that are gone, and for each of the rest its exported line."""
    if lines is exported:
        return [], [], {line: line for line in _findings(lines, names)}
    unmatched = defaultdict(list)
    for line, content in reversed(_contents(exported, names).items()):
        unmatched[content].append(line)
    now = _contents(lines, names)
    same = {line: unmatched[content].pop() for line, content in now.items() if unmatched[content]}
    return [line for line in now if line not in same], [line for left in unmatched.values() for line in left], same


def _contents(lines: list[Line], names: Names) -> dict[Line, tuple[Any, ...]]:
    """Returns each finding with all that hangs on it. Ids and the order of lines play no part."""
    attached = attributes_by_line(lines)
    contents = {}
    for line in _findings(lines, names):
        arguments = zip(line.roles, line.targets[1:], strict=True)
        parts = frozenset((role.rstrip(digits), each.label, each.span.pieces) for role, each in arguments)
        details = frozenset((each.label, each.value) for each in attached[line])
        contents[line] = (line.kind, line.label, line.span.pieces, parts, details)
    return contents


def _sentences_of(findings: list[Line], sentences: Iterable[Span]) -> Iterable[Span]:
    """Yields for each finding the text from its first sentence to its last."""
    sentences = merged(sentences) if findings else []
    begins, ends = [begin for begin, _ in sentences], [end for _, end in sentences]
    for finding in findings:
        extents = [each.extent for each in (finding, *finding.targets)]
        begin, end = min(begin for begin, _ in extents), max(end for _, end in extents)
        first, after = bisect_right(ends, begin), bisect_left(begins, end)
        yield (min(begin, begins[first]), max(end, ends[after - 1])) if first < after else (begin, end)


def _with_marks(review: Review, document: Document, lines: list[Line], names: Names) -> Review:
    """Makes the findings in marked text the reviewer's, and drops the passages that a mark covers."""
    marks = [line for line in lines if line.kind == SPAN and line.label in vocabulary.MARKS]
    whole = (0, len(document.text))
    marked = merged(whole if line.label == vocabulary.REVIEWED_NOTE else line.extent for line in marks)
    states = dict(review.states)
    for line in _findings(lines, names) if marked else ():
        if _covers(marked, line.extent):
            states[line] = _BY_A_PERSON._replace(confidence=states.get(line, _BY_A_PERSON).confidence)
    alike = defaultdict(list)
    for begin, end, basis, kinds in review.passages:
        alike[basis, kinds].append((begin, end))
    passages = [Passage(*span, *key) for key, spans in alike.items() for span in merged(spans)]
    return review._replace(states=states, passages=sorted(each for each in passages if not _covers(marked, each[:2])))


def _covers(spans: list[Span], span: Span) -> bool:
    after = bisect_right(spans, span[0], key=lambda each: each[0])
    return after > 0 and span[1] <= spans[after - 1][1]
