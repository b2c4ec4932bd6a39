"""Finds the diagnoses of cancer in a patient's notes: of whom each is, and of what histology."""

import re
from dataclasses import replace

from ocpipe.patients.anatomy import Place
from ocpipe.patients.evidence import Evidence
from ocpipe.patients.findings import is_affirmed, is_reviewed
from ocpipe.patients.histology import CANCER_WORD, is_benign, is_known_head, name_histology
from ocpipe.patients.location import locate
from ocpipe.patients.mentions import with_uncovered
from ocpipe.patients.note import NEOPLASM, Note
from ocpipe.patients.sources import Rank
from ocpipe.patients.statement import Statement
from ocpipe.pipeline.record import Record

# Registries count the last three, though their names do not say that they are malignant.
_CANCER_CODES = ("cancer:", "neoplasm:pheochromocytoma", "neoplasm:paraganglioma", "neoplasm:germ-cell-tumor")
# The word that a diagnosis hangs on: "carcinoma" in "ductal carcinoma", "cancer" in "non-melanoma skin cancer".
_HEAD = re.compile(r"\b(?<!non[ \-](?=mel))[a-z]*(?:oma|emia)s?\b|cancer|tumou?r|malignan\w+|neoplasm|syndrome|\bca\b")
# "cancer screening", "lymphoma clinic"
_NO_DIAGNOSIS = re.compile(
    r"[ \-](?:screening|cent(?:er|re)|risk|prevention|gene|genetic|predisposition|susceptibility"
    r"|institute|society|registry|protocol|staging manual|patients|trial|committee|research|panel|clinic|free|support"
    r"|surveillance|awareness|and lymphoma society)\b"
)
# "melanoma cocktail", and both names in "renal cell carcinoma antibody (RCC)"
_REAGENT = r"(?:ab|antibody|antibodies|antigen|marker|cocktail|immunostain)s?\b"
_NAMES_A_STAIN = re.compile(rf"(?: \([a-z]{{2,5}}\))?[ \-]{_REAGENT}")
_AFTER_A_STAIN = re.compile(rf"\b{_REAGENT} ?\(\Z")
# "metastatic poorly differentiated ", "deposits of "
_METASTATIC_BEFORE = re.compile(
    r"(?:metasta[st][a-z]+|secondary(?! to)|deposits? of|implants? of)"
    r"(?:[ ,.\-]++(?!(?:and|but|with|no)\b)[a-z0-9+\-]++){0,6}[ ,.\-]+\Z"
)
_RECURRENT_BEFORE = re.compile(r"(?:recurrent|relapsed|recurrence of)(?: [a-z\-]+){0,5} \Z")
_OPENS_CANCERS = re.compile(r"(?:\b(?:(?:history|hx|survivor) of|h/o|hx|both|ha[sd]|with|for|synchronous)|:)\s+\Z")
# A "malignant pleural effusion" is where a cancer has gone.
_SEEDED_FLUID = re.compile(r"malignant (?:[a-z]+ ){0,2}(?:effusion|ascites)")
_SURE_OF_A_NEW_WORD = 0.95
_NEAR = 120


def find_statements(notes: list[Note]) -> dict[Note, list[Statement]]:
    """Leaves out the surgeon's or the frozen section's guess where that or a later report then finds no cancer."""
    statements = {note: read_statements(note) for note in notes}
    benign_reports = {note: note.regions for note in notes if _finds_no_cancer(note, statements[note])}
    return {
        note: [statement for statement in own if not _was_refuted(statement, benign_reports)]
        for note, own in statements.items()
    }


def read_statements(note: Note) -> list[Statement]:
    """The affirmed diagnoses, and those of other people, which keep their values away from the patient's tumours."""
    statements: list[Statement] = []
    done = 0
    for finding, head in _candidates(note):
        floor, done = max(done, head.sentence[0]), head.end
        of_patient = finding["subject"] == "patient"
        if not _is_diagnosis(head) or (of_patient and not is_affirmed(finding)):
            continue
        lead = max(floor, head.begin - _NEAR)
        has_spread = _METASTATIC_BEFORE.search(note.low, lead, head.begin) or _SEEDED_FLUID.match(note.low, head.begin)
        statement = Statement(
            head,
            of_patient,
            name_histology(note.low, floor, head.begin, head.end),
            metastatic=bool(has_spread) or "carcinomatosis" in head.words,
            recurrent=bool(_RECURRENT_BEFORE.search(note.low, lead, head.begin)),
        )
        locate(statement, finding, lead)
        statements += [*_listed_before(statement, lead), statement]
    return statements


