"""Assesses the mentions, frames and values of a document, and stores the result as cTAKES does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation

from ocpipe.components.assertion.cues import (
    FAMILY_MEMBER,
    FEATURES,
    NEGATED,
    OTHER_PERSON,
    Cues,
    section_key,
)
from ocpipe.components.assertion.frames import reconcile
from ocpipe.components.assertion.rules import Kind, Span, Target, Verdict, assess
from ocpipe.components.assertion.sentence import Sentence
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.typesystem import ctakes, own

MAX_SENTENCE_LENGTH = 4000  # a longer sentence, from another tool, is read in pieces
MAX_HEADING_LENGTH = 80

_KINDS = {
    ctakes.ANATOMICAL_SITE_MENTION: Kind.SITE,
    ctakes.PROCEDURE_MENTION: Kind.PROCEDURE,
    ctakes.MEDICATION_MENTION: Kind.DRUG,
    ctakes.DISEASE_DISORDER_MENTION: Kind.DISORDER,
    own.SPAN: Kind.MARKED,
}
_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256)).lower()
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_ABOUT_PATIENT = re.compile(r"(?i)(?:the )?(?:patient|pt)\b(?!['’]s)|.{0,40}\b(?:personal|(?:her|him)self)\b").match
# The lines below "Negative for:", each with a bullet or number.
_LIST_BELOW = re.compile(r"[ \t]*:(?:[ \t]*\r?\n[ \t]*(?:[-–*•·]|\d\d?[.)])[^\n:]*+(?!:))++").match


class Assessor:
    def __init__(self, cues: Cues, overwrite: bool) -> None:
        self._cues = cues
        self._overwrite = overwrite
        anchors = cues.anchors()
        words = [_folded(words[0]) for words in anchors if words[0].isalnum()]
        self._words = BytesAhoCorasick(words, implementation=Implementation.DFA)
        self._marks = ["".join(marks) for marks in anchors if not marks[0].isalnum()]

    def assess(self, document: Document) -> None:
        mentions, frames, values = document.mentions(), document.select(own.FRAME), document.select(own.VALUE)
        if self._overwrite:
            _forget(document, [*mentions, *frames], values)
        # A value may come with its polarity ("ER negative"); the rest is still to be assessed.
        targets = [target for target in (*mentions, *frames) if not target.polarity]
        targets += [value for value in values if not (value.polarity and value.subject)]
        if not targets:
            return
        if frames or values:
            targets.sort(key=attrgetter("begin"))
        begins = [target.begin for target in targets]
        sentences = _sentences(document)
        verdicts: dict[int, Verdict] = {}
        self._apply_cues(document.text, sentences, targets, begins, verdicts)
        self._apply_sections(document, sentences, targets, begins, verdicts)
        if frames:
            reconcile(document.text, self._cues, frames, mentions, values, verdicts)
        _store(document, targets, verdicts)

    def _apply_cues(
        self,
        text: str,
        sentences: list[Span],
        targets: list[Annotation],
        begins: list[int],
        verdicts: dict[int, Verdict],
    ) -> None:
        for begin, end in self._passages(text, sentences, begins):
            inside = targets[bisect_left(begins, begin) : bisect_left(begins, end)]
            lists_below = text.find(":", begin, end) >= 0 and text.find("\n", begin, end) >= 0
            if not (inside or lists_below):
                continue
            sentence = Sentence(text, begin, end, self._cues)
            if inside:
                found = [
                    Target(*sentence.words_of(t.begin, t.end), _kind(t), verdicts.setdefault(id(t), {})) for t in inside
                ]
                assess(sentence, found)
            if lists_below:
                for attribute, cue, list_end in _lists_below(sentence):
                    for target in targets[bisect_left(begins, end) : bisect_left(begins, list_end)]:
                        if _kind(target) is not Kind.SITE:
                            verdicts.setdefault(id(target), {})[attribute] = cue

    def _passages(self, text: str, sentences: list[Span], begins: list[int]) -> Iterator[Span]:
        """The sentences that may hold a cue."""
        ends = [end for _, end in sentences]
        hits = [begin for _, begin, _ in self._words.find_matches_as_indexes(_folded(text), overlapping=True)]
        for mark in self._marks:
            if mark in text:
                hits += [match.start() for match in re.finditer(re.escape(mark), text)]
        for number in sorted({bisect_right(ends, hit) for hit in hits} - {len(ends)}):
            begin, end = sentences[number]
            # A heading is in no sentence. If it holds a target, it is read with the next: "COMPLICATIONS: none".
            outside = bisect_left(begins, ends[number - 1] if number else 0)
            if outside < len(begins) and begins[outside] < begin:
                begin = begins[outside]
            yield begin, end

    def _apply_sections(
        self,
        document: Document,
        sentences: list[Span],
        targets: list[Annotation],
        begins: list[int],
        verdicts: dict[int, Verdict],
    ) -> None:
        text, by_name = document.text, self._cues.sections
        headings: dict[int, Span] | None = None
        for segment in document.sections():
            attribute = by_name.get(section_key(segment.id)) or by_name.get(section_key(segment.preferredText))
            if attribute is None:
                continue
            if headings is None:
                headings = {id(h.segment): (h.begin, h.end) for h in document.select(own.HEADING)}
            cue = headings.get(id(segment), (segment.begin, segment.begin))
            # Text that has no heading of its own often follows, so the heading speaks for one paragraph.
            gap = _PARAGRAPH_END.search(text, segment.begin + 2, segment.end)
            for target in targets[
                bisect_left(begins, segment.begin) : bisect_left(begins, gap.start() if gap else segment.end)
            ]:
                verdict = verdicts.setdefault(id(target), {})
                if attribute == FAMILY_MEMBER:
                    begin, end = (
                        sentences[max(bisect_left(sentences, (target.begin + 1,)) - 1, 0)] if sentences else (0, 0)
                    )
                    if OTHER_PERSON in verdict or _ABOUT_PATIENT(text, begin, end):
                        continue
                verdict.setdefault(attribute, cue)


def _folded(text: str) -> bytes:
    """One byte for each character, with all but letters and digits blanked, between two blanks."""
    return f" {text} ".encode("ascii", "replace").translate(_WORDS_ONLY)


def _sentences(document: Document) -> list[Span]:
    """Ordered, without overlap and of bounded length, whoever made them. Text that they leave out counts as one."""
    spans: list[Span] = []
    reached = 0
    length = len(document.text)
    for begin, end in [*map(attrgetter("begin", "end"), document.select(ctakes.SENTENCE)), (length, length)]:
        if 0 <= begin - reached <= MAX_HEADING_LENGTH and 0 < end - begin <= MAX_SENTENCE_LENGTH:
            spans.append((begin, end))
            reached = end
            continue
        for limit in (begin, end):
            for start in range(reached, limit, MAX_SENTENCE_LENGTH):
                spans.append((start, reached := min(start + MAX_SENTENCE_LENGTH, limit)))
    return spans


def _kind(target: Annotation) -> Kind:
    name = target.type.name
    if name == own.FRAME:
        return Kind.PROCEDURE if "PROCEDURE" in (target.frame or "") else Kind.DISORDER
    return _KINDS.get(name, Kind.OTHER)


def _lists_below(sentence: Sentence) -> Iterator[tuple[str, Span, int]]:
    for mark in sentence.marks:
        for attribute, position in mark.phrase.rules:
            if position in ("before", "before_clause") and sentence.words[mark.stop] == ":":
                cue = sentence.span_of(mark)
                if items := _LIST_BELOW(sentence.text, cue[1]):
                    yield attribute, cue, items.end()


def _forget(document: Document, findings: list[Annotation], values: list[Annotation]) -> None:
    for cue in document.select(own.CUE):
        if cue.attribute == NEGATED and cue.target is not None:
            cue.target.polarity = None
        document.cas.remove(cue)
    for finding in findings:
        finding.polarity = None
    for target in (*findings, *values):
        target.uncertainty = target.historyOf = target.conditional = target.subject = None


def _store(document: Document, targets: list[Annotation], verdicts: dict[int, Verdict]) -> None:
    for target in targets:
        verdict = verdicts.get(id(target))
        if target.polarity and verdict:
            verdict.pop(NEGATED, None)
        target.polarity = target.polarity or ctakes.AFFIRMED
        target.uncertainty, target.historyOf = target.uncertainty or 0, target.historyOf or 0
        target.conditional, target.subject = target.conditional or False, target.subject or ctakes.PATIENT
        if not verdict:
            continue
        for attribute, (begin, end) in verdict.items():
            name, feature, value = FEATURES[attribute]
            setattr(target, feature, value)
            if begin < end:
                document.add(own.CUE, begin, end, attribute=name, target=target)
