"""Finds notes that stand word for word under more than one patient, as when a patient has two ids."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ocpipe.components.classifier.arrays import Integers
from ocpipe.components.classifier.cohort.examples import Example

# Shorter notes, such as "No show.", are the same by chance.
LEAST_CHARACTERS = 300


class Copies:
    def __init__(self, examples: Sequence[Example], patients: Integers) -> None:
        owners: defaultdict[str, set[int]] = defaultdict(set)
        for example, patient in zip(examples, patients, strict=True):
            for note in example.notes:
                if len(note.text) >= LEAST_CHARACTERS:
                    owners[note.text].add(patient)
        self._shared = [[note.text for note in each.notes if len(owners.get(note.text, ())) > 1] for each in examples]
        self._lengths = np.array([sum(len(note.text) for note in each.notes) for each in examples])

    @property
    def note_count(self) -> int:
        return sum(map(len, self._shared))

    def of(self, rows: Integers) -> Integers:
        """Returns the examples that have over half of their text in common with those rows.

        One form letter in a long record does not make the record a copy.
        """
        texts = {text for row in rows for text in self._shared[row]}
        common = np.array([sum(len(text) for text in shared if text in texts) for shared in self._shared])
        return np.flatnonzero(2 * common > self._lengths)
