"""What a frame's own elements say, and agreement between a frame and the mentions on its words."""

import re
from bisect import bisect_left
from collections.abc import Iterator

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
from ocpipe.components.assertion.features import stored_verdict
from ocpipe.components.assertion.sentence import SEPARATORS, Sentence
from ocpipe.components.assertion.targets import Verdict
from ocpipe.pipeline.document import Annotation, members
from ocpipe.typesystem import ctakes

_CONTEXT = 30  # characters read on each side of an element, to see the whole cue that it is part of
_MAX_DISTANCE = 2000  # an element further from its frame is in another sentence
_TURNS = ("every_cue", "unchanged", "colon", "open")
_LINKS = frozenset(("of", "for", "suggest"))
_FACTS = frozenset(("given", "due", "despite", "stable", "unchanged", "known"))
_DOUBT_ENDS = re.compile(r"(?i),|\b(?:her|his|known|(?:to|from) the)\b").search
_NEW_ITEM = re.compile(r"[,;:]| and ").search


def reconcile(
    text: str,
    cues: Cues,
    frames: list[Annotation],
    mentions: list[Annotation],
    values: list[Annotation],
    verdicts: dict[int, Verdict],
) -> None:
    """Gives one verdict to each group of overlapping frames and mentions, and to the values on their words.

    One that was assessed before decides. Otherwise the cues of the widest do, amended by the frames' elements.
    """
    value_begins = [value.begin for value in values]
    # A drug is no hedge, and the "non" of "non-melanoma skin cancer" no denial, whatever role a model gave them.
    names = {
        mention.begin
        for mention in mentions
        if mention.type.name == ctakes.MEDICATION_MENTION or text.startswith(("non", "Non", "NON"), mention.begin)
    }
    for group_frames, group_mentions in _groups(frames, mentions):
        group = group_frames + group_mentions
        if earlier := next((member for member in group if member.polarity), None):
            verdict = stored_verdict(earlier)
        else:
            widest = max(group_mentions or group, key=lambda member: member.end - member.begin)
            verdict = verdicts.get(id(widest)) or {}
            for frame in group_frames:
                for element in members(frame.frameElements):
                    if element.begin not in names:
                        _amend(verdict, text, cues, frame, element)
        begin, end = min(member.begin for member in group), max(member.end for member in group)
        on_words = [
            v for v in values[bisect_left(value_begins, begin) : bisect_left(value_begins, end)] if v.end >= end
        ]
        for member in group + on_words:
            verdicts[id(member)] = dict(verdict)


def _groups(
    frames: list[Annotation], mentions: list[Annotation]
) -> Iterator[tuple[list[Annotation], list[Annotation]]]:
    """Each frame with the mentions that overlap it. Frames that share a mention are one group."""
    group_frames: list[Annotation] = []
    group_mentions: list[Annotation] = []
    position = reached = 0
    for frame in frames:
        if group_frames and frame.begin >= reached:
            yield group_frames, group_mentions
            group_frames, group_mentions = [], []
        group_frames.append(frame)
        reached = max(reached, frame.end)
        while position < len(mentions) and (mention := mentions[position]).begin < frame.end:
            position += 1
            if mention.end > frame.begin:
                group_mentions.append(mention)
                reached = max(reached, mention.end)
    yield group_frames, group_mentions


def _amend(verdict: Verdict, text: str, cues: Cues, frame: Annotation, element: Annotation) -> None:
    """Adds what an element says. Its wording decides: the "not" of "not excluded" denies nothing."""
    attribute = cues.roles.get(element.role)
    if attribute is None and element.role != "STATUS":
        return
    begin, end = element.begin, element.end
    if attribute and set(TOKEN.findall(text[begin:end].lower())[:1]) <= cues.affirming_elements:
        # "positive" asserts the frame, unless a denial leads up to it: "no nodes positive for tumor".
        cue = verdict.get(attribute)
        if cue and not _NEW_ITEM(text, frame.end, begin) and (cue[0] > begin or _NEW_ITEM(text, cue[1], begin)):
            del verdict[attribute]
        return
    if attribute in verdict or abs(frame.begin - begin) > _MAX_DISTANCE:
        return
    sentence = Sentence(text, max(min(begin, frame.begin) - _CONTEXT, 0), max(end, frame.end) + _CONTEXT, cues)
    first, stop = sentence.words_of(begin, end)
    overlapping = [mark for mark in sentence.marks if mark.first < stop and mark.stop > first]
    if any(mark.role == "ignore" for mark in overlapping):
        return
    said = {said for mark in overlapping for said in mark.phrase.attributes}
    if attribute == NEGATED:
        stop = max([stop, *(mark.stop for mark in overlapping)])
        if (said and NEGATED not in said) or _denies_something_else(sentence, first, stop, frame):
            return
    elif attribute == UNCERTAIN and CONDITIONAL in said:
        attribute = CONDITIONAL
    elif attribute == UNCERTAIN:
        # In "carcinoma, consistent with a lung primary", only the origin is in doubt.
        if NEGATED in verdict or (
            said and (UNCERTAIN not in said or begin > frame.begin or _DOUBT_ENDS(text, end, frame.begin))
        ):
            return
    elif attribute == FAMILY_MEMBER:
        verdict.pop(OTHER_PERSON, None)
    elif attribute is None:
        attribute = next((name for name in (HISTORICAL, CONDITIONAL) if name in said), None)
    if attribute:
        verdict.setdefault(attribute, (begin, end))


def _denies_something_else(sentence: Sentence, cue_first: int, cue_stop: int, frame: Annotation) -> bool:
    """A tumour is there all the same in "carcinoma, margins negative", "no invasion by tumor" and "no tumor growth"."""
    words, lists = sentence.words, sentence.lists
    first, stop = sentence.words_of(frame.begin, frame.end)
    if words[stop] in lists["aspects"]:
        return True
    if cue_first >= stop:
        is_object = not {"by", "from", "of"}.isdisjoint(words[max(first - 2, 0) : first])
        return is_object or not set(words[stop:cue_first]) <= SEPARATORS | lists["be"] | lists["fillers"]
    between = words[cue_stop:first]
    turns = (mark.role in _TURNS for mark in sentence.marks if cue_stop <= mark.first < first)
    if between[:1] == [","] or not {"by", "from", "as"}.isdisjoint(between[-3:]) or any(turns):
        return True
    # Further off, a denial must lead up to the frame: "no sign in the chest, abdomen or pelvis of tumor".
    if not _LINKS.isdisjoint(between[-3:]):
        return False
    is_new_item = "," in between and "or" not in between
    return is_new_item or not (lists["determiners"].isdisjoint(between[-3:]) and _FACTS.isdisjoint(between))
