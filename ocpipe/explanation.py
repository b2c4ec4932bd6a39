"""Says for a note what each annotator found, and the cue, term or confidence that decided it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.pages import descriptions, wording
from ocpipe.pipeline.formats.pages.descriptions import Description
from ocpipe.pipeline.formats.tables.context import Context
from ocpipe.pipeline.pipeline import Pipeline
from ocpipe.pipeline.record import Record, to_record
from ocpipe.pipeline.spans import Span
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.frame_kinds import FACT

INPUT = "(input)"  # stands for the annotator of what the note came with

_SITE_BASES = {
    own.NAMED: "the site is named as the cancer's own",
    own.FOUND: "the site is where it was found",
    own.INFERRED: "the site is inferred from the rest of the note",
}


class Reading(NamedTuple):
    """One thing that an annotator found, and why. What holds for the whole note has no `span`."""

    annotator: str
    span: Span | None
    found: str
    reason: str = ""


class Explanation(NamedTuple):
    """`readings` are in the order of the annotators. `idle` names those that could add something, and did not."""

    record: Record
    readings: list[Reading]
    idle: list[str]

    def by_passage(self) -> list[tuple[str, list[Reading]]]:
        """Returns each sentence with its readings, and each heading or other line that has any."""
        context, text = Context(self.record), self.record["text"]
        passages: dict[Span, list[Reading]] = {(each["begin"], each["end"]): [] for each in self.record["sentences"]}
        for reading in self.readings:
            if reading.span:
                begin = reading.span[0]
                passages.setdefault(context.sentence_span({"begin": begin, "end": begin}), []).append(reading)
        # A heading's line may go on with a sentence, which is a passage of its own.
        spans = pairwise([*sorted(passages), (len(text), len(text))])
        return [(text[begin : min(end, following)], passages[begin, end]) for (begin, end), (following, _) in spans]


def explain(pipeline: Pipeline, document: Document) -> Explanation:
    """Runs the pipeline on the document, and returns all that the document then holds."""
    authors = _Authors(document)
    pipeline.annotate([document], authors.begin)
    authors.begin(INPUT)
    record = to_record(document)
    names = [INPUT, *(annotator.name for annotator in pipeline.annotators)]
    readings = sorted(_Readings(document, record, authors.of), key=lambda reading: names.index(reading.annotator))
    idle = [each.name for each in pipeline.annotators if each.adds and each.name not in authors.names]
    return Explanation(record, readings, idle)


class _Authors:
    """Notes which annotator added each structure, by looking at the document's indexes between annotators."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._running = INPUT
        # The structure is kept, so that a later one cannot have its id.
        self._by_id: dict[int, tuple[Annotation, str]] = {}

    def begin(self, annotator: str) -> None:
        for structure in self._document.cas.select_all_fs():
            self._by_id.setdefault(id(structure), (structure, self._running))
        self._running = annotator

    def of(self, structure: Annotation) -> str:
        return self._by_id.get(id(structure), (None, INPUT))[1]

    @property
    def names(self) -> set[str]:
        return {name for _, name in self._by_id.values()}


