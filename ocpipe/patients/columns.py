"""Fills a tumour's row: for each column the best-supported value, its evidence, and what disagrees with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from ocpipe.patients.dating import When, diagnosed, earliest
from ocpipe.patients.histology import UNINFORMATIVE, agree, is_in_situ
from ocpipe.patients.nodes.across_notes import count_nodes
from ocpipe.patients.note import Cell, Evidence, Rank
from ocpipe.patients.ownership import Reading
from ocpipe.patients.tumours import Tumour

COLUMNS = (
    *(
        "site",
        "laterality",
        "histology",
        "grade",
        "size_mm",
        "pT",
        "pN",
        "pM",
        "stage",
        "nodes_positive",
        "nodes_examined",
    ),
    *("margins", "er", "pr", "her2", "cT", "cN", "cM", "clinical_stage", "first_date"),
    *("ki67", "pd_l1", "msi", "mmr", "variants"),
)
_GRADE_DETAILS = {None: 2, "differentiation": 1, "nuclear": 0, "in situ": -1}
_MARGIN_ORDER = ("negative", "close", "positive")
_SAME_GRADE = {"low": "12", "intermediate": "2", "high": "34"}


class Conflict(NamedTuple):
    column: str
    other: Cell


@dataclass
class Row:
    cells: dict[str, Cell] = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)
    first: When | None = None

    def choose(
        self,
        column: str,
        readings: list[Reading],
        preference: Callable[[Reading], tuple[object, ...]] = lambda reading: (),
        compatible: Callable[[str, str], bool] = str.__eq__,
        rivals: Callable[[Reading, Reading], bool] = lambda best, other: True,
    ) -> None:
        """The highest rank wins; then `preference`, the value that is said most often, and the later note."""
        if not readings:
            return
        votes = Counter((reading.rank, reading.value) for reading in readings)
        overall = Counter(reading.value for reading in readings)

        def merit(reading: Reading) -> tuple[object, ...]:
            corrected = (
                (reading.evidence.note.date or "", reading.evidence.begin) if reading.rank == Rank.ADDENDUM else ()
            )
            return (
                reading.rank,
                *preference(reading),
                corrected,
                votes[reading.rank, reading.value],
                overall[reading.value],
                reading.evidence.note.date or "",
            )

        ranked = sorted(readings, key=merit, reverse=True)
        best = ranked[0]
        self.cells[column] = Cell(best.value, [reading.evidence for reading in ranked if reading.value == best.value])
        others: defaultdict[str | float, list[Evidence]] = defaultdict(list)
        for reading in ranked:
            if not compatible(str(best.value), str(reading.value)) and rivals(best, reading):
                others[reading.value].append(reading.evidence)
        self.conflicts += [Conflict(column, Cell(value, evidence)) for value, evidence in others.items()]
        if all(reading.guessed for reading in readings if reading.value == best.value):
            self.guessed.append(column)


def fill_row(tumour: Tumour, readings: list[Reading]) -> Row:
    """`readings` are in the order of the notes."""
    row, readings = Row(), _first_said(readings)
    by_kind: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in readings:
        by_kind[reading.kind].append(reading)
    _identity(row, tumour)
    in_situ = is_in_situ(str(row.cells["histology"].value)) if "histology" in row.cells else False
    _extent(row, by_kind, in_situ)
    _staging(row, by_kind)
    _nodes(row, [reading for reading in readings if reading.kind.startswith("nodes")])
    _markers(row, by_kind)
    return row


def _first_said(readings: list[Reading]) -> list[Reading]:
    """Leaves out what later clinic notes copied forward."""
    first: dict[tuple[object, ...], Reading] = {}
    for reading in readings:
        place = reading.evidence if reading.rank >= Rank.GROSS else reading.evidence.wording
        first.setdefault((reading.kind, reading.value, place), reading)
    return list(first.values())


def _as_reading(value: str, evidence: Evidence, rank: Rank) -> Reading:
    return Reading("", value, None, evidence, rank, False)


def _identity(row: Row, tumour: Tumour) -> None:
    statements = sorted(tumour.statements, key=lambda statement: -statement.evidence.rank)
    if tumour.site:
        evidence = [s.site_evidence for s in statements if s.site is tumour.site and s.site_evidence]
        row.cells["site"] = Cell(tumour.site.name, _distinct(evidence) or [statements[0].evidence])
    own = [s for s in statements if s.site is None or (tumour.site and s.site.region == tumour.site.region)]
    sides = [
        _as_reading(s.side, s.side_evidence, s.evidence.rank) for s in own if s.side and s.side_evidence and s.site
    ]
    if tumour.site and tumour.site.sides == "joint":
        final = {reading.value for reading in sides if reading.rank == Rank.FINAL}
        sides = [r._replace(value="bilateral") for r in sides] if final >= {"left", "right"} else sides
    if tumour.site and tumour.site.sides:
        sides = [
            r._replace(value=tumour.side) if tumour.side and r.value == "bilateral" else r for r in _first_said(sides)
        ]
        row.choose(
            "laterality",
            [r._replace(rank=Rank.PROVISIONAL) if tumour.side not in (None, r.value) else r for r in sides],
            lambda r: (r.value == tumour.side,),
        )
    named = [
        _as_reading(
            s.histology,
            s.evidence,
            min(s.evidence.rank, Rank.HISTORY) if s.metastatic or s not in own else min(s.evidence.rank, Rank.FINAL),
        )
        for s in statements
        if s.histology
    ]
    invasive = [reading for reading in named if not is_in_situ(str(reading.value))]
    specific = any(
        reading.value != "carcinoma" and reading.rank >= min(Rank.CLINIC, named[0].rank) for reading in invasive
    )
    named = invasive if specific or len(invasive) == len(named) else [r for r in named if r not in invasive]
    informative = [reading for reading in named if reading.value not in UNINFORMATIVE]
    row.choose(
        "histology",
        _first_said(informative or named),
        lambda reading: (min(3, len(str(reading.value).split())),),
        agree,
    )
    if first := earliest([diagnosed(statement.evidence) for statement in tumour.statements]):
        row.first = first
        row.cells["first_date"] = Cell(first.date, [first.evidence])


def _distinct(evidence: list[Evidence]) -> list[Evidence]:
    return list({each.wording: each for each in reversed(evidence)}.values())[::-1]


def _resected(reading: Reading) -> bool:
    return reading.evidence.note.was_resected(reading.evidence.begin)


def _extent(row: Row, by_kind: dict[str, list[Reading]], in_situ: bool) -> None:
    def own(kind: str) -> list[Reading]:
        return [reading for reading in by_kind[kind] if in_situ or reading.detail != "in situ"]

    def elsewhere(best: Reading, other: Reading) -> bool:
        return other.evidence.note is not best.evidence.note or other.rank != best.rank

    # The smaller foci and the other margins of one specimen are no conflict.
    sizes = _one_per_passage(own("size_mm"), lambda reading: (reading.detail == "stated", reading.value))
    sizes = [
        reading._replace(rank=Rank.CLINIC)
        if reading.rank > Rank.GROSS and not _resected(reading) and any(map(_resected, sizes))
        else reading
        for reading in sizes
    ]
    row.choose(
        "size_mm",
        sizes,
        lambda reading: (
            _resected(reading),
            "patholog" in reading.evidence.wording,
            reading.value if reading.rank != Rank.ADDENDUM else 0,
        ),
        rivals=lambda best, other: other.rank >= min(best.rank, Rank.GROSS),
    )
    margins = _one_per_passage(own("margins"), lambda reading: (_MARGIN_ORDER.index(str(reading.value)),))
    row.choose("margins", margins, lambda reading: (reading.evidence.note.date or "",), rivals=elsewhere)
    if by_kind["gleason"]:
        scores = [reading._replace(value=f"Gleason {reading.value}") for reading in by_kind["gleason"]]
        row.choose(
            "grade",
            scores,
            lambda r: (_resected(r), int(re.split("[ =]", str(r.value))[-1]), "+" in str(r.value)),
            _same_gleason,
        )
    else:
        grades = own("grade")
        overall = [reading for reading in grades if reading.detail != "nuclear"]
        row.choose(
            "grade",
            overall or grades,
            lambda r: (_resected(r), _GRADE_DETAILS[r.detail], str(r.value).isdigit()),
            _same_grade,
        )


def _one_per_passage(readings: list[Reading], merit: Callable[[Reading], tuple[object, ...]]) -> list[Reading]:
    passages: defaultdict[tuple[object, ...], list[Reading]] = defaultdict(list)
    for reading in readings:
        passages[reading.evidence.note, reading.rank].append(reading)
    return [max(passage, key=merit) for passage in passages.values()]


def _same_gleason(one: str, other: str) -> bool:
    return one == other or (("+" not in one or "+" not in other) and one[-1] == other[-1])


def _same_grade(one: str, other: str) -> bool:
    return bool(set(_SAME_GRADE.get(one, one)) & set(_SAME_GRADE.get(other, other)) - {"-"})


def _level(category: str) -> str:
    """ "ypT1c(m)" is "T1c"."""
    return category.lstrip("ycprau").partition("(")[0]


def _same_category(one: str, other: str) -> bool:
    return _level(one).startswith(_level(other)) or _level(other).startswith(_level(one))


def _same_stage(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return longer.startswith(shorter) and not longer[len(shorter) :].startswith(("I", "V"))


def _staging(row: Row, by_kind: dict[str, list[Reading]]) -> None:
    """A category without a prefix is pathological in a pathologist's own words, and else clinical, as UICC has it."""

    def specific(reading: Reading) -> tuple[object, ...]:
        return (
            not str(reading.value).startswith("r"),
            str(reading.value)[0] in "pyc",
            _level(str(reading.value)).replace("is", "0").replace("Ta", "T0"),
        )

    repeating: set[str] = set()
    for letter in "TNM":
        readings = [reading for reading in by_kind[f"tnm_{letter.lower()}"] if "X" not in str(reading.value)]
        prefixes = [str(reading.value).partition(letter)[0] for reading in readings]
        is_p = [
            "p" in prefix or (not prefix.strip("yr") and r.rank >= Rank.GROSS)
            for prefix, r in zip(prefixes, readings, strict=True)
        ]
        pathological = [
            r if "p" in p else r._replace(value=f"{p}p{str(r.value)[len(p) :]}")
            for r, p, yes in zip(readings, prefixes, is_p, strict=True)
            if yes
        ]
        row.choose(f"p{letter}", pathological, specific, _same_category)
        levels = {_level(str(reading.value)) for reading in pathological}
        # A formula without a prefix that opens with the pathological category only repeats the pathology.
        repeating |= {
            r.evidence.wording for r in readings if any(_same_category(str(r.value), level) for level in levels)
        }
        clinical = [
            reading
            for reading, prefix, yes in zip(readings, prefixes, is_p, strict=True)
            if not yes and (prefix or reading.evidence.wording not in repeating)
        ]
        row.choose(f"c{letter}", clinical, lambda reading: specific(reading)[:2], _same_category)
    clinical = [reading for reading in by_kind["stage"] if reading.detail == "clinical"]
    others = [reading for reading in by_kind["stage"] if reading.detail != "clinical"]
    row.choose("clinical_stage", clinical, compatible=_same_stage)
    first = next(iter(others or clinical), None)

    def at_diagnosis(reading: Reading) -> tuple[object, ...]:
        """A cancer keeps its stage when it spreads later."""
        return (
            reading.detail == "pathological",
            bool(first and (first.value == "IV" or reading.value != "IV")),
            len(str(reading.value).strip("IV")) > 0,
        )

    row.choose("stage", others or clinical, at_diagnosis, _same_stage)


