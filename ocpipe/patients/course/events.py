"""The events of a patient's notes as typed data: each once, with its tumour, in the order in which they happened."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice
from operator import attrgetter, itemgetter
from typing import NamedTuple

from ocpipe.patients.chart import ChartNote, Evidence, name_of
from ocpipe.patients.model import Tumour, When
from ocpipe.pipeline.lexicon import Meaning, Meanings, Site
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.pipeline.record import Record
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, SUSPECTED, UNREAL

_WORK_UP_DAYS = 90
_MOST_EVIDENCE = 5
_NO_MEANING = Meaning()
TREATMENTS = ("drug", "surgery", "radiation")
HISTORY_SECTIONS = ("clinical_history", "clinical_diagnosis", "indication", "past_medical_history", "problem_list")


class Order(NamedTuple):
    """Sorts events by time. `day` is an estimate, and events of one day keep the order in which they are told."""

    day: int
    note: int
    begin: int


@dataclass(eq=False, slots=True)
class Event:
    """`start` and `end` are the dates that the text gives. `retold` are the later copies of its sentence.

    `is_asserted` is a second opinion: the lexicon has a concept there, and the assertion rules affirm it.
    """

    type: str
    modality: str
    evidence: Evidence
    order: Order
    confidence: float = 1.0
    qualifiers: frozenset[str] = frozenset()
    name: str = ""
    meaning: Meaning = _NO_MEANING
    sites: list[tuple[Site, Evidence]] = field(default_factory=list)
    roles: dict[str, Evidence] = field(default_factory=dict)
    start: When | None = None
    end: When | None = None
    days_after: int | None = None
    side: str | None = None
    is_asserted: bool = False
    tumour: Tumour | None = None
    retold: list[Evidence] = field(default_factory=list)
    note: ChartNote = field(init=False)

    def __post_init__(self) -> None:
        self.note = self.evidence.note

    @property
    def organs(self) -> set[str]:
        return {site.organ.name for site, _ in self.sites}

    @property
    def is_reported(self) -> bool:
        """Whether it is a pathologist's or a radiologist's own finding, and not the history that they were given."""
        is_report = self.note.record.get("note_kind") in (own.PATHOLOGY, own.RADIOLOGY)
        return is_report and self.evidence.section not in HISTORY_SECTIONS

    @property
    def when(self) -> When | None:
        """Its stated date. Failing that, it happened by its end, or by the date of its note."""
        if self.start or not (self.end or self.note.date):
            return self.start
        if self.end:
            return self.end._replace(is_bound=True)
        return self.note.date and When(self.note.date, self.evidence, is_bound=True)

    @property
    def clears(self) -> bool:
        """Whether it is a treatment or a finding that may leave no known cancer."""
        if self.type == "response":
            return "complete" in self.qualifiers and "partial" not in self.qualifiers
        is_palliative = not self.qualifiers.isdisjoint(("incomplete", "palliative"))
        return self.type in ("surgery", "radiation", "disease_free") and not is_palliative

    def shares_sentence(self, other: "Event") -> bool:
        return self.note is other.note and self.evidence.sentence_span == other.evidence.sentence_span


class Events:
    """A patient's events in order of time."""

    def __init__(self, events: Iterable[Event]) -> None:
        self.all = sorted(events, key=attrgetter("order"))
        self._by_kind: defaultdict[tuple[str, str], list[Event]] = defaultdict(list)
        self._merged: dict[tuple[str, ...], list[Event]] = {}
        for event in self.all:
            self._by_kind[event.type, event.modality].append(event)
        # The findings that no cancer is there: "no evidence of disease", "no recurrence", a complete response.
        clear = [event for event in self.of("disease_free", "response") if event.clears]
        self.all_clear = sorted(clear + self.of("recurrence", modality=DENIED), key=attrgetter("order"))

    def of(self, *types: str, modality: str = FACT) -> list[Event]:
        """The list is shared between callers, who must not change it."""
        if (key := (modality, *types)) not in self._merged:
            found = (event for each in types for event in self._by_kind[each, modality])
            self._merged[key] = sorted(found, key=attrgetter("order"))
        return self._merged[key]


def between(events: list[Event], first: Order | None = None, last: Order | None = None) -> list[Event]:
    """Those of a list in order of time that come from `first` on, and before `last`."""
    start = bisect_left(events, first, key=attrgetter("order")) if first else 0
    return events[start : bisect_left(events, last, key=attrgetter("order")) if last else None]


def qualifiers_of(events: Iterable[Event]) -> set[str]:
    return {qualifier for event in events for qualifier in event.qualifiers}


def evidence_of(events: Iterable[Event]) -> list[Evidence]:
    """The first few. A long chart tells of one thing hundreds of times."""
    return [event.evidence for event in islice(events, _MOST_EVIDENCE)]


def read_events(notes: list[ChartNote]) -> list[Event]:
    """Text that was copied forward counts once, in its first note: "two months ago" would else move with each copy."""
    first_told: dict[tuple[int, str, int], Event] = {}
    events = []
    for note in notes:
        told_here: Counter[tuple[int, str]] = Counter()
        new = []
        for found in note.findings("events"):
            evidence = note.evidence(found)
            kind = evidence.wording, found["type"]
            told_here[kind] += 1
            if (earlier := first_told.get(key := (*kind, told_here[kind]))) and not _is_news(earlier, note):
                earlier.retold.append(evidence)
            else:
                first_told[key] = _event(note, found)
                new.append(first_told[key])
        _estimate_days(new, note)
        events += new
    return events


def _is_news(earlier: Event, note: ChartNote) -> bool:
    """Each scan that says "No metastatic disease" is a new finding, though its words are the same."""
    return earlier.is_reported and note.record.get("note_kind") == earlier.note.record.get("note_kind")


