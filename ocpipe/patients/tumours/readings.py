"""Gives each value to the tumour that it describes, or says why it describes none."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ocpipe.patients.chart import Evidence
from ocpipe.patients.model import NotCounted
from ocpipe.patients.reading import Rank, Reading
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.sources import NODE, Source, is_a_year_after
from ocpipe.patients.tumours.statements import Statement
from ocpipe.pipeline.lexicon import Organ
from ocpipe.pipeline.record import Record
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import FACT
from ocpipe.typesystem.value_kinds import kind_of

_NOT_OF_A_TUMOUR = ("date", "laterality", "ecog")
_STAGING = ("tnm_t", "tnm_n", "tnm_m", "stage")
_NODES = ("nodes_positive", "nodes_examined")
_STAINS = ("er", "pr", "her2", "her2_fish", "ki67")
# A metastasis or a recurrence has these too, but they do not describe the primary.
_OF_THE_LESION = (
    *("size_mm", "margins", "grade", "breslow_mm"),
    *("lymphovascular_invasion", "perineural_invasion"),
)
# Other tumours are stained for these too, but where a patient has a breast cancer they are likely its own.
_LIKELY_ORGANS = {"er": ("breast",), "pr": ("breast",)}
# The chance from which a size or grade counts. A note that names no cancer yet cannot know that a mass is one.
_LIKELY, _LIKELY_BEFORE_DIAGNOSIS = 0.35, 0.1
_WORKUP_DAYS = 90
_UNLIKELY = "unlikely to be the primary's at diagnosis"


class _Value(NamedTuple):
    """A value with the place that it is said of. `is_close` is whether `statement` shares its sentence or part."""

    finding: Record
    kind: str
    evidence: Evidence
    rank: Rank
    statement: Statement | None
    is_close: bool
    part: Record | None
    organ: Organ | None
    side: str | None


def assign_values(sources: Sequence[Source], statements: Sequence[Statement], primaries: Sequence[Primary]) -> None:
    """Fills each primary's `readings` and `not_counted`, in the order of the chart."""
    homes = {statement: primary for primary in reversed(primaries) for statement in primary.statements}
    by_source: defaultdict[Source, list[Statement]] = defaultdict(list)
    for statement in statements:
        by_source[statement.source].append(statement)
    for source in sources if primaries else ():
        _NoteValues(source, by_source[source], primaries, homes).assign()
    for primary in primaries:
        _keep_likeliest_size(primary)
        _keep_first_nodes(primary)


def _keep_likeliest_size(primary: Primary) -> None:
    """Of the sizes in clinicians' notes, only the one most likely measured at diagnosis counts."""
    sizes = [each for each in primary.readings if each.kind == "size_mm" and each.finding.get("of_primary")]
    best = max(sizes, key=lambda each: (not each.in_situ, each.finding["of_primary"]), default=None)
    _set_aside(primary, [each for each in sizes if best and each.value != best.value], _UNLIKELY)


def _keep_first_nodes(primary: Primary) -> None:
    """A count that a clinician tells more than a year after the first one repeats it, or is a later operation's."""
    counts = [each for each in primary.readings if each.kind in _NODES]
    first = counts[0].evidence.note.date if counts else None
    late = [each for each in counts if each.rank < Rank.GROSS and is_a_year_after(each.evidence.note.date, first)]
    _set_aside(primary, late, "told long after the first count")


def _set_aside(primary: Primary, readings: list[Reading], reason: str) -> None:
    if aside := set(map(id, readings)):
        primary.readings = [each for each in primary.readings if id(each) not in aside]
        primary.not_counted += [NotCounted(each.kind, each.evidence, reason) for each in readings]


