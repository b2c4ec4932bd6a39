"""A course of drugs while it is being put together from events."""

from dataclasses import dataclass, field

from ocpipe.patients.course.dating import agreed_date, earliest
from ocpipe.patients.course.events import Event, Order
from ocpipe.patients.model import Tumour, When
from ocpipe.typesystem.frame_kinds import FACT

_CYCLES_DAYS = 200


@dataclass(eq=False)
class Course:
    """`events` are those of its drugs in order of time, and `others` those that call it "chemotherapy" or the like."""

    drugs: tuple[str, ...]
    events: list[Event]
    others: list[Event] = field(default_factory=list)

    @property
    def told(self) -> list[Event]:
        """The events that say that it was given, or else those that plan it."""
        return [event for event in self.events if event.modality == FACT] or self.events

    @property
    def first(self) -> Event:
        return next((event for event in self.events if event.modality == FACT), self.events[0])

    @property
    def order(self) -> Order:
        return self.first.order

    @property
    def tumour(self) -> Tumour | None:
        return self.first.tumour

    @property
    def start(self) -> When | None:
        """A date on which a note says that it started wins over one on which it was merely given."""
        given = [event for event in self.events + self.others if event.modality == FACT]
        dated = [event for event in given if event.start and not only_stops(event)]
        if not dated:
            bounds = [event.when._replace(is_bound=True) for event in given if event.when]
            return earliest(bounds) if bounds else None
        first = earliest([event.start for event in dated if event.start])
        starts = [e.start for e in dated if e.start and "START" in e.roles and "resumed" not in e.qualifiers]
        near = [when for when in starts if first.date.days_until(when.date) < _CYCLES_DAYS]
        return agreed_date(near)[0] if near else first

    @property
    def end(self) -> When | None:
        """The last date that is stated. Failing that, it ended by the note that stops it."""
        ends = [event.end or event.start for event in self.events + self.others if event.end or only_stops(event)]
        stated = max(filter(None, ends), key=lambda when: when.date.first, default=None)
        return stated or (stop.when if (stop := self.final_stop) else None)

    @property
    def final_stop(self) -> Event | None:
        """The first word that it was stopped, since it was last said to go on."""
        stop = None
        for event in self.told:
            if "STOP" in event.roles and "paused" not in event.qualifiers:
                stop = stop or event
            elif not event.qualifiers.isdisjoint(("ongoing", "resumed")):
                stop = None
        return stop


def drugs_of(event: Event) -> tuple[str, ...]:
    """Generic names. A drug that the lexicon lacks keeps the name that the note gives it."""
    if event.meaning.category or "drug_name" not in event.qualifiers:
        return event.meaning.anticancer_drugs
    return (event.name.lower(),)


def only_stops(event: Event) -> bool:
    return "STOP" in event.roles and "START" not in event.roles and not event.end
