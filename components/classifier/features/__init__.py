"""Turns terms into numbers. A feature is fitted as it is made, and is given the training examples alone."""

from typing import Any, Protocol

from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.features.bag import Bag
from ocpipe.components.classifier.features.embedded import Embedded
from ocpipe.components.classifier.features.inputs import Sequences, Table
from ocpipe.components.classifier.features.numbers import Length, Values
from ocpipe.components.classifier.features.structured import Structured
from ocpipe.components.classifier.study import features as settings


class Feature(Protocol):
    def __init__(self, settings: Any, training: Corpus, seed: int) -> None: ...

    def transform(self, corpus: Corpus) -> Table | Sequences: ...


FEATURES: dict[type[settings.FeatureSettings], type[Feature]] = {
    settings.BagSettings: Bag,
    settings.EmbeddedSettings: Embedded,
    settings.ValuesSettings: Values,
    settings.StructuredSettings: Structured,
    settings.LengthSettings: Length,
}