def _event(note: ChartNote, found: Record) -> Event:
    meanings, mentions = Meanings.of_record(note.record), note.record["mentions"]
    evidence = note.evidence(found)
    mention = None if found["mention"] is None else mentions[found["mention"]]
    event = Event(
        found["type"],
        found["modality"],
        evidence,
        Order(0, note.number, found["begin"]),
        1.0 if found["confidence"] is None else found["confidence"],
        frozenset(found.get("qualifiers", ())),
        name_of(mention or found) if found["type"] in TREATMENTS else "",
        days_after=found["days_after"],
    )
    if mention:
        event.meaning, event.is_asserted = meanings.of_mention(mention), is_asserted(mention)
    for element in found["elements"]:
        event.roles.setdefault(element["role"], note.evidence(element))
        if element["mention"] is not None and (site := meanings.of_mention(mentions[element["mention"]]).site):
            event.sites.append((site, note.evidence(element)))
    if event.meaning.site and event.meaning.category == "metastasis" and not event.sites:
        event.sites.append((event.meaning.site, evidence))
    if event.type == "surgery":
        event.side = _side(note, event.roles.get("SITE", evidence))
    if found["date"] and "other_date" not in event.qualifiers:
        event.start = _stated(found["date"], event.roles.get("DATE", evidence))
    if event.modality == FACT and event.type in TREATMENTS and found["date"] and not event.start:
        event.modality = UNREAL
    if found["end_date"]:
        event.end = _stated(found["end_date"], event.roles.get("END") or event.roles.get("DATE", evidence))
    return event


def is_asserted(mention: Record) -> bool:
    is_unreal = mention["negated"] or mention["uncertain"] or mention["conditional"]
    return mention["subject"] == "patient" and not is_unreal


def _side(note: ChartNote, words: Evidence) -> str | None:
    """The side that stands in the words, or right before them."""
    sides = (value for value in note.record["values"] if value["kind"] == "laterality")
    return next((each["value"] for each in sides if words.begin - 2 <= each["end"] <= words.end), None)


def _stated(iso: str | None, evidence: Evidence) -> When | None:
    """A date after that of its note is a plan or a slip."""
    date, written = PartialDate.parse(iso), evidence.note.date
    return When(date, evidence) if date and not (written and written.is_before(date)) else None


def _estimate_days(events: list[Event], note: ChartNote) -> None:
    """An undated event follows the latest dated one before it, or is of the note's day if no dated one comes after it.

    A story without dates thus keeps its order, and a history keeps its place before the day of the visit.
    """
    written = note.date.middle.toordinal() if note.date else None
    days = list(map(_own_day, events))
    has_history = bool(written) and any(days)
    by_section = groupby(zip(events, days, strict=True), lambda each: has_history and each[0].evidence.section)
    for _, group in by_section:
        section = list(group)
        dated_to_come = sum(bool(day) for _, day in section)
        earliest = min((day for _, day in section if day), default=0)
        latest, dated = 0, None
        for event, own_day in section:
            if own_day:
                latest, dated, dated_to_come = max(latest, own_day), event, dated_to_come - 1
            if own_day or (dated and not written and event.shares_sentence(dated)):
                day = own_day or (dated.order.day if dated else 0)
            elif written and dated_to_come and not latest and ("recalled" in event.qualifiers or "STOP" in event.roles):
                day = earliest
            else:
                day = written if written and not (latest and dated_to_come) else latest
            event.order = Order(day, note.number, event.evidence.begin)


def _own_day(event: Event) -> int:
    stated = event.start or event.end
    if not stated or event.modality not in (FACT, SUSPECTED):
        return 0
    written = event.note.date
    return min(stated.date.middle, written.middle if written else stated.date.middle).toordinal()


def assign_tumours(events: list[Event], tumours: list[Tumour]) -> None:
    """An event is of the tumour that its sentence names, or else its note names most, or else was last written of."""
    if len(tumours) < 2:
        for event in events:
            event.tumour = tumours[0] if tumours else None
        return
    named: defaultdict[int, list[tuple[int, Tumour]]] = defaultdict(list)
    for tumour in tumours:
        for diagnosis in tumour.diagnoses:
            named[diagnosis.evidence.note.number].append((diagnosis.evidence.begin, tumour))
    topics = {number: Counter(map(itemgetter(1), own)).most_common(1)[0][0] for number, own in named.items()}
    numbers = sorted(topics)
    for event in events:
        earlier = bisect_right(numbers, event.note.number)
        topic = topics[numbers[earlier - 1]] if earlier else None
        candidates = [*_named_beside(event, named[event.note.number]), topic, *tumours]
        possible = [tumour for tumour in candidates if tumour and not predates(event, tumour)]
        event.tumour = next((tumour for tumour in possible if _removes(event, tumour)), (possible or tumours)[0])


def _named_beside(event: Event, named: list[tuple[int, Tumour]]) -> Iterator[Tumour]:
    """The tumours that its sentence names, the nearest first."""
    first, last = event.evidence.sentence_span
    near = sorted((each for each in named if first <= each[0] < last), key=lambda e: abs(e[0] - event.evidence.begin))
    return map(itemgetter(1), near)


def predates(event: Event, tumour: Tumour | None) -> bool:
    """Whether it surely happened before the tumour was diagnosed."""
    if tumour is None:
        return False
    first, when = tumour.value("first_date"), event.when
    if not (when and isinstance(first, PartialDate)) or tumour.value("first_date_basis") == "no later than":
        return False
    return when.date.gap_until(first) > _WORK_UP_DAYS


def _removes(event: Event, tumour: Tumour) -> bool:
    return event.type == "surgery" and bool(event.meaning.site and event.meaning.site.organ == tumour.organ)