class _NoteValues:
    """The values of one note. Its topics are the tumours that it speaks of outside the patient's history."""

    def __init__(
        self, source: Source, statements: list[Statement], primaries: Sequence[Primary], homes: dict[Statement, Primary]
    ) -> None:
        self._source = source
        self._homes = homes
        values = source.note.record["values"]
        self._said_of = {id(values[number]): each for each in statements for number in each.finding["values"]}
        floor = Rank.GROSS if source.is_pathology else Rank.CLINIC
        self._current = [statement for statement in statements if statement in homes and statement.rank >= floor]
        weights: Counter[Primary] = Counter()
        for statement in self._current:
            weights[homes[statement]] += statement.rank
        self._topics = [primary for primary, _ in weights.most_common()]
        known = [primary for primary in primaries if primary.first_note <= source.note.number] or primaries
        self._primaries = self._topics + [primary for primary in known if primary not in self._topics]

    def assign(self) -> None:
        for finding in self._source.note.findings("values"):
            if finding["kind"] in _NOT_OF_A_TUMOUR:
                continue
            value = self._value(finding)
            primary, guessed = self._owner(value)
            if primary is None:
                continue
            if reason := self._why_not_counted(value, primary):
                column = kind_of(finding).column or value.kind
                primary.not_counted.append(NotCounted(column, value.evidence, reason))
            else:
                primary.readings.append(self._reading(value, primary, guessed))

    def _value(self, finding: Record) -> _Value:
        source, evidence = self._source, self._source.note.evidence(finding)
        statement, part = self._said_of.get(id(finding)), source.part(evidence.begin)
        begin, end = (part["begin"], part["end"]) if part else evidence.sentence_span
        is_close = statement is not None and begin <= statement.evidence.begin < end
        placed = part if part and (part["site"] or part["side"]) else finding
        site = source.site(placed)
        rank = source.rank(evidence.begin)
        return _Value(
            finding,
            finding["kind"],
            evidence,
            rank,
            statement,
            is_close,
            part,
            site.organ if site else None,
            source.side(placed),
        )

    def _owner(self, value: _Value) -> tuple[Primary | None, bool]:
        """The tumour that the value most likely describes, and whether that is a guess among several."""
        only = kind_of(value.finding).organs
        likely = only or _LIKELY_ORGANS.get(value.kind, ())
        primaries = [each for each in self._primaries if each.organ and each.organ.name in likely]
        primaries = primaries or [each for each in self._primaries if not (only and each.organ)]
        if len(primaries) < 2:
            return next(iter(primaries), None), False
        home = self._homes.get(value.statement) if value.statement else None
        label = self._source.site(value.finding) if value.kind in _STAGING else None
        labelled = [each for each in primaries if label and each.lies_in(label.organ)]
        shares_sentence = value.statement and value.statement.evidence.wording == value.evidence.wording
        if len(labelled) == 1 and not shares_sentence:
            return labelled[0], False
        if home in primaries and value.is_close and value.statement and not value.statement.is_secondary:
            return home, False
        placed = [each for each in primaries if (value.organ or value.side) and _lies_at(each, value)]
        if len(placed) == 1:
            return placed[0], False
        candidates = placed or primaries
        if home in candidates:
            return home, False
        rivals = [each for each in candidates if each in self._topics] or candidates
        return candidates[0], len(rivals) > 1 and (self._source.is_pathology or not self._topics)

    def _why_not_counted(self, value: _Value, primary: Primary) -> str | None:
        finding, statement = value.finding, value.statement
        is_lesion_bound = value.kind in (*_OF_THE_LESION, *_NODES)
        if finding["subject"] != ctakes.PATIENT or (statement and statement not in self._homes):
            return "of another person's or an uncounted cancer"
        if finding["negated"] or finding["conditional"]:
            return "denied" if finding["negated"] else "conditional"
        # A mass may be only suspicious, and its size certain.
        if finding["uncertain"] and value.kind != "size_mm" and not value.is_close:
            return "uncertain"
        if finding.get("about"):
            return f"of {finding['about']}"
        if is_lesion_bound and self._is_of_recurrence(value, primary):
            return "of a recurrence"
        if finding.get("of_primary"):
            return None if self._is_measure_at_diagnosis(value, primary) else _UNLIKELY
        if self._is_of_other_specimen(value, primary):
            return "of another organ or side"
        if value.kind in _OF_THE_LESION and self._is_secondary(value, primary):
            return "of a metastasis, a recurrence or another organ"
        return None

    def _reading(self, value: _Value, primary: Primary, guessed: bool) -> Reading:
        """What is found in a metastasis or a recurrence may hold for the primary too, and counts as history does."""
        is_later = value.kind not in (*_STAGING, *_NODES) and self._is_secondary(value, primary)
        rank = min(value.rank, Rank.HISTORY) if is_later or self._is_of_recurrence(value, primary) else value.rank
        of_in_situ_specimen = value.kind in (*_STAINS, "size_mm", "grade") and value.rank >= Rank.GROSS
        return Reading(
            value.kind,
            value.finding["value"],
            value.evidence,
            rank,
            value.finding,
            guessed,
            in_situ=value.finding.get("detail") == "in situ" or (of_in_situ_specimen and primary in self._only_in_situ),
            from_resection=self._source.is_resection(value.evidence.begin),
            from_needle=bool(value.part and value.part["sampling"] == own.NEEDLE),
            part=value.part,
        )

    def _is_measure_at_diagnosis(self, value: _Value, primary: Primary) -> bool:
        """Adds to what its own note says of a size or grade the note's place in the chart."""
        if value.kind == "size_mm":
            written, first = self._source.note.date, primary.basis[0].written
            is_early = (
                self._source.note.number < primary.first_note
                or not (written and first)
                or first.gap_until(written) < _WORKUP_DAYS
            )
            is_scan = self._source.note.record["note_kind"] == own.RADIOLOGY
            if _is_on_other_side(value, primary) or (is_scan and not is_early):
                return False
            if is_early and not self._topics and primary.lies_in(value.organ):
                return bool(value.finding["of_primary"] >= _LIKELY_BEFORE_DIAGNOSIS)
        return bool(value.finding["of_primary"] >= _LIKELY)

    def _is_of_recurrence(self, value: _Value, primary: Primary) -> bool:
        """Whether it is said of one, or a pathologist found it long after the resection or in what is sent as one."""
        if value.rank < Rank.GROSS:
            return bool(value.is_close and value.statement and value.statement.status == own.RECURRENT)
        return is_a_year_after(self._source.note.date, primary.first_resected) or self._is_sent_as_recurrence

    def _is_of_other_specimen(self, value: _Value, primary: Primary) -> bool:
        """True for a gallbladder's node in a report without a cancer, and for nodes that came with the other breast."""
        if not (value.part and primary.organ):
            return False
        if value.kind in _NODES and _is_on_other_side(value, primary):
            sides = {
                self._source.side(part)
                for part in self._source.parts
                if (site := self._source.site(part)) and primary.lies_in(site.organ)
            }
            return sides >= {"left", "right"} and primary.organ.name == "breast"
        return (
            not self._topics
            and value.organ is not None
            and value.organ.name != NODE
            and not primary.lies_in(value.organ)
        )

    def _is_secondary(self, value: _Value, primary: Primary) -> bool:
        """Whether the value comes from a metastasis, a recurrence or a specimen of the other side."""
        statement = value.statement if value.is_close else None
        if statement and (
            statement.status == own.RECURRENT or (statement.is_secondary and statement.rank >= Rank.GROSS)
        ):
            return True
        if value.part is None:
            return False
        if _is_on_other_side(value, primary):
            return True
        if value.organ is None or primary.organ is None or primary.lies_in(value.organ):
            return False
        is_of_own_organ = statement and statement.organ == primary.organ and not statement.is_secondary
        return value.organ.common_metastasis_site and value.kind != "margins" and not is_of_own_organ

    @cached_property
    def _is_sent_as_recurrence(self) -> bool:
        events = self._source.note.findings("events") if len(self._primaries) == 1 else []
        recurrences = (each for each in events if each["type"] == "recurrence" and each["modality"] == FACT)
        return any(self._source.rank(event["begin"]) == Rank.HISTORY for event in recurrences)

    @cached_property
    def _only_in_situ(self) -> set[Primary]:
        """The tumours of which this report finds only an in-situ growth."""
        typed = [(self._homes[each], each.histology) for each in self._current if each.histology]
        invasive = {primary for primary, histology in typed if not histology.in_situ and histology.name != "carcinoma"}
        return {primary for primary, histology in typed if histology.in_situ} - invasive


def _is_on_other_side(value: _Value, primary: Primary) -> bool:
    return {value.side, primary.side} == {"left", "right"}


def _lies_at(primary: Primary, value: _Value) -> bool:
    """Whether the tumour has the organ and side that are named with the value. A node may drain any organ."""
    is_in_organ = value.organ is None or value.organ.name == NODE or primary.lies_in(value.organ)
    return is_in_organ and not _is_on_other_side(value, primary)