def _candidates(note: Note) -> list[tuple[Record, Evidence]]:
    """Frames, and the mentions that no frame covers, each with its head word."""
    record = note.record
    frames = [
        frame
        for frame in record["frames"]
        if frame["frame"] == "CANCER_DIAGNOSIS"
        and not note.low.startswith(("non-melanoma", "non melanoma"), max(0, frame["begin"] - 4))
        and not _only_looks_like_cancer(note, frame)
    ]
    mentions = list(filter(_is_cancer, note.mentions))
    if record["frames"] or record["values"]:  # In a run with frames, a reviewer leaves one on each diagnosis.
        mentions = [mention for mention in mentions if not is_reviewed(record, mention)]
    found = []
    for finding in with_uncovered(frames, mentions):
        head = None if "frame" in finding else _HEAD.search(note.low, finding["begin"], finding["end"])
        found.append((finding, Evidence(note, *(head.span() if head else (finding["begin"], finding["end"])))))
    return sorted(found, key=lambda each: each[1].begin)


def _only_looks_like_cancer(note: Note, frame: Record) -> bool:
    """The model goes by spelling where it has not seen a word, and may so take "condyloma" or "OA" for a cancer."""
    begin, end = frame["begin"], frame["end"]
    is_in_lexicon = any(m["end"] > begin and _is_cancer(m) for m in note.mentions_in(begin - _NEAR, end))
    if is_in_lexicon or is_reviewed(note.record, frame):
        return False
    is_sure = (frame["confidence"] or 1) >= _SURE_OF_A_NEW_WORD or is_known_head(note.low[begin:end])
    return not is_sure or is_benign(note.low, begin, end)


def _is_cancer(mention: Record) -> bool:
    if mention["code"]:
        return bool(mention["code"].startswith(_CANCER_CODES))
    return mention["tui"] == NEOPLASM and bool(CANCER_WORD.search(mention["text"].lower()))


def _is_diagnosis(head: Evidence) -> bool:
    note, begin, end = head
    return not (
        head.is_unticked
        or _NO_DIAGNOSIS.match(note.low, end)
        or _NAMES_A_STAIN.match(note.low, end)
        or (note.low.startswith(")", end) and _AFTER_A_STAIN.search(head.lead(20)))
        or note.low.startswith("precancer", begin)
        or (head.words == "all" and not note.mentions_in(begin, end))  # The lexicon tells the leukaemia from the word.
        or any(end == benign_end for _, benign_end in note.benign_tumours)
        or (head.rank == Rank.ADDENDUM and head.is_withdrawn)
    )


def _listed_before(statement: Statement, lead: int) -> list[Statement]:
    """The other cancers of "history of breast, ovarian and thyroid cancer"."""
    note, begin, _ = statement.evidence
    if not (statement.named and statement.site_evidence) or statement.metastatic:
        return []
    others: list[Place] = []
    edge = statement.site_evidence.begin
    for place in reversed(note.places_in(lead, min(edge, begin))):
        if note.low[place.end : edge] not in (" and ", ", and ", *([", "] if others else [])):
            break
        others, edge = [place, *others], place.begin
    if not others or not _OPENS_CANCERS.search(note.low, max(0, edge - 30), edge):
        return []
    return [
        replace(statement, site=p.site, site_evidence=Evidence(note, p.begin, p.end), side=None, side_evidence=None)
        for p in others
    ]


def _finds_no_cancer(note: Note, statements: list[Statement]) -> bool:
    conclusions = [span for name, _, span in note.sections() if name == "diagnosis"] + note.new_diagnoses
    return (
        any(note.rank(begin) >= Rank.FINAL for begin, _ in conclusions)
        and "residual" not in note.low
        and all(statement.rank < Rank.GROSS for statement in statements)
    )


def _was_refuted(statement: Statement, benign_reports: dict[Note, set[str]]) -> bool:
    """A report that names no organ, as an addendum may not, refutes a guess at any."""
    if statement.rank != Rank.PROVISIONAL or statement.evidence.is_past:
        return False
    return statement.note in benign_reports or any(
        (report.date or "") >= (statement.note.date or "~")
        and (not regions or (statement.site and statement.site.region in regions))
        for report, regions in benign_reports.items()
    )
