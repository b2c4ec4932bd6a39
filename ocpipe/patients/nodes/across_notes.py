"""The nodes of one tumour, over all of a patient's notes."""

from itertools import groupby

from ocpipe.patients.nodes.count import SAYS_TOTAL, Count, add_up, add_up_passage, counts_of
from ocpipe.patients.nodes.report import count_report
from ocpipe.patients.ownership import Reading
from ocpipe.patients.sources import Rank


def count_nodes(readings: list[Reading]) -> tuple[Count | None, list[Count]]:
    """The count, and the counts that disagree with it. `readings` are in the order of the notes.

    A sentinel biopsy and a later dissection add up. Clinic notes only retell these, so they never add.
    """
    operations: list[list[Count]] = []
    for note, own in groupby(readings, key=lambda reading: reading.evidence.note):
        if note.is_report and (counts := count_report(note, list(own))):
            operations = [*(earlier for earlier in operations if not _replaces(counts[0], earlier[0])), counts]
    retold = groupby(
        (r for r in readings if r.evidence.rank <= Rank.CLINIC), key=lambda reading: reading.evidence.wording
    )
    sentences = [add_up_passage(counts_of(list(own))) for _, own in retold]
    if operations:
        best = add_up([counts[0] for counts in operations])
        others = [other for counts in operations for other in counts[1:] if other.figures != counts[0].figures]
    elif sentences:
        best, others = max(sentences, key=lambda count: (count.examined or 0, count.positive or 0)), []
    else:
        return None, []
    others += [count for count in sentences if count.examined == best.examined and count.positive != best.positive]
    return best, [count for count in others if None not in count.figures]


def _replaces(later: Count, earlier: Count) -> bool:
    """Whether the later report is the earlier one issued again or amended, or includes its nodes."""
    headings = {evidence.heading for evidence in later.evidence} - {""}
    if {evidence.heading for evidence in earlier.evidence} <= headings:
        return True
    if later.first.rank == Rank.ADDENDUM:
        return later.examined == earlier.examined
    if later.figures == earlier.figures:
        return not headings or later.first.note.date == earlier.first.note.date
    wording = later.first.wording
    return bool(SAYS_TOTAL.search(wording)) and any(word in wording for word in ("prior", "previous", "earlier"))
