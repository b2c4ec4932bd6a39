"""Lets a reviewer's corrections decide which cancers a note names."""

from ocpipe.components.diagnoses.cancer import Cancer, asserted_modality
from ocpipe.components.diagnoses.findings import Findings
from ocpipe.pipeline.covered import Covered
from ocpipe.typesystem import own
from ocpipe.typesystem.finding_kinds import MENTIONS
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES


def reviewed_text(note: Findings, kind: str) -> Covered:
    """The text in which a person is known to have checked one kind of finding."""
    return Covered([span for span in note.document.reviewed(kind) if span.basis != own.ASSUMED])


def as_reviewed(note: Findings, cancers: list[Cancer]) -> list[Cancer]:
    """In text that a person has checked, a cancer needs an event, or else a frame, or else a mention.

    Which one it needs depends on the kinds of finding that the person was shown. That finding gives the modality.
    """
    if not note.document.select(own.REVIEWED):
        return cancers
    events, frames, mentions = (reviewed_text(note, kind) for kind in (EVENTS.name, FRAMES.name, MENTIONS))
    named = Covered(cancers)
    added = [
        Cancer(frame.begin, frame.end, frame=frame)
        for frame in note.frames.all
        if frame.frame == "CANCER_DIAGNOSIS"
        and frames.overlaps(frame.begin, frame.end)
        and not named.overlaps(frame.begin, frame.end)
    ]
    kept = []
    for cancer in sorted(cancers + added, key=lambda cancer: cancer.begin):
        span = cancer.begin, cancer.end
        if events.overlaps(*span):
            checked = cancer.event
        elif frames.overlaps(*span):
            checked = cancer.frame
        elif mentions.overlaps(*span):
            checked = cancer.mention
        else:
            kept.append(cancer)
            continue
        if checked is not None:
            cancer.modality = checked.modality if checked is cancer.event else asserted_modality(checked)
            cancer.is_reviewed = True
            kept.append(cancer)
    return kept
