"""What a section says of the findings in it: a family history's are a relative's, a past history's are historical."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from ocpipe.components.assertion.cues import FAMILY_MEMBER, OTHER_PERSON, Cues, section_key
from ocpipe.components.assertion.sentence import Sentence
from ocpipe.components.assertion.targets import NO_CUE, NoteTargets
from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import own

_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
# Short lines, none of them a field or a sentence about the patient: a list in a note with double line spacing.
_SPACED_LIST = re.compile(r"(?i)(?:\s++(?!(?:s?he|the|patient|pt)\b)[^\n:]{1,60}+(?=\n|$))++").fullmatch
_ABOUT_PATIENT = re.compile(
    r"""(?:the[ ])? (?:patient|pt)\b (?!['’]s)    # "The patient has polyps", but not "The patient's mother"
      | on[ ](?:physical[ ])?exam                 # the next part, without its heading
      | .{0,40} \b(?:personal|herself|himself)\b  # "No personal history of cancer\"""",
    re.VERBOSE | re.IGNORECASE,
).match
_PRONOUN = re.compile(r"(?i)s?he\b").match


def apply_sections(
    document: Document, cues: Cues, sentences: list[Span], targets: NoteTargets, attributes: Mapping[str, str]
) -> None:
    """`attributes` has that of each section that sets one."""
    text = document.text
    headings: dict[int, Span] = {}
    for segment in document.sections():
        attribute = attributes.get(section_key(segment.id)) or attributes.get(section_key(segment.preferredText))
        if attribute is None:
            continue
        headings = headings or {id(each.segment): (each.begin, each.end) for each in document.select(own.HEADING)}
        cue = headings.get(id(segment), NO_CUE)
        paragraph = segment.begin, _reach(text, segment)
        of_family = attribute == FAMILY_MEMBER
        for part in _about_family(text, cues, sentences, *paragraph) if of_family else [paragraph]:
            for verdict in map(targets.verdict, targets.between(*part)):
                if not (of_family and OTHER_PERSON in verdict):
                    verdict.setdefault(attribute, cue)


def _reach(text: str, segment: Annotation) -> int:
    """Text without a heading of its own often follows, so a heading speaks for one paragraph, or one list."""
    gap = _PARAGRAPH_END.search(text, segment.begin + 2, segment.end)
    heading_follows = bool(text[segment.end : segment.end + 20].strip())
    if gap is None or (heading_follows and _SPACED_LIST(text, gap.start(), segment.end)):
        return int(segment.end)
    return gap.start()


def _about_family(text: str, cues: Cues, sentences: list[Span], begin: int, end: int) -> Iterator[Span]:
    """The sentences of a family history, less the patient's. "She" is the patient until a relative is named."""
    relative_named = False
    first = max(bisect_left(sentences, (begin,)) - 1, 0)
    for sentence in sentences[first : bisect_left(sentences, (end,))]:
        span = max(sentence[0], begin), min(sentence[1], end)
        if span[0] < span[1] and not _ABOUT_PATIENT(text, *span) and (relative_named or not _PRONOUN(text, *span)):
            yield span
        if not relative_named:
            relative_named = any(FAMILY_MEMBER in mark.phrase.attributes for mark in Sentence(text, *span, cues).marks)
