"""Describes a group of diagnoses to the model that weighs whether it is a primary tumour of its own.

The weights are learned by `python -m benchmarks.tumours.train`.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log, log1p

from ocpipe.patients.reading import Rank
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.sources import Source
from ocpipe.patients.tumours.statements import TREATMENTS, Statement, benign_reports, distinct
from ocpipe.pipeline.weights import Features
from ocpipe.typesystem import own
from ocpipe.typesystem.frame_kinds import FACT

_RIVALS = 5
# The training charts have about this many notes, and a longer chart must not weigh more than they could show.
_MOST_COUNTED = 12


class Chart:
    """What a patient's notes say beside the affirmed diagnoses."""

    def __init__(self, statements: Sequence[Statement], sources: Sequence[Source]) -> None:
        # A visit for something else says nothing against a cancer.
        self._on_cancer = [each.note.number for each in sources if each.diagnoses or each.note.record.get("events")]
        self._notes = len(self._on_cancer)
        self._excluded = [statement for statement in statements if statement.excluded]
        self._benign = benign_reports(sources, statements)
        # The events that happened, by type, and by type and region.
        self._events: Counter[str | tuple[str, str]] = Counter()
        for source in sources:
            for event in source.note.findings("events"):
                if event["modality"] == FACT:
                    self._events[event["type"]] += 1
                    self._events.update((event["type"], region) for region in _regions(source, event["elements"]))

    def features(self, groups: Sequence[Primary]) -> Iterator[Features]:
        """The features of each group. The best-supported comes first, and has weights of its own."""
        for number, group in enumerate(groups):
            features = _of_statements(group) | self._of_chart(group)
            if number:
                features |= _against(group, groups[: min(number, _RIVALS)])
            else:
                rival = groups[1].support if len(groups) > 1 else 0.0
                features["share of support"] = group.support / (group.support + rival + 1e-9)
            position = "further" if number else "first"
            yield features | {f"{position}: {name}": value for name, value in features.items()}

    def _of_chart(self, group: Primary) -> Features:
        region = group.organ.region if group.organ else ""
        last = group.basis[-1].evidence.position
        features: Counter[str] = Counter()
        for other in self._excluded:
            if group.lies_in(other.organ) or (other.histology and other.histology in group.histologies):
                features[f"{other.finding['modality']} {'later' if other.evidence.position > last else 'earlier'}"] += 1
        for kind in ("surgery", "metastasis", "recurrence", "radiation"):
            features[f"{kind} there"] = self._events[kind, region]
        features["treatments"] = sum(self._events[kind] for kind in TREATMENTS)
        features["notes with it"] = len({statement.source for statement in group.basis}) - 1
        features["notes without it"] = self._notes - 1 - features["notes with it"]
        features["notes after it"] = self._notes - bisect_right(self._on_cancer, last[0])
        features["chart without treatment"] = 0 if features["treatments"] else self._notes - 1
        features["chart without its report"] = 0 if group.report_dates else self._notes - 1
        if not group.report_dates:
            benign = [report.note.number for report, regions in self._benign.items() if region in regions]
            features["benign report since"] = any(number >= group.first_note for number in benign)
            features["benign report at last"] = any(number >= last[0] for number in benign)
        return {name: log1p(min(count, _MOST_COUNTED)) for name, count in features.items() if count}


def split_features(primary: Primary, first: Primary) -> Features:
    """The features of a further tumour that was told from the first one of its group by its side or its date."""
    return {
        "split": 1.0,
        "split: final": any(statement.is_final for statement in primary.basis),
        "split: share of support": primary.support / (primary.support + first.support + 1e-9),
        "split: other histology": not all(map(first.fits, primary.histologies)),
    }


def _regions(source: Source, elements: list[dict[str, int]]) -> Iterator[str]:
    for element in elements:
        if element["mention"] is not None:
            site = source.meanings.of_mention(source.note.record["mentions"][element["mention"]]).site
            yield from [site.organ.region] if site else ()


def _of_statements(group: Primary) -> Features:
    statements = distinct(group.basis)
    kind = "no organ" if not group.organ else "target" if group.organ.common_metastasis_site else "organ"
    counts: Counter[str] = Counter()
    for each in statements:
        counts.update((each.rank.name, f"{each.basis} {kind}", each.status or "plain", *_traits(each)))
    features = {name: log1p(count) for name, count in counts.items()}
    features |= {f"only {name}": 1.0 for name, count in counts.items() if count == len(statements)}
    features |= {f"any {name}": 1.0 for name in counts}
    return features | {
        "bias": 1.0,
        "support": log(group.support + 0.05),
        "best site": max(each.finding["confidence"] for each in statements),
        "mean site": sum(each.finding["confidence"] for each in statements) / len(statements),
        "best event": max((each.event["confidence"] or 1.0) if each.event else 0.0 for each in statements),
        f"of {group.organ.name if group.organ else 'no organ'}": 1.0,
        f"lineage {group.histologies[0].lineage if group.histologies else None}": 1.0,
    }


def _traits(statement: Statement) -> Iterator[str]:
    traits = {
        "eventless": statement.event is None,
        "suspected": statement.is_suspected,
        "historical": statement.finding["historical"],
        "dated": statement.event and (statement.event["date"] or statement.event["after"] is not None),
        "sided": statement.has_own_side,
        "in situ": statement.histology and statement.histology.in_situ,
        "of uncertain behaviour": statement.histology and not statement.histology.malignant,
        "unknown word": not statement.histology and statement.basis != own.NAMED,
        "aside": statement.source.is_pathology and statement.rank != Rank.FINAL and not statement.finding["historical"],
        "staged": statement.is_staged,
        "with values": statement.finding["values"],
    }
    return (name for name, holds in traits.items() if holds)


def _against(group: Primary, rivals: Sequence[Primary]) -> Features:
    """How the group differs from the better-supported ones, of which it may be a metastasis or another name."""
    sentences = {each.evidence.wording for each in group.basis}
    reports = {each.source for each in group.basis if each.rank >= Rank.GROSS}
    relations = {_likeness(group, rivals)}
    for rival in rivals:
        organ, neighbours = group.organ, (*rival.organ.spreads_to, rival.organ.name) if rival.organ else ()
        found = {
            "same region": rival.lies_in(organ),
            "neighbour": organ and rival.organ and (organ.name in neighbours or rival.organ.name in organ.lies_against),
            "same sentence": any(each.evidence.wording in sentences for each in rival.basis),
            "same report": any(each.source in reports for each in rival.basis if each.rank >= Rank.GROSS),
        }
        relations |= {name for name, holds in found.items() if holds}
    features = {
        f"{name}{how}": 1.0 for name in relations for how in ("", ", named" if group.is_named else ", not named")
    }
    features["told first"] = group.basis[0].evidence.position < rivals[0].basis[0].evidence.position
    return features | {"share of support": group.support / (group.support + rivals[0].support + 1e-9)}


def _likeness(group: Primary, rivals: Sequence[Primary]) -> str:
    if not group.histologies:
        return "no histology"
    if any(histology in rival.histologies for rival in rivals for histology in group.histologies):
        return f"same {'carcinoma' if group.lineage == 'carcinoma' else 'histology'}"
    kin = [rival for rival in rivals if rival.lineage in (None, group.lineage)]
    if any(rival.fits(histology) for rival in kin for histology in group.histologies):
        return "agreeing histology"
    return f"same lineage{', carcinoma' * (group.lineage == 'carcinoma')}" if kin else "other lineage"
