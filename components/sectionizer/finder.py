"""Finds the headings of a note: first every label that could be one, then those that its words and layout confirm."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ocpipe.components.sectionizer.vocabulary import UNSEEN, Kind, Label, Vocabulary, words_of


class Heading(NamedTuple):
    begin: int
    end: int  # before the colon
    body_begin: int  # after it
    name: str


class _Reading(NamedTuple):
    """A heading in the text before a colon: its last `size` characters, less the last `rest`."""

    size: int
    rest: int
    label: Label
    capitals: bool


class _Candidate(NamedTuple):
    begin: int
    end: int
    body_begin: int
    label: Label
    capitals: bool


# The words before a colon, back to a line break, stop or colon. Matched on the reversed note, to start at a literal.
_REVERSED_LABEL = re.compile(r":[ \t*_]{0,8}+(?P<label>[^\n\r\x0c.:;!?]{1,70})(?=(?P<colon>:)?)")
# A label without a colon: a whole line or sentence ("Gross Description."), or leading capitals ("IMPRESSION 1. ...").
_BARE_LABEL = re.compile(
    r"""[\n\r\x0c.:] [ \t#*=_]*+
    (?: (?P<whole>[A-Z][A-Za-z/&() -]{2,45}+) [*=_#\t ]*+ (?=(?P<stop>\.)(?!\S)|[\n\r])
      | (?P<leading>[A-Z]{4,15}+(?:[ /][A-Z]{2,15}+\b){0,4}+) (?:[ ]*[-–—]+(?=\s)|(?=[ ]+(?:[A-Z][a-z ]|1\.))) )""",
    re.VERBOSE,
)
_WORD_START = re.compile(r"(?<![A-Za-z0-9/'-])[A-Z]|(?<=[a-z]{2})[A-Z](?=[A-Z]{3})")  # also in "massDIAGNOSIS"
_GAP = re.compile(r" {2,}|\t")
_PLAIN_LABEL = re.compile(r"[A-Z][A-Za-z/&,'()\s-]+").fullmatch
_CAPITALS_AT_END = re.compile(r"(?<=[a-z\d)] )[A-Z]{3}[A-Z/&' -]+$").search  # "left breast mass GOALS"
# After one of these words, "COMMENT" or "Diagnosis" belongs to the sentence.
_FOLLOWS_OPEN_WORD = re.compile(
    r"\b(?:see|the|of|an?|and|in|this|for|with|no|to|on|per)\.?\s{1,3}$", re.IGNORECASE
).search
# Several words in lower case, which a form's answer ("Not identified") is not.
_PROSE = re.compile(r"\s{0,9}(?!No |Not |None)[A-Za-z][a-z]*+,?(?: [a-z]++,?){2}").match
_SOAP_LABEL = re.compile(r"(?:^|(?<=[.;] )|(?<=  ))([SOAP]):", re.MULTILINE)
_SOAP_NAMES = {"S": "present_illness", "O": "physical_exam", "A": "assessment", "P": "plan"}
# Everyone writes these in capitals, so they do not show that the note's other headings will be.
_ACRONYMS = frozenset(("CC", "HPI", "PMH", "PSH", "PMH/PSH", "FH", "SH", "ROS", "PE", "A/P", "A&P", *_SOAP_NAMES))
_KNOWN = (Kind.TITLE, Kind.WEAK)
_DECORATION = " \t\xa0#*=_\ufeff"


class HeadingFinder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._read = lru_cache(maxsize=20_000)(self._read_label)

    def find(self, text: str) -> list[Heading]:
        headings: list[Heading] = []
        section, section_in_capitals, position = "", False, 0
        for candidate in sorted([*self._with_colon(text), *self._without_colon(text)], key=_by_place):
            begin, end, body_begin, label, capitals = candidate
            if begin < position or not self._opens_section(text, candidate, section, section_in_capitals):
                continue
            if label.kind is Kind.WEAK:
                if headings and not capitals and text[body_begin - 1] != ":" and text[position:begin].isspace():
                    continue  # the body of "Chief Complaint" may be "Follow-up"
                if not headings and text[begin : begin + 4].lower() == "exam":
                    label = label._replace(name="procedure")  # a report opens with "EXAM: CT of the chest"
            section, position = label.name, body_begin
            section_in_capitals = capitals and (section_in_capitals or text[begin:end] not in _ACRONYMS)
            headings.append(Heading(begin, end, body_begin, section))
        return headings

    def _with_colon(self, text: str) -> Iterator[_Candidate]:
        length, has_objective = len(text), False
        for match in _REVERSED_LABEL.finditer(text[::-1]):
            label, colon = match.groups()
            if reading := self._read(label[::-1], colon is not None):
                end = length - match.start("label")
                body_begin = end - reading.rest if reading.rest else length - match.start()
                yield _Candidate(end - reading.size, end - reading.rest, body_begin, reading.label, reading.capitals)
            elif label[0] == "O" and not label[1:2].strip():
                has_objective = True
        if has_objective:
            yield from _soap(text)

    def _read_label(self, before_colon: str, after_colon: bool) -> _Reading | None:
        """The heading that the text before a colon may hold. `after_colon` if that text starts at another colon."""
        whole, vocabulary = before_colon.lstrip(_DECORATION), self._vocabulary
        if whole == "O" or not (words := words_of(whole)):
            return None
        label = vocabulary.label(whole, words)
        if label and label.kind in _KNOWN and whole[0].isalpha():
            return _Reading(len(whole), 0, label, whole.isupper())
        if ("  " in whole or "\t" in whole) and (last_part := _GAP.split(whole)[-1]):
            return self._read(last_part, False)
        if words[-1] in vocabulary.last_words and (reading := self._title_at_end(whole, label, after_colon)):
            return reading
        if words[0] in vocabulary.first_words and len(words) > 2 and (reading := self._title_at_start(whole)):
            return reading
        if whole[-3:].isupper() and (capitals := _CAPITALS_AT_END(whole)):
            return self._read(capitals[0], False)
        if label is None or (label.kind is Kind.FIELD and not whole.isupper()) or not _PLAIN_LABEL(whole):
            return None
        return _Reading(len(whole), 0, label, whole.isupper())

    def _title_at_end(self, whole: str, meaning: Label | None, after_colon: bool) -> _Reading | None:
        """Where line breaks were lost, a title follows other text: "left breast mass FINAL DIAGNOSIS"."""
        for start in _WORD_START.finditer(whole):
            title, before = whole[start.start() :], whole[: start.start()]
            if (label := self._vocabulary.title(title)) is None:
                continue
            capitals, last_word = title.isupper(), "".join(before.split()[-1:])
            stands_out = not last_word.isalpha() or last_word.islower() or (capitals and not last_word.isupper())
            is_plain = (after_colon and capitals) or (
                label.word_count > 1 and not (meaning and _differ(meaning, label))
            )
            if (stands_out and capitals) or (label.kind is Kind.TITLE and (stands_out or is_plain)):
                return _Reading(len(title), 0, label, capitals)
        return None

    def _title_at_start(self, whole: str) -> _Reading | None:
        """The title that a field follows where line breaks were lost: "PHYSICAL EXAMINATION VITAL SIGNS"."""
        words = whole.split(" ")
        for count in range(min(len(words) - 1, 4), 1, -1):
            title, rest = " ".join(words[:count]), " ".join(words[count:])
            if title.isupper() and (label := self._vocabulary.title(title)) and label.kind is Kind.TITLE:
                field = self._vocabulary.label(rest, words_of(rest))
                if field and field.kind is not Kind.UNSEEN:
                    return _Reading(len(whole), len(rest) + 1, label, True)
        return None

    def _without_colon(self, text: str) -> Iterator[_Candidate]:
        vocabulary = self._vocabulary
        # With a line break at each end, offsets are one too high.
        for match in _BARE_LABEL.finditer(f"\n{text}\n"):
            group = "whole" if match["whole"] else "leading"
            title, dash, _ = match[group].rstrip(" -").partition(" - ")  # "SYNOPTIC REPORT - BREAST"
            label = vocabulary.title(title) if title[:4].lower().rstrip() in vocabulary.title_starts else None
            if label is None and not (title.isupper() and match[0][0] in "\r\n"):
                continue
            begin = match.start(group) - 1
            if label is None and _starts_paragraph(text, begin) and _stands_above_prose(text, begin + len(title)):
                label = vocabulary.label(title, words_of(title))
            # After a colon it is mostly an answer, as in "Next step: Imaging."
            if label and (not dash or label.kind is Kind.TITLE) and (match[0][0] != ":" or label.name == "diagnosis"):
                body_begin = begin + len(title + dash) if dash else match.end() - (0 if match["stop"] else 1)
                yield _Candidate(begin, begin + len(title), body_begin, label, title.isupper())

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
            follows_stop = text.endswith((". ", ".  "), 0, begin) and not text.startswith("the ", begin)
            return text[begin].isupper() or follows_stop or _starts_line(text, begin)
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
        if label.word_count > 1 and section != "synoptic" and _has_own_line(text, candidate):
            return capitals or text[begin:end].istitle() or not fields
        if not capitals:
            is_title = 1 < label.word_count < 5 or _stands_above_prose(text, body_begin)
            return is_title and (paragraph or (not fields and _starts_line(text, begin)))
        if paragraph:
            return True
        if fields:
            is_title = label.word_count > 1 and section != "synoptic" and "," not in text[begin:end]
            return is_title and (fields != "form" or bool(_PROSE(text, body_begin)))
        return end - begin > 4


def _soap(text: str) -> list[_Candidate]:
    """The headings "S:", "O:", "A:" and "P:", in that order. Lettered specimens also have a "B:"."""
    if "\nB:" in text or " B:" in text:
        return []
    found: list[_Candidate] = []
    for match in _SOAP_LABEL.finditer(text):
        if match[1] == "SOAP"[len(found) : len(found) + 1]:
            found.append(_Candidate(*match.span(1), match.end(), Label(Kind.TITLE, _SOAP_NAMES[match[1]], 1), True))
    return found if len(found) > 1 else []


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


def _has_own_line(text: str, candidate: _Candidate) -> bool:
    ends_line = text[candidate.body_begin : candidate.body_begin + 20].lstrip(" \t").startswith(("\n", "\r"))
    return ends_line and _starts_line(text, candidate.begin) and "," not in text[candidate.begin : candidate.end]


def _is_set_apart(text: str, candidate: _Candidate) -> bool:
    """A title with a colon that starts a line or is in capitals is a heading even after "No" or "of"."""
    has_colon = text[candidate.body_begin - 1] == ":"
    return has_colon and (candidate.capitals or _starts_line(text, candidate.begin))


def _stands_above_prose(text: str, end: int) -> bool:
    """Whether the label is a whole line, and the text below it is not in capitals as well."""
    after = text[end : end + 60].lstrip(" \t")
    return after.startswith(("\n", "\r")) and sum(map(str.islower, after)) > 10
