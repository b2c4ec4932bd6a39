"""Assesses the mentions, frames and values of a note: by its cues, its sections, its frames' elements and its forms."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from ocpipe.components.assertion.cues import FAMILY_MEMBER, NEGATED, Cues
from ocpipe.components.assertion.features import forget, store
from ocpipe.components.assertion.frames import reconcile
from ocpipe.components.assertion.rules import apply_cues
from ocpipe.components.assertion.scanner import Scanner
from ocpipe.components.assertion.sections import apply_sections
from ocpipe.components.assertion.sentence import Sentence
from ocpipe.components.assertion.signs import denied_by_sign
from ocpipe.components.assertion.site_scopes import SiteScopes
from ocpipe.components.assertion.targets import Kind, NoteTargets, SentenceTargets, Verdict, kind_of
from ocpipe.pipeline.document import Document
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.tick_boxes import unticked_spans
from ocpipe.typesystem import ctakes, own

MAX_SENTENCE_LENGTH = 4000  # a longer sentence, from another tool, is read in pieces
MAX_HEADING_LENGTH = 80

_RULES_OF = attrgetter("phrase.rules")
# The second sentence of "Her sister had ovarian cancer. It spread to the liver."
_MORE_OF_RELATIVE = re.compile(
    r"""\s{1,4}
    (?: It[ ](?:had|has|later|then|spread|metasta|recurred) | (?:She|He)[ ](?:\w+[ ])?(?:died|passed[ ]away) )
    [^.;\n]{0,200}""",
    re.VERBOSE,
).match
_OPENS_LIST = re.compile(r":[ \t]*\r?\n").search
# The lines below "Negative for:". Each has a bullet or number, or is a few words in lower case.
_BULLETED_ITEM = r"(?:[-–*•·]|\d\d?[.)])[^\n:]*+(?!:)"
_PLAIN_ITEM = r"[a-z]++(?: [a-z]++){0,2}+(?=[ \t]*(?:[\r\n]|$))"
_LIST_BELOW = re.compile(rf"[ \t]*:(?:[ \t]*\r?\n[ \t]*(?:{_BULLETED_ITEM}|{_PLAIN_ITEM}))++").match


class Assessor:
    def __init__(self, cues: Cues, overwrite: bool) -> None:
        self._cues = cues
        self._overwrite = overwrite
        self._scanner = Scanner(cues)
        self._site_scopes = SiteScopes(cues) if cues.site_phrases or cues.site_sections else None

    def assess(self, document: Document) -> None:
        mentions, frames, values = document.mentions(), document.select(own.FRAME), document.select(own.VALUE)
        if self._site_scopes:
            self._site_scopes.mark(document, _sentences(document), mentions)
        if self._overwrite:
            forget(document, [*mentions, *frames], values)
        # A value may come with its polarity ("ER negative"); the rest is still to be assessed.
        unassessed = [target for target in (*mentions, *frames) if not target.polarity]
        unassessed += [value for value in values if not (value.polarity and value.subject)]
        if not unassessed:
            return
        if frames or values:
            unassessed.sort(key=attrgetter("begin"))
        targets, sentences = NoteTargets(unassessed), _sentences(document)
        for begin, end in self._passages(document.text, sentences, targets.begins):
            self._read_passage(document.text, begin, end, targets)
        apply_sections(document, self._cues, sentences, targets, self._cues.sections)
        for sign, item in denied_by_sign(document.text):
            for target in targets.between(*item):
                targets.verdict(target)[NEGATED] = sign
        if frames:
            reconcile(document, self._cues, frames, mentions, values, targets)
        for option in unticked_spans(document.text):
            for target in targets.between(*option):
                targets.verdict(target)[NEGATED] = option
        store(document, targets)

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

    def _read_passage(self, text: str, begin: int, end: int, targets: NoteTargets) -> None:
        inside = targets.between(begin, end)
        opens_list = _OPENS_LIST(text, begin, end + 2)
        if not (inside or opens_list):
            return
        sentence = Sentence(text, begin, end, self._cues)
        if inside and any(map(_RULES_OF, sentence.marks)):
            apply_cues(sentence, SentenceTargets(sentence, inside, targets.verdicts))
            _carry_relative_on(text, end, targets.verdict(inside[-1]), targets)
        if opens_list:
            _apply_to_list_below(sentence, end, targets)


def _sentences(document: Document) -> list[Span]:
    """Ordered, without overlap and of bounded length, whoever made them. Text that they leave out counts as one."""
    spans: list[Span] = []
    reached = 0
    length = len(document.text)
    for span in [*map(attrgetter("begin", "end"), document.select(ctakes.SENTENCE)), (length, length)]:
        begin, end = span
        if 0 <= begin - reached <= MAX_HEADING_LENGTH and 0 < end - begin <= MAX_SENTENCE_LENGTH:
            spans.append(span)
            reached = end
            continue
        for limit in span:
            for start in range(reached, limit, MAX_SENTENCE_LENGTH):
                reached = min(start + MAX_SENTENCE_LENGTH, limit)
                spans.append((start, reached))
    return spans


def _carry_relative_on(text: str, end: int, last: Verdict, targets: NoteTargets) -> None:
    """Into the sentence after `end`, if the last finding before it was a relative's."""
    if FAMILY_MEMBER in last and (sequel := _MORE_OF_RELATIVE(text, end)):
        for target in targets.between(*sequel.span()):
            targets.verdict(target)[FAMILY_MEMBER] = last[FAMILY_MEMBER]


def _apply_to_list_below(sentence: Sentence, end: int, targets: NoteTargets) -> None:
    for mark in sentence.marks:
        for attribute, position in mark.phrase.rules:
            if position not in ("before", "before_clause") or sentence.words[mark.stop] != ":":
                continue
            cue = sentence.span_of(mark)
            if items := _LIST_BELOW(sentence.text, cue[1]):
                for target in targets.between(end, items.end()):
                    if kind_of(target) is not Kind.SITE:
                        targets.verdict(target)[attribute] = cue
