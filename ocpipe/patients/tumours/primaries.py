"""Gathers a patient's diagnoses by organ and lineage, and keeps the groups that are likely to be primary tumours."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from ocpipe.patients.tumours.features import Chart, split_features
from ocpipe.patients.tumours.primary import Primary
from ocpipe.patients.tumours.second_primaries import split
from ocpipe.patients.tumours.sources import Source
from ocpipe.patients.tumours.statements import Statement, support
from ocpipe.pipeline.weights import Weights

WEIGHTS = Path(__file__).with_name("primary_weights.txt")
# The chance from which a group makes a row. A patient's likeliest group needs less, since even with a wrong site its
# row is right that there is a cancer.
_LIKELY, _LIKELY_IF_ALONE = 0.45, 0.2


@cache
def weights() -> Weights:
    return Weights.read(WEIGHTS)


def find_primaries(statements: Sequence[Statement], sources: Sequence[Source]) -> list[Primary]:
    """The primary tumours, each with its confidence."""
    groups = find_groups(statements)
    for group, features in zip(groups, Chart(statements, sources).features(groups), strict=True):
        group.confidence = weights().probability(features)
    likeliest = max(groups, key=lambda group: group.confidence, default=None)
    primaries = []
    for group in groups:
        if group.confidence >= (_LIKELY_IF_ALONE if group is likeliest else _LIKELY):
            first, *further = split(group)
            first.confidence = group.confidence
            for primary in further:
                primary.confidence = group.confidence * weights().probability(split_features(primary, first))
            primaries += [first, *further]
    return primaries


def find_groups(statements: Sequence[Statement]) -> list[Primary]:
    """A group for each region and lineage, the best-supported first. A bare "cancer" joins its region's best."""
    regions: defaultdict[str | None, defaultdict[str | None, list[Statement]]] = defaultdict(lambda: defaultdict(list))
    for statement in statements:
        if not statement.excluded:
            regions[statement.organ.region if statement.organ else None][statement.lineage].append(statement)
    groups = []
    for lineages in regions.values():
        bare = lineages.pop(None, [])
        best, *others = sorted(lineages.values(), key=support, reverse=True) or [[]]
        groups += [Primary(sorted(best + bare, key=lambda each: each.evidence.position)), *map(Primary, others)]
    return sorted(groups, key=lambda group: group.support, reverse=True)
