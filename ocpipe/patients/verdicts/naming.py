"""Finds the tumour that a verdict names, in a summary that may have changed since the review."""

from collections.abc import Sequence

from ocpipe.patients.snapshot import Snapshot, TumourName, Values
from ocpipe.patients.verdicts.columns import is_same
from ocpipe.patients.verdicts.reading import seen_snapshot
from ocpipe.patients.verdicts.verdict import PRESENT, TUMOUR, Verdict
from ocpipe.pipeline.partial_date import PartialDate


class TumourFinder:
    """`standing` are the patient's verdicts that no later one has replaced. They may add and rename tumours."""

    def __init__(self, machine: Snapshot, standing: Sequence[Verdict]) -> None:
        self._tumours = machine.tumours
        self._names = machine.names
        self._added = {each.tumour for each in standing if (each.column, each.value) == (TUMOUR, PRESENT)}
        self._seen = {each.tumour: seen for each in standing if (seen := seen_snapshot(each.seen))}
        self._corrected: dict[TumourName, TumourName] = {}
        for each in standing:
            if each.tumour and each.column in ("site", "laterality"):
                corrected = self._corrected.get(each.tumour, each.tumour)
                self._corrected[each.tumour] = corrected._replace(**{each.column: each.value})

    def find(self, name: TumourName) -> list[int | TumourName]:
        """Returns the index of each of the machine's tumours that fits, or the name of a tumour that was added.

        A tumour also answers to its corrected name: the reviewer may use that, and so may a later release.
        """
        aliases = [name, self._corrected.get(name, name)]
        aliases += [old for old, new in self._corrected.items() if name in (new, new._replace(laterality=""))]
        for fitting in (self._exact, self._loose):
            for alias in aliases:
                if found := fitting(alias):
                    return [*found]
        added = [each for each in self._added if each and (each in aliases or each._replace(which="") == name)]
        return [name] if name in added else [*added]

    def _exact(self, name: TumourName) -> list[int]:
        found = [at for at, own in enumerate(self._names) if own[:2] == name[:2] and self._is_told(name.which, at)]
        seen = self._seen.get(name)
        if len(found) > 1 and seen and seen.names.count(name) == 1:
            was = seen.tumours[seen.names.index(name)]
            for column in ("histology", "first_date"):
                if len(same := [at for at in found if _has(self._tumours[at], was.get(column, ""))]) == 1:
                    return same
        return found

    def _loose(self, name: TumourName) -> list[int]:
        """A side may be missing on either part, unless the reviewer saw that tumour and named another."""
        seen = self._seen.get(name)
        is_another = seen and (name in seen.names or (name in self._added and name.laterality))
        others = seen.names if seen and is_another else []
        return [
            at
            for at, own in enumerate(self._names)
            if own not in others
            and name.site in ("", own.site)
            and (name.laterality == own.laterality or "" in (name.laterality, own.laterality))
            and self._is_told(name.which, at)
        ]

    def _is_told(self, which: str, at: int) -> bool:
        return not which or _has(self._tumours[at], which)


def _has(tumour: Values, which: str) -> bool:
    """Whether the tumour has that histology or first date."""
    date, own = PartialDate.parse(which), PartialDate.parse(tumour.get("first_date"))
    return date.overlaps(own) if date and own else is_same("histology", which, tumour.get("histology", ""))
