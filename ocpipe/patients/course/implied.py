"""Events that no word tells of, but that a stage or a specimen shows: M1, or a known cancer found in the liver."""

from collections.abc import Iterator

from ocpipe.patients.chart import ChartNote, Evidence, name_of
from ocpipe.patients.course.events import Event, Order, is_asserted
from ocpipe.patients.course.metastasis import is_distant_site, is_of_the_blood
from ocpipe.patients.model import Tumour, When
from ocpipe.patients.reading import Diagnosis, Rank
from ocpipe.pipeline.lexicon import organs
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.typesystem.frame_kinds import FACT

# A second operation within this time is still part of the first treatment.
_FIRST_TREATMENT_DAYS = 300
_DATE_REACH = 15  # characters from a transplant to its date


def implied_events(told: list[Event], tumours: list[Tumour], notes: list[ChartNote]) -> Iterator[Event]:
    for tumour in tumours:
        own = [event for event in told if event.tumour is tumour and event.modality == FACT]
        yield from _from_stage(tumour, own)
        yield from _from_specimens(tumour, own)
    if any(map(is_of_the_blood, told)):
        yield from (event for note in notes for event in _transplants(note, told))


def _implied(event_type: str, evidence: Evidence, told: list[Event], *qualifiers: str) -> Event:
    """It takes its place in time from the event that is told before it in a note without a date."""
    note = evidence.note
    earlier = (e.order.day for e in reversed(told) if e.note is note and e.evidence.begin <= evidence.begin)
    day = note.date.middle.toordinal() if note.date else next(earlier, 0)
    return Event(event_type, FACT, evidence, Order(day, note.number, evidence.begin), qualifiers=frozenset(qualifiers))


def _from_stage(tumour: Tumour, own: list[Event]) -> Iterator[Event]:
    organ = tumour.organ
    staged = {}
    for reading in reversed(tumour.readings):
        if reading.kind == "tnm_m" and "M1" in str(reading.value):
            staged["m1"] = reading.evidence
        elif reading.kind == "stage" and str(reading.value).startswith("IV") and organ and organ.stage_iv_is_distant:
            staged["stage_iv"] = reading.evidence
    for qualifier, evidence in staged.items():
        event = _implied("metastasis", evidence, own, qualifier)
        event.tumour = tumour
        yield event


def _from_specimens(tumour: Tumour, own: list[Event]) -> Iterator[Event]:
    """A pathologist's finding in a distant organ is a metastasis, and one long after the operation a recurrence."""
    operations = [event.when.date for event in own if event.type == "surgery" and event.when]
    for diagnosis in (each for each in tumour.diagnoses if each.rank >= Rank.FINAL):
        organ, collected = organs().get(diagnosis.organ or ""), diagnosis.evidence.note.date
        if organ and is_distant_site(organ.site, tumour):
            event = _implied("metastasis", diagnosis.evidence, own, "specimen", "proven")
        elif operations and collected and min(operations).gap_until(collected) > _FIRST_TREATMENT_DAYS:
            if _follows_spread(diagnosis, own):
                continue
            event = _implied("recurrence", diagnosis.evidence, own, "specimen", "proven")
        else:
            continue
        event.tumour, event.sites = tumour, [(organ.site, diagnosis.evidence)] if organ else []
        yield event


def _follows_spread(diagnosis: Diagnosis, own: list[Event]) -> bool:
    return any(e.type == "metastasis" and e.note.number <= diagnosis.evidence.note.number for e in own)


def _transplants(note: ChartNote, told: list[Event]) -> Iterator[Event]:
    """A stem cell transplant is a treatment, though neither an operation nor a drug."""
    for mention in note.findings("mentions"):
        code = mention["code"] or ""
        if code.startswith("therapy:") and code.endswith("-transplant") and is_asserted(mention):
            event = _implied("transplant", note.evidence(mention), told)
            event.name = name_of(mention)
            for value in note.findings("values"):
                if value["kind"] == "date" and 0 <= value["begin"] - mention["end"] <= _DATE_REACH:
                    date = PartialDate.parse(value["value"])
                    event.start = date and When(date, note.evidence(value))
            yield event