class _Readings:
    """A record lists each kind of finding in the document's order, so the two are walked side by side."""

    def __init__(self, document: Document, record: Record, author_of: Callable[[Annotation], str]) -> None:
        self._document, self._record, self._author_of = document, record, author_of

    def __iter__(self) -> Iterator[Reading]:
        yield from self._structure()
        yield from self._mentions()
        yield from self._frames()
        yield from self._values()
        yield from self._cues()
        yield from self._course()
        yield from self._others()

    def _both(self, type_name: str, key: str) -> Iterator[tuple[Annotation, Record]]:
        return zip(self._document.select(type_name), self._record.get(key, ()), strict=False)

    def _reading(self, annotation: Annotation, found: str, reason: str = "") -> Reading:
        if getattr(annotation, "discoveryTechnique", None) == ctakes.BY_REVIEWER:
            reason = "a reviewer"
        span = (annotation.begin, annotation.end) if hasattr(annotation, "begin") else None
        return Reading(self._author_of(annotation), span, found, reason)

    def _quoted(self, annotation: Annotation) -> str:
        return f'"{wording.one_line(self._document.text[annotation.begin : annotation.end])}"'

    def _structure(self) -> Iterator[Reading]:
        for heading in self._document.select(own.HEADING):
            yield self._reading(heading, f"section {heading.segment.id}", f"heading {self._quoted(heading)}")
        for reviewed, entry in self._both(own.REVIEWED, "reviewed"):
            kinds = " or ".join(entry["kinds"]) or "findings"
            yield self._reading(reviewed, f"reviewed text, where no {kinds} are added", entry["basis"])
        for kind in self._document.select(own.NOTE_KIND):
            yield self._reading(kind, f"a {kind.kind} note")
        for part, entry in self._both(own.SPECIMEN_PART, "parts"):
            reason = f'heading "{wording.one_line(entry["heading"])}"'
            yield self._reading(part, _line(descriptions.of_part(entry, self._record), quoted=False), reason)

    def _mentions(self) -> Iterator[Reading]:
        for mention, entry in zip(self._document.mentions(), self._record["mentions"], strict=True):
            found = _with_tags(f"{self._quoted(mention)} is {entry['name'] or entry['type']}", entry)
            source = "lexicon term" if mention.discoveryTechnique == ctakes.BY_DICTIONARY else "concept"
            codes = ", ".join(filter(None, (entry["code"], entry["cui"])))
            yield self._reading(mention, found, f"{source} {codes}" if codes else "")
        for ignored in self._document.select(own.IGNORED):
            yield self._reading(ignored, f"{self._quoted(ignored)} is ignored", "an ignore term of the lexicon")

    def _frames(self) -> Iterator[Reading]:
        for frame, entry in self._both(own.FRAME, "frames"):
            described = descriptions.of_frame(entry)
            yield self._reading(frame, _line(described._replace(facts=[])), _confidence(entry))
            if elements := members(frame.frameElements):
                reading = self._reading(frame, f'of "{described.words}": {_facts(described)}')
                yield reading._replace(annotator=self._author_of(elements[0]))

    def _values(self) -> Iterator[Reading]:
        for value, entry in self._both(own.VALUE, "values"):
            facts = [(name, entry[name]) for name in ("part", "side", "about") if entry[name]]
            described = descriptions.of_value(entry)._replace(facts=facts)
            detail = entry.get("detail")
            reason = f"rule {entry['kind']} on {self._quoted(value)}"
            reason += f", {detail}" if detail and str(detail) not in described.words else ""
            yield self._reading(value, _line(described, quoted=False), reason)

    def _cues(self) -> Iterator[Reading]:
        context = Context(self._record)
        alike: defaultdict[tuple[int, int, str], list[Annotation]] = defaultdict(list)
        for cue in self._document.select(own.CUE):
            if cue.target is not None:
                verdict = wording.plain_name(cue.target.subject) if cue.attribute == "subject" else cue.attribute
                # A heading governs many sentences, and each shows its own findings.
                sentence, _ = context.sentence_span({"begin": cue.target.begin, "end": cue.target.end})
                alike[cue.begin, sentence, verdict].append(cue)
        for (_, _, verdict), cues in alike.items():
            targets = ", ".join(dict.fromkeys(self._quoted(cue.target) for cue in cues))
            span = cues[0].target.begin, cues[0].target.end
            yield Reading(self._author_of(cues[0]), span, f"{verdict}: {targets}", f"cue {self._quoted(cues[0])}")

    def _course(self) -> Iterator[Reading]:
        for event, entry in self._both(own.EVENT, "events"):
            described = descriptions.of_event(entry, self._record)
            described.facts.extend(("qualifier", qualifier) for qualifier in entry["qualifiers"])
            yield self._reading(event, _line(described._replace(tags=described.tags or (FACT,))), _confidence(entry))
        for diagnosis, entry in self._both(own.DIAGNOSIS, "diagnoses"):
            reason = ", ".join(filter(None, (_SITE_BASES.get(entry["site_basis"]), _confidence(entry))))
            yield self._reading(diagnosis, _line(descriptions.of_diagnosis(entry, self._record)), reason)
        for amendment, entry in self._both(own.AMENDMENT, "amendments"):
            found = _line(descriptions.of_amendment(entry, self._record), quoted=False)
            yield self._reading(amendment, found, f"the words {self._quoted(amendment)}")

    def _others(self) -> Iterator[Reading]:
        for window in self._document.select(own.KEYWORD_WINDOW):
            yield self._reading(window, f"window {self._quoted(window)}", f'keyword "{window.keyword}"')
        for label in self._document.select(own.LABEL):
            score = "" if label.score is None else f"score {label.score:.2f}"
            yield self._reading(label, f"label {label.name}: {label.value}", score)
        plug_ins = self._record.get("annotations", ())
        for name in dict.fromkeys(entry["type"] for entry in plug_ins):
            annotations = (each for each in self._document.select(name) if each.type.name == name)
            for annotation, entry in zip(annotations, (e for e in plug_ins if e["type"] == name), strict=True):
                features = (f"{feature} {value}" for feature, value in entry["features"].items() if value is not None)
                found = f"{annotation.type.short_name} {self._quoted(annotation)}"
                yield self._reading(annotation, "; ".join([found, *features]))


def _line(described: Description, quoted: bool = True) -> str:
    words = f'"{described.words}"' if quoted else described.words
    head = ", ".join([f"{described.title} {words}".strip(), *described.tags])
    return f"{head}; {_facts(described)}" if described.facts else head


def _facts(described: Description) -> str:
    return "; ".join(f"{name} {value}" for name, value in described.facts)


def _with_tags(found: str, finding: Record) -> str:
    return ", ".join([found, *wording.assertion_tags(finding)])


def _confidence(finding: Record) -> str:
    return "" if finding["confidence"] is None else f"confidence {finding['confidence']:.2f}"
