"""Finds the headings of a note: first every label that could be one, then those that its words and layout confirm."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ocpipe.components.sectionizer.vocabulary import UNSEEN, Kind, Label, Vocabulary


class Heading(NamedTuple):
    begin: int
    end: int  # before the colon
    body_begin: int  # after it
    name: str


class _Candidate(NamedTuple):
    begin: int
    end: int
    body_begin: int
    label: Label
    capitals: bool


# The words before a colon, back to a line break, stop or colon. Matched on the reversed note, to start at a literal.
_REVERSED_LABEL = re.compile(r":(?P<padding>[ \t*_]{0,8}+)(?P<label>[^\n\r\x0c.:;!?]{1,70})(?=(?P<colon>:)?)")
# A label without a colon: a whole line or sentence ("Gross Description."), or leading capitals ("IMPRESSION 1. ...").
_BARE_LABEL = re.compile(
    r"""[\n\r\x0c.:] [ \t#*=_]*+
    (?: (?P<whole>[A-Z][A-Za-z/&() -]{2,45}+) [*=_#\t ]*+ (?=(?P<stop>\.)(?!\S)|[\n\r])
      | (?P<leading>[A-Z]{4,15}+(?:[ /][A-Z]{2,15}+\b){0,4}+) (?:[ ]*[-–—]+(?=\s)|(?=[ ]+(?:[A-Z][a-z ]|1\.))) )""",
    re.VERBOSE,
)
_WORD_START = re.compile(r"(?<![A-Za-z0-9/'-])[A-Z]|(?<=[a-z]{2})[A-Z](?=[A-Z]{3})")  # also in "massDIAGNOSIS"
_GAP = re.compile(r"\s{2,}|\t")
_PLAIN_LABEL = re.compile(r"[A-Z][A-Za-z/&,'()\s-]+").fullmatch
_CAPITALS_AT_END = re.compile(r"(?<=[a-z\d)] )[A-Z]{3}[A-Z/&' -]+$").search  # "left breast mass GOALS"
# After one of these words, "COMMENT" or "Diagnosis" belongs to the sentence.
_FOLLOWS_OPEN_WORD = re.compile(
    r"\b(?:see|the|of|an?|and|in|this|for|with|no|to|on|per)\.?\s{1,3}$", re.IGNORECASE
).search
# Several words in lower case, which a form's answer ("Not identified") is not.
_PROSE = re.compile(r"\s{0,9}(?!No |Not |None)[A-Za-z][a-z]*+,?(?: [a-z]++,?){2}").match
_DECORATION = " \t\xa0#*=_\ufeff"


class HeadingFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._read = lru_cache(maxsize=20_000)(self._read_label)

    def find(self, text: str) -> list[Heading]:
        headings: list[Heading] = []
        section, section_in_capitals, position = "", False, 0
        for candidate in sorted([*self._with_colon(text), *self._without_colon(text)], key=_by_place):
            if candidate.begin >= position and self._opens_section(text, candidate, section, section_in_capitals):
                section, section_in_capitals, position = candidate.label.name, candidate.capitals, candidate.body_begin
                headings.append(Heading(*candidate[:3], section))
        return headings

    def _with_colon(self, text: str) -> Iterator[_Candidate]:
        length = len(text)
        for match in _REVERSED_LABEL.finditer(text[::-1]):
            if found := self._read(match["label"][::-1], match["colon"] is not None):
                size, rest, label, capitals = found
                end = length - match.end("padding")
                body_begin = end - rest if rest else length - match.start()
                yield _Candidate(end - size, end - rest, body_begin, label, capitals)

    def _read_label(self, before_colon: str, after_colon: bool = False) -> tuple[int, int, Label, bool] | None:
        """A possible heading in the text before a colon: how far back it begins and ends, its meaning, and its case."""
        whole = before_colon.lstrip(_DECORATION)
        label = self._vocabulary.label(whole)
        if label and label.kind in (Kind.TITLE, Kind.WEAK) and whole[0].isalpha():
            return len(whole), 0, label, whole.isupper()
        last_part = _GAP.split(whole)[-1]
        if last_part and last_part != whole:
            return self._read(last_part)
        # Where line breaks were lost, a title follows other text: "left breast mass FINAL DIAGNOSIS".
        for start in _WORD_START.finditer(whole):
            title, before = whole[start.start() :], whole[: start.start()]
            inner = self._vocabulary.label(title)
            if inner is None or inner.kind not in (Kind.TITLE, Kind.WEAK):
                continue
            last_word = "".join(before.split()[-1:])
            stands_out = not last_word.isalpha() or last_word.islower() or (title.isupper() and not last_word.isupper())
            is_plain = inner.kind is Kind.TITLE and (
                (after_colon and title.isupper()) or (inner.word_count > 1 and not (label and _differ(label, inner)))
            )
            if (stands_out and (title.isupper() or inner.kind is Kind.TITLE)) or is_plain:
                return len(title), 0, inner, title.isupper()
        # Or a field follows a title: "PHYSICAL EXAMINATION VITAL SIGNS".
        words = whole.split(" ")
        for count in range(min(len(words) - 1, 4), 1, -1):
            title, rest = " ".join(words[:count]), " ".join(words[count:])
            inner, field = self._vocabulary.label(title), self._vocabulary.label(rest)
            if title.isupper() and inner and inner.kind is Kind.TITLE and field and field.kind is not Kind.UNSEEN:
                return len(whole), len(rest) + 1, inner, True
        if capitals := _CAPITALS_AT_END(whole):
            return self._read(capitals[0])
        return (len(whole), 0, label, whole.isupper()) if label and _PLAIN_LABEL(whole) else None

    def _without_colon(self, text: str) -> Iterator[_Candidate]:
        starts = self._vocabulary.title_starts
        # With a line break at each end, offsets are one too high.
        for match in _BARE_LABEL.finditer(f"\n{text}\n"):
            group = "whole" if match["whole"] else "leading"
            title = match[group].rstrip(" -")
            capitals = title.isupper()
            if not (capitals or title[:3].lower() in starts) or not (label := self._vocabulary.label(title)):
                continue
            begin, body_begin = match.start(group) - 1, match.end() - (0 if match["stop"] else 1)
            if match[0][0] == ":" and label.name != "diagnosis":
                continue  # an answer, as in "Next step: Imaging."
            if label.kind in (Kind.TITLE, Kind.WEAK) or (
                capitals and _starts_paragraph(text, begin) and _stands_above_prose(text, begin + len(title))
            ):
                yield _Candidate(begin, begin + len(title), body_begin, label, capitals)

    def _opens_section(self, text: str, candidate: _Candidate, section: str, section_in_capitals: bool) -> bool:
        """Whether a label is a heading, and not a field of the `section` that it stands in."""
        begin, end, body_begin, label, capitals = candidate
        kind = label.kind
        fields = self._vocabulary.fields.get(section)
        if kind is Kind.FIELD:
            return capitals and not fields and _starts_paragraph(text, begin) and (begin > 0 or label.word_count > 1)
        if _FOLLOWS_OPEN_WORD(text, max(begin - 9, 0), begin) and not _is_set_apart(text, candidate):
            return False
        if kind is Kind.TITLE:
            return text[begin].isupper() or _starts_line(text, begin)
        if not capitals and (section_in_capitals or not text[begin].isupper()) and (fields or kind is not Kind.WEAK):
            return False
        paragraph = _starts_paragraph(text, begin)
        if kind is Kind.WEAK:
            if section == "synoptic" or (label.name == section and fields):
                return capitals and paragraph
            return capitals or paragraph or fields != "form" or label.name in ("gross", "microscopic")
        if kind is Kind.ENDING:
            if fields == "form" and label.has_field_word:
                return paragraph and capitals
            return capitals or paragraph or (fields != "form" and _starts_line(text, begin))
        if not capitals:
            is_title = 1 < label.word_count < 5 or _stands_above_prose(text, body_begin)
            return is_title and (paragraph or (not fields and _starts_line(text, begin)))
        if paragraph:
            return True
        if fields:
            is_title = label.word_count > 1 and section != "synoptic" and "," not in text[begin:end]
            return is_title and (fields != "form" or bool(_PROSE(text, body_begin)))
        return end - begin > 4


def _by_place(candidate: _Candidate) -> tuple[int, int]:
    return candidate.begin, -candidate.body_begin


def _differ(whole: Label, title: Label) -> bool:
    """Whether a longer label means something other than the title it ends in: "PAST FAMILY MEDICAL HISTORY"."""
    return whole.name not in (UNSEEN, title.name) or whole.word_count == title.word_count + 1


def _lines_before(text: str, begin: int) -> int:
    """How many line breaks part a label from the text before it; two at the start of the note."""
    before = text[max(begin - 40, 0) : begin]
    kept = before.rstrip(_DECORATION + "-\r\n\x0c")
    if not kept and begin <= 40:
        return 2
    gap = before[len(kept) :]
    return gap.count("\n") or gap.count("\r")


def _starts_line(text: str, begin: int) -> bool:
    return _lines_before(text, begin) > 0


def _starts_paragraph(text: str, begin: int) -> bool:
    return _lines_before(text, begin) > 1


def _is_set_apart(text: str, candidate: _Candidate) -> bool:
    """A title with a colon that starts a line or is in capitals is a heading even after "No" or "of"."""
    has_colon = text[candidate.body_begin - 1] == ":"
    return has_colon and (candidate.capitals or _starts_line(text, candidate.begin))


def _stands_above_prose(text: str, end: int) -> bool:
    """Whether the label is a whole line, and the text below it is not in capitals as well."""
    after = text[end : end + 60].lstrip(" \t")
    return after.startswith(("\n", "\r")) and sum(map(str.islower, after)) > 10
