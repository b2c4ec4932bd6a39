"""Assesses the mentions, frames and values of a document, and stores the result as cTAKES does."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter

from ocpipe.components.assertion.cues import (
    FAMILY_MEMBER,
    FEATURES,
    NEGATED,
    OTHER_PERSON,
    Cues,
    section_key,
)
from ocpipe.components.assertion.frames import reconcile
from ocpipe.components.assertion.rules import NO_CUE, Kind, Span, Target, Verdict, assess
from ocpipe.components.assertion.scanner import Scanner
from ocpipe.components.assertion.sentence import Sentence
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.tick_boxes import unticked_spans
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
_RULES_OF = attrgetter("phrase.rules")
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_ABOUT_PATIENT = re.compile(r"(?i)(?:the )?(?:patient|pt)\b(?!['’]s)|.{0,40}\b(?:personal|(?:her|him)self)\b").match
_PRONOUN = re.compile(r"(?i)s?he\b").match
# "Her sister had ovarian cancer. It spread to the liver."
_MORE_OF_RELATIVE = re.compile(
    r"\s{1,4}(?:It (?:had|has|later|then|spread|metasta|recurred)|(?:She|He) (?:\w+ )?(?:died"
    r"|passed away))[^.;\n]{0,200}"
).match
_OPENS_LIST = re.compile(r":[ \t]*\r?\n").search
# The lines below "Negative for:". Each has a bullet or number, or is a few words in lower case.
_LIST_ITEM = r"(?:[-–*•·]|\d\d?[.)])[^\n:]*+(?!:)|[a-z]++(?: [a-z]++){0,2}+(?=[ \t]*(?:[\r\n]|$))"
_LIST_BELOW = re.compile(rf"[ \t]*:(?:[ \t]*\r?\n[ \t]*(?:{_LIST_ITEM}))++").match


class _Targets:
    """The annotations to assess, in order, with what has been found about them."""

    def __init__(self, annotations: list[Annotation]) -> None:
        self.annotations = annotations
        self.begins = list(map(attrgetter("begin"), annotations))
        self.verdicts: dict[int, Verdict] = {}

    def between(self, begin: int, end: int) -> list[Annotation]:
        return self.annotations[bisect_left(self.begins, begin) : bisect_left(self.begins, end)]

    def verdict(self, annotation: Annotation) -> Verdict:
        return self.verdicts.setdefault(id(annotation), {})


class Assessor:
    def __init__(self, cues: Cues, overwrite: bool) -> None:
        self._cues = cues
        self._overwrite = overwrite
        self._scanner = Scanner(cues)
        self._section_attribute = lru_cache(maxsize=1000)(lambda name: cues.sections.get(section_key(name)))

    def assess(self, document: Document) -> None:
        mentions, frames, values = document.mentions(), document.select(own.FRAME), document.select(own.VALUE)
        if self._overwrite:
            _forget(document, [*mentions, *frames], values)
        # A value may come with its polarity ("ER negative"); the rest is still to be assessed.
        unassessed = [target for target in (*mentions, *frames) if not target.polarity]
        unassessed += [value for value in values if not (value.polarity and value.subject)]
        if not unassessed:
            return
        if frames or values:
            unassessed.sort(key=attrgetter("begin"))
        targets, sentences = _Targets(unassessed), _sentences(document)
        self._apply_cues(document.text, sentences, targets)
        self._apply_sections(document, sentences, targets)
        if frames:
            reconcile(document.text, self._cues, frames, mentions, values, targets.verdicts)
        for option in unticked_spans(document.text):
            for target in targets.between(*option):
                targets.verdict(target)[NEGATED] = option
        _store(document, targets)

    def _apply_cues(self, text: str, sentences: list[Span], targets: _Targets) -> None:
        for begin, end in self._passages(text, sentences, targets.begins):
            inside = targets.between(begin, end)
            opens_list = _OPENS_LIST(text, begin, end + 2)
            if not (inside or opens_list):
                continue
            sentence = Sentence(text, begin, end, self._cues)
            if inside and any(map(_RULES_OF, sentence.marks)):
                found = [
                    tuple.__new__(Target, (*sentence.words_of(t.begin, t.end), _kind(t), targets.verdict(t)))
                    for t in inside
                ]
                assess(sentence, found)
                if FAMILY_MEMBER in found[-1].verdict and (sequel := _MORE_OF_RELATIVE(text, end)):
                    for target in targets.between(*sequel.span()):
                        targets.verdict(target)[FAMILY_MEMBER] = found[-1].verdict[FAMILY_MEMBER]
            if opens_list:
                for attribute, cue, list_end in _lists_below(sentence):
                    for target in targets.between(end, list_end):
                        if _kind(target) is not Kind.SITE:
                            targets.verdict(target)[attribute] = cue

    def _passages(self, text: str, sentences: list[Span], begins: list[int]) -> Iterator[Span]:
        """The sentences that may hold a cue."""
        ends = [end for _, end in sentences]
        for number in sorted({bisect_right(ends, hit) for hit in self._scanner.possible_cues(text)} - {len(ends)}):
            begin, end = sentences[number]
            # A heading is in no sentence. If it holds a target, it is read with the next: "COMPLICATIONS: none".
            outside = bisect_left(begins, ends[number - 1] if number else 0)
            if outside < len(begins) and begins[outside] < begin:
                begin = begins[outside]
            yield begin, end

    def _apply_sections(self, document: Document, sentences: list[Span], targets: _Targets) -> None:
        text = document.text
        headings: dict[int, Span] | None = None
        for segment in document.sections():
            attribute = self._section_attribute(segment.id) or self._section_attribute(segment.preferredText)
            if attribute is None:
                continue
            headings = headings or {id(h.segment): (h.begin, h.end) for h in document.select(own.HEADING)}
            cue = headings.get(id(segment), NO_CUE)
            # Text that has no heading of its own often follows, so the heading speaks for one paragraph.
            gap = _PARAGRAPH_END.search(text, segment.begin + 2, segment.end)
            parts = [(segment.begin, gap.start() if gap else segment.end)]
            for begin, end in self._about_family(text, sentences, *parts[0]) if attribute == FAMILY_MEMBER else parts:
                for target in targets.between(begin, end):
                    if attribute != FAMILY_MEMBER or OTHER_PERSON not in targets.verdict(target):
                        targets.verdict(target).setdefault(attribute, cue)

    def _about_family(self, text: str, sentences: list[Span], begin: int, end: int) -> Iterator[Span]:
        """The sentences of a family history, less the patient's. "She" is the patient until a relative is named."""
        relative_named = False
        first = max(bisect_left(sentences, (begin,)) - 1, 0)
        for sentence in sentences[first : bisect_left(sentences, (end,))]:
            span = max(sentence[0], begin), min(sentence[1], end)
            if span[0] < span[1] and not _ABOUT_PATIENT(text, *span) and (relative_named or not _PRONOUN(text, *span)):
                yield span
            if not relative_named:
                marks = Sentence(text, *span, self._cues).marks
                relative_named = any(FAMILY_MEMBER in mark.phrase.attributes for mark in marks)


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
    return Kind.RESULT if target.polarity else _KINDS.get(name, Kind.OTHER)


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


def _store(document: Document, targets: _Targets) -> None:
    for target in targets.annotations:
        verdict = targets.verdicts.get(id(target))
        if not target.polarity:
            target.polarity = ctakes.AFFIRMED
        elif verdict:
            verdict.pop(NEGATED, None)
        # What another tool or a person has said besides polarity stays.
        target.uncertainty = target.uncertainty or 0
        target.historyOf = target.historyOf or 0
        target.conditional = target.conditional or False
        target.subject = target.subject or ctakes.PATIENT
        if verdict:
            for attribute, cue in verdict.items():
                name, feature, value = FEATURES[attribute]
                setattr(target, feature, value)
                if cue != NO_CUE:
                    document.add(own.CUE, *cue, attribute=name, target=target)
