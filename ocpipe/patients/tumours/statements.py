"""The diagnoses of a patient's notes as typed data, each with the reason why it does not count, if it does not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ocpipe.patients.chart import Evidence
from ocpipe.patients.model import When
from ocpipe.patients.reading import Rank
from ocpipe.patients.tumours.sources import Source
from ocpipe.pipeline.lexicon import Histology, Organ, Site
from ocpipe.pipeline.partial_date import PartialDate
from ocpipe.pipeline.record import Record
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import DENIED, FACT, OTHER_PERSON, SUSPECTED, UNREAL

TREATMENTS = ("drug", "surgery", "radiation")

REASONS = {
    DENIED: "denied",
    SUSPECTED: "only suspected",
    UNREAL: "said in general, or only feared or looked for",
    OTHER_PERSON: "another person's",
}
_WEIGHTS = {Rank.CLINIC: 2.0, Rank.PATHOLOGY: 3.0, Rank.FINAL: 8.0, Rank.ADDENDUM: 3.0}
_OF_BASIS = {own.NAMED: 1.0, own.FOUND: 0.8, own.INFERRED: 0.4, None: 0.1}
_IN_PASSING = 0.3


@dataclass(eq=False, slots=True)
class Statement:
    """One cancer that a note names. `finding` is its item in the record's diagnoses, and `event` that of its event.

    `site` and `side` are as amendments leave them. `when` is the date that its sentence gives it, and `excluded`
    says why it belongs to no tumour.
    """

    source: Source
    finding: Record
    event: Record | None
    evidence: Evidence
    rank: Rank
    histology: Histology | None
    site: Site | None
    side: str | None
    basis: str | None
    status: str | None
    when: When | None
    excluded: str | None

    @property
    def organ(self) -> Organ | None:
        return self.site.organ if self.site else None

    @property
    def lineage(self) -> str | None:
        return self.histology.lineage if self.histology else None

    @property
    def written(self) -> PartialDate | None:
        return self.source.note.date

    @property
    def date(self) -> PartialDate | None:
        return self.when.date if self.when else None

    @property
    def is_suspected(self) -> bool:
        return bool(self.finding["modality"] == SUSPECTED)

    @property
    def is_secondary(self) -> bool:
        return self.status in (own.METASTATIC, own.RECURRENT)

    @property
    def is_final(self) -> bool:
        """Whether it is a pathologist's diagnosis of a cancer at its primary site."""
        return self.rank == Rank.FINAL and self.status != own.METASTATIC and not self.is_suspected

    @property
    def is_staged(self) -> bool:
        values = self.source.note.record["values"]
        return any(values[number]["kind"] in ("tnm_t", "stage") for number in self.finding["values"])

    @property
    def has_own_side(self) -> bool:
        """Whether its side is said of it or of its specimen, and not only of its organ elsewhere in the note."""
        is_specimen = self.rank >= Rank.GROSS and not (self.is_secondary or self.finding["historical"])
        if is_specimen or not self.side:
            return bool(self.side)
        begin, end = self.evidence.sentence_span
        return begin <= self.words(own.SIDE).begin < end

    @property
    def weight(self) -> float:
        """How much it adds to the support of a tumour at its site."""
        is_elsewhere = self.status == own.METASTATIC and self.basis != own.NAMED
        is_weak = self.event is None or self.is_suspected or is_elsewhere or (self.histology and self.histology.in_situ)
        in_passing = _IN_PASSING if is_weak else 1.0
        return _WEIGHTS.get(self.rank, 1.0) * _OF_BASIS[self.basis] * in_passing * float(self.finding["confidence"])

    def words(self, kind: str) -> Evidence:
        """The words for its site or its side, or else its own."""
        elements = (element for element in self.finding["elements"] if element["role"] == kind.upper())
        return self.source.note.evidence(next(elements, self.finding))


def read_statements(sources: Sequence[Source]) -> list[Statement]:
    """Every cancer that the notes name, in the order of the chart."""
    statements = [_statement(source, finding) for source in sources for finding in source.diagnoses]
    suspicions = _treated_suspicions(statements, sources)
    guesses = [statement for statement in statements if _is_guess(statement)] + suspicions
    reports = benign_reports(sources, statements) if guesses else {}
    for statement in suspicions:
        statement.excluded = None
    _exclude_refuted(guesses, reports)
    return statements


