"""Agreement between a frame, the mentions on its words and its values."""

from bisect import bisect_left
from collections.abc import Iterator

from ocpipe.components.assertion.cues import NEGATED, Cues
from ocpipe.components.assertion.elements import amend
from ocpipe.components.assertion.features import stored_verdict
from ocpipe.components.assertion.targets import NoteTargets, Verdict
from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.typesystem import ctakes

_KEPT_POLARITY = (
    "The input affirms a finding that a cue denies, and its polarity was kept. "
    "To assess everything anew, add --set assertion.overwrite=true."
)


def reconcile(
    document: Document,
    cues: Cues,
    frames: list[Annotation],
    mentions: list[Annotation],
    values: list[Annotation],
    targets: NoteTargets,
) -> None:
    """Gives one verdict to each group of overlapping frames and mentions, and to the values on their words.

    One that was assessed before decides. Otherwise the cues of the widest do, amended by the frames' elements.
    """
    text, verdicts = document.text, targets.verdicts
    value_begins = [value.begin for value in values]
    for group_frames, group_mentions, begin, end in _groups(frames, mentions):
        group = group_frames + group_mentions
        if assessed := [member for member in group if member.polarity]:
            verdict = _following(document, assessed, group_frames[0], targets)
        else:
            candidates = group_mentions or group_frames
            verdict = targets.verdict(candidates[0] if len(candidates) == 1 else max(candidates, key=_length))
            for frame in group_frames:
                for element in members(frame.frameElements):
                    if element.role in cues.roles and not _is_name(text, element, targets):
                        amend(verdict, text, cues, frame, element)
        if on_words := values[bisect_left(value_begins, begin) : bisect_left(value_begins, end)]:
            group += [value for value in on_words if value.end >= end]
        for member in group:
            if verdict:
                verdicts[id(member)] = verdict.copy()
            else:
                verdicts.pop(id(member), None)
    for value in values:
        if value.frame is not None and value.frame.discoveryTechnique == ctakes.BY_REVIEWER:
            _follow_reviewer(value, targets)


def _groups(
    frames: list[Annotation], mentions: list[Annotation]
) -> Iterator[tuple[list[Annotation], list[Annotation], int, int]]:
    """Each frame with the mentions that overlap it, and their span. Frames that share a mention are one group."""
    group_frames: list[Annotation] = []
    group_mentions: list[Annotation] = []
    position = begin = end = 0
    for frame in frames:
        if group_frames and frame.begin >= end:
            yield group_frames, group_mentions, begin, end
            group_frames, group_mentions = [], []
        if not group_frames:
            begin = frame.begin
        group_frames.append(frame)
        end = max(end, frame.end)
        while position < len(mentions) and (mention := mentions[position]).begin < frame.end:
            position += 1
            if mention.end > frame.begin:
                group_mentions.append(mention)
                begin, end = min(begin, mention.begin), max(end, mention.end)
    yield group_frames, group_mentions, begin, end


def _length(annotation: Annotation) -> int:
    return int(annotation.end - annotation.begin)


def _following(document: Document, assessed: list[Annotation], frame: Annotation, targets: NoteTargets) -> Verdict:
    """A person's assessment stands whole. A tool's gives the polarity, and the frame's own cues add to the rest.

    cTAKES writes "patient" and "certain" also where it has not looked, as for "an aunt with ovarian cancer".
    """
    for member in assessed:
        if member.discoveryTechnique == ctakes.BY_REVIEWER:
            return stored_verdict(member)
    stored, by_cues = stored_verdict(assessed[0]), targets.verdict(frame)
    if by_cues.pop(NEGATED, None) and NEGATED not in stored and _KEPT_POLARITY not in document.notices:
        document.notices.append(_KEPT_POLARITY)
    return stored | by_cues


def _follow_reviewer(value: Annotation, targets: NoteTargets) -> None:
    """A value takes what a person said of its frame, and keeps cues of its own: "carcinoma, possibly stage III"."""
    verdict = targets.verdict(value)
    own = {attribute: cue for attribute, cue in verdict.items() if value.frame.end <= cue[0] < value.begin}
    targets.verdicts[id(value)] = stored_verdict(value.frame) | own


def _is_name(text: str, element: Annotation, targets: NoteTargets) -> bool:
    """A drug is no hedge, and the "non" of "non-melanoma skin cancer" no denial, whatever role a model gave them."""
    return any(
        other.type.name == ctakes.MEDICATION_MENTION or text[other.begin : other.begin + 3].lower() == "non"
        for other in targets.between(element.begin, element.begin + 1)
    )
