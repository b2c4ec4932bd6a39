"""What a frame's own elements add to the cues: words that no cue file has, and cues from further off."""

import re

from ocpipe.components.assertion.cues import (
    CONDITIONAL,
    FAMILY_MEMBER,
    HISTORICAL,
    NEGATED,
    OTHER_PERSON,
    TOKEN,
    UNCERTAIN,
    Cues,
)
from ocpipe.components.assertion.sentence import SEPARATORS, Mark, Sentence
from ocpipe.components.assertion.targets import Kind, Verdict, kind_of
from ocpipe.pipeline.document import Annotation

_CONTEXT = 30  # characters read on each side of an element, to see the whole cue that it is part of
_MAX_DISTANCE = 2000  # an element further from its frame is in another sentence
_TURNS = ("every_cue", "unchanged", "colon", "open", "news", "verb")
_LINKS = frozenset(("of", "for", "suggest"))
_AGENTS = frozenset(("by", "from", "as"))
_NEW_ITEM = re.compile(r"[,;:]| and ").search


def amend(verdict: Verdict, text: str, cues: Cues, frame: Annotation, element: Annotation) -> None:
    """Adds what an element says. Its wording decides: the "not" of "not excluded" denies nothing."""
    attribute = cues.roles[element.role]
    begin, end = element.begin, element.end
    first_word = TOKEN.search(text[begin:end].lower())
    if first_word is None or first_word[0] in cues.affirming_elements:
        # "positive" asserts the frame, unless a denial leads up to it: "no nodes positive for tumor".
        # A site's own cue always stands.
        cue = verdict.get(attribute) if attribute != HISTORICAL else None
        if not cue or tuple(TOKEN.findall(text[slice(*cue)].lower())) in cues.site_phrases:
            return
        if not _NEW_ITEM(text, frame.end, begin) and (cue[0] > begin or _NEW_ITEM(text, cue[1], begin)):
            del verdict[attribute]
        return
    if attribute in verdict or abs(frame.begin - begin) > _MAX_DISTANCE:
        return
    if attribute == UNCERTAIN and NEGATED in verdict:
        return
    sentence = Sentence(text, max(min(begin, frame.begin) - _CONTEXT, 0), max(end, frame.end) + _CONTEXT, cues)
    if said := _Reading(sentence, frame, element).says(attribute):
        verdict.setdefault(said, (begin, end))
        if said == FAMILY_MEMBER:
            verdict.pop(OTHER_PERSON, None)


class _Reading:
    """An element and its frame, as words of the text around them."""

    def __init__(self, sentence: Sentence, frame: Annotation, element: Annotation) -> None:
        self._sentence = sentence
        self._is_procedure = kind_of(frame) is Kind.PROCEDURE
        self._frame_first, self._frame_stop = sentence.words_of(frame.begin, frame.end)
        self._first, stop = sentence.words_of(element.begin, element.end)
        self._marks = [mark for mark in sentence.marks if mark.first < stop and mark.stop > self._first]
        self._stop = max([stop, *(mark.stop for mark in self._marks)])
        self._between = sentence.words[self._stop : self._frame_first]

    def says(self, attribute: str) -> str | None:
        """The attribute that the frame gets, given the one that the element's role stands for."""
        if any(mark.role == "ignore" for mark in self._marks):
            return None
        known = {name for mark in self._marks for name in mark.phrase.attributes}
        if not known:  # "egative for", "Nana", "best interpreted as"; but "residual" is no history
            is_idle = attribute == HISTORICAL or (attribute == NEGATED and self._denies_something_else())
            return None if is_idle else attribute
        # The rules have tried this cue. The element carries it further only where nothing else comes between.
        if not self._leads_up():
            return None
        if attribute == NEGATED:  # "no sign in the chest, abdomen or pelvis of tumor"
            of_evidence = not self._sentence.lists["evidence"].isdisjoint(self._sentence.words[self._first :][:4])
            return NEGATED if NEGATED in known and of_evidence and self._is_linked() else None
        if attribute != HISTORICAL:
            return None
        if HISTORICAL in known:  # "s/p mastectomy with node dissection", but not "prior therapy for CLL"
            ends = (
                mark for mark in self._marks_between() if mark.role == "list" or CONDITIONAL in mark.phrase.attributes
            )
            return HISTORICAL if all(self._sentence.words[mark.first] == "with" for mark in ends) else None
        return CONDITIONAL if CONDITIONAL in known and self._is_procedure else None

    def _leads_up(self) -> bool:
        """Whether the element stands before the frame, in one statement with it."""
        if self._stop > self._frame_first or not self._sentence.lists["novel"].isdisjoint(self._between):
            return False
        is_definite = not self._sentence.lists["determiners"].isdisjoint(self._between[-2:])
        return not is_definite and not any(mark.role in _TURNS for mark in self._marks_between())

    def _marks_between(self) -> list[Mark]:
        return [mark for mark in self._sentence.marks if self._stop <= mark.first < self._frame_first]

    def _is_linked(self) -> bool:
        return not _LINKS.isdisjoint(self._between[-3:])

    def _denies_something_else(self) -> bool:
        """A tumour is there all the same in "carcinoma, margins clean" and "scant invasion by tumor"."""
        words, lists = self._sentence.words, self._sentence.lists
        if words[self._frame_stop] in lists["aspects"]:
            return True
        if self._first < self._frame_stop:
            return "," in self._between or not _AGENTS.isdisjoint(self._between[-3:]) or not self._leads_up()
        is_object = not {"by", "from", "of"}.isdisjoint(words[max(self._frame_first - 2, 0) : self._frame_first])
        return (
            is_object or not set(words[self._frame_stop : self._first]) <= SEPARATORS | lists["be"] | lists["fillers"]
        )