def _nodes(row: Row, readings: list[Reading]) -> None:
    count, others = count_nodes(readings)
    if count is None:
        return
    if count.positive == 0 and "pN" in row.cells and not _level(str(row.cells["pN"].value)).startswith("N0"):
        row.conflicts.append(Conflict("pN", Cell("no positive node counted", count.evidence)))
    for index, column in enumerate(("nodes_positive", "nodes_examined")):
        if (number := count.figures[index]) is not None:
            row.cells[column] = Cell(number, count.evidence)
            differing = {other.figures[index]: other for other in others}
            row.conflicts += [
                Conflict(column, Cell(n, other.evidence))
                for n, other in differing.items()
                if n is not None and n != number
            ]


def _markers(row: Row, by_kind: dict[str, list[Reading]]) -> None:
    for kind in ("er", "pr", "ki67", "pd_l1", "msi", "mmr"):
        row.choose(kind, by_kind[kind])
    # FISH settles an equivocal stain, and so does a later note that says how it came out.
    stains, fish = by_kind["her2"], by_kind["her2_fish"]
    settled = [reading for reading in stains + fish if reading.value != "equivocal"]
    row.choose("her2", settled or stains + fish, lambda reading: (reading.kind == "her2_fish",))
    results: defaultdict[str, list[Reading]] = defaultdict(list)
    for reading in by_kind["variant"]:
        gene, _, result = str(reading.value).partition(" ")
        change = f" {reading.detail}" if reading.detail and any(map(str.isdigit, reading.detail)) else ""
        results[gene + change].append(reading._replace(value=f"{gene}{change} {result}"))
    genes = Row()
    for name, readings in results.items():
        genes.choose(name, readings)
    if genes.cells:
        cells = genes.cells.values()
        row.cells["variants"] = Cell(
            "; ".join(str(cell.value) for cell in cells), [e for cell in cells for e in cell.evidence[:1]]
        )
        row.conflicts += [Conflict("variants", conflict.other) for conflict in genes.conflicts]