def benign_reports(sources: Sequence[Source], statements: Sequence[Statement]) -> dict[Source, set[str]]:
    """The pathology reports that find no cancer, nor look for what is left of one, each with its regions."""
    malignant = {
        each.source
        for each in statements
        if each.rank >= Rank.GROSS and (not each.excluded or each.status == own.RESIDUAL)
    }
    return {source: source.regions() for source in sources if source not in malignant and _has_conclusion(source)}


def distinct(statements: Iterable[Statement]) -> list[Statement]:
    """Leaves out text that was copied forward."""
    first: dict[tuple[object, ...], Statement] = {}
    for each in statements:
        first.setdefault((each.evidence.wording, each.rank, each.histology, each.side), each)
    return list(first.values())


def support(statements: Iterable[Statement]) -> float:
    return sum(statement.weight for statement in distinct(statements))


def _statement(source: Source, finding: Record) -> Statement:
    histology, site = source.meanings.of_code(finding["histology"]).histology, source.site(finding)
    event = None if finding["event"] is None else source.note.record["events"][finding["event"]]
    return Statement(
        source,
        finding,
        event,
        source.note.evidence(finding),
        source.diagnosis_rank(finding["begin"]),
        histology.in_organ(site.organ) if histology and site else histology,
        site,
        source.side(finding),
        finding["site_basis"],
        finding["status"],
        _when(source, finding, event),
        None if finding["modality"] == FACT else REASONS[finding["modality"]],
    )


def _when(source: Source, finding: Record, event: Record | None) -> When | None:
    """The date of its event, or else one that closely follows it. A date that lies after the note is none."""
    note = source.note
    if event and event["date"]:
        words = next((each for each in event["elements"] if each["role"] == "DATE"), finding)
        # In "prostate cancer, diagnosed in 2015, and a history of melanoma", the year is the first cancer's.
        begin = note.sentence_span(finding["begin"], finding["end"])[0]
        follows_another = any(each["type"] == "cancer" for each in source.events_in(begin, words["begin"]))
        is_anothers = finding["historical"] and words["end"] <= finding["begin"] and follows_another
        date = None if is_anothers else PartialDate.parse(event["date"])
    elif following := source.date_after(finding):
        words, date = following, PartialDate.parse(following["value"])
    else:
        return None
    return When(date, note.evidence(words)) if date and not (note.date and note.date.is_before(date)) else None


def _treated_suspicions(statements: list[Statement], sources: Sequence[Source]) -> list[Statement]:
    """The cancers that are never more than suspected, and are then treated. Registries count those."""
    affirmed = [each for each in statements if not each.excluded and each.event]
    lineages, regions = {each.lineage for each in affirmed}, {each.organ.region for each in affirmed if each.organ}
    suspicions = [each for each in statements if each.is_suspected and each.event and each.lineage not in lineages]
    suspicions = [each for each in suspicions if each.organ and each.organ.region not in regions]
    treatments = (
        (source.note.number, event["begin"])
        for source in (sources if suspicions else ())
        for event in source.note.findings("events")
        if event["type"] in TREATMENTS and event["modality"] == FACT
    )
    last = max(treatments, default=(0, 0))
    return [statement for statement in suspicions if statement.evidence.position < last]


def _is_guess(statement: Statement) -> bool:
    """True for a provisional diagnosis, and for a requisition's that names no cancer of an organ."""
    if statement.excluded or statement.finding["historical"]:
        return False
    is_requested = statement.source.is_pathology and statement.rank == Rank.HISTORY and statement.basis != own.NAMED
    return statement.rank == Rank.PROVISIONAL or is_requested


def _has_conclusion(source: Source) -> bool:
    spans = [*source.conclusions, *source.new_diagnoses, *((part["begin"], part["end"]) for part in source.parts)]
    return any(source.diagnosis_rank(begin) >= Rank.FINAL for begin, _ in spans)


def _exclude_refuted(guesses: list[Statement], reports: dict[Source, set[str]]) -> None:
    """A suspicion, a surgeon's guess or a withdrawn diagnosis falls where that or a later report finds no cancer.

    A report that names no organ, as an addendum may not, refutes a guess at any.
    """
    for guess in guesses:
        region = guess.organ.region if guess.organ else None
        later = (regions for report, regions in reports.items() if report.note.number > guess.source.note.number)
        if guess.source in reports or any(not regions or region in regions for regions in later):
            guess.excluded = "refuted by pathology"
