"""The values of a note that describe what stands beside the cancer: its in-situ part, or a benign tumour."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ocpipe.patients.evidence import Evidence
from ocpipe.patients.note import Note

STAINS = ("er", "pr", "her2", "her2_fish", "ki67")
_IN_SITU = r"(?:in[ \-]situ|[dl]cis|intraductal)"
# "DCIS: ", "In situ component:", "the DCIS is strongly "
_IN_SITU_LABEL = re.compile(
    rf"{_IN_SITU}(?: \([dl]cis\))?(?: (?:components?|cells|carcinoma|portion))?"
    r"(?::| (?:is|are|was|shows?)(?: [a-z]+ly)?)[\s\-]*\Z"
)
# " (90%) in the DCIS"
_PART_AFTER = re.compile(
    r"(?: ?\([^()]{0,30}\))? (?:in|for|on) (?:the )?(?:(?:ductal|lobular|carcinoma) )*"
    rf"(?:(?P<in_situ>{_IN_SITU})(?! and inva)|invasive|infiltrating)"
)
_INVASIVE = re.compile(r"invasive|infiltrating")
_LABEL_REACH = 80
_LIST_GAP = 40

_MEASURES = ("size_mm", "grade", "ki67")
# "grade 1 meningioma", "2 cm right frontal meningioma"
_ADJECTIVE = re.compile(r"(?: (?!(?:with|and|in|of|from|arising)\b)[a-z]+){0,3} ")
_BENIGN_REACH = 100


def in_situ_stains(note: Note) -> Iterator[int]:
    """Where the results begin that are said to be of the in-situ part. A label holds for the list that follows it."""
    stains = [value for value in note.record["values"] if value["kind"] in STAINS]
    labelled, done = False, 0
    for stain in stains:
        gap = note.low[max(done, stain["begin"] - _LABEL_REACH) : stain["begin"]]
        if _IN_SITU_LABEL.search(gap):
            labelled = not _INVASIVE.search(re.split(r"[\n;]", gap.rstrip())[-1])
        elif len(gap) > _LIST_GAP or _INVASIVE.search(gap):
            labelled = False
        done = stain["end"]
        after = _PART_AFTER.match(note.low, done)
        if after["in_situ"] if after else labelled:
            yield stain["begin"]


def is_of_benign_tumour(kind: str, value: Evidence, cancers: list[int]) -> bool:
    """`cancers` are where the note's diagnoses of cancer begin.

    A list of findings often ends with the cancer's margins and stains, so a benign tumour in that list has only the
    size, grade and Ki-67 in its own sentence.
    """
    note, begin, end = value
    index = bisect_left(note.benign_tumours, (begin, 0))
    if any(
        kind in _MEASURES and _ADJECTIVE.fullmatch(note.low, end, at)
        for at, _ in note.benign_tumours[index : index + 1]
    ):
        return True
    if not index or begin - note.benign_tumours[index - 1][1] > _BENIGN_REACH:
        return False
    benign = Evidence(note, *note.benign_tumours[index - 1])
    part, (first, last) = note.part(benign.begin), value.sentence

    def has_cancer(begin: int, end: int) -> bool:
        return bisect_left(cancers, begin) < bisect_left(cancers, end)

    if has_cancer(benign.begin, last) or part != note.part(begin) or note.section(benign.begin) != note.section(begin):
        return False
    if benign.begin >= first:
        return kind in _MEASURES or not has_cancer(part.begin if part else first, begin)
    if part:
        return kind in (*_MEASURES, "margins") and not has_cancer(part.begin, part.end)
    return kind in _MEASURES and not note.is_report and not has_cancer(*benign.sentence)
