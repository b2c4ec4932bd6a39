"""Scores a model, a finished run or a second reviewer against gold labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ocpipe.components.frames.training.seen import SeenPassages
from ocpipe.pipeline.descriptor import Descriptor
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.review.descriptors import model_of
from ocpipe.review.labels import Labels
from ocpipe.review.matching import Trial
from ocpipe.review.mistakes import Mistake, list_mistakes
from ocpipe.review.scores import Row, Score, score
from ocpipe.review.trials import model_trials, on_shared_triggers
from ocpipe.typesystem.frame_kinds import EVENTS


@dataclass(frozen=True)
class Setting:
    """The scores of one way of tagging, such as end to end."""

    name: str
    exact: dict[Row, Score]
    overlapping: dict[Row, Score]

    @classmethod
    def of(cls, name: str, trials: Sequence[Trial]) -> "Setting":
        name = f"Events, {name.lower()}" if trials and trials[0].gold.kind == EVENTS else name
        return cls(name, score(trials), score(trials, overlapping=True))

    def without_triggers(self) -> "Setting":
        rows = [row for row in self.exact if row.of != "triggers"]
        return Setting(self.name, {row: self.exact[row] for row in rows}, {row: self.overlapping[row] for row in rows})


@dataclass(frozen=True)
class Evaluation:
    trials: Sequence[Trial]
    given_triggers: Setting

    @classmethod
    def of_model(cls, gold: Sequence[Labels], descriptor: Descriptor, notices: Counter[str]) -> "Evaluation":
        """Leaves out the patients that the model was trained on, since its score on them would be too high."""
        trained_on = SeenPassages.of_model(model_of(descriptor, gold[0].content.kind))
        seen = {passage.patient for labels in gold for passage in labels.passages if passage in trained_on}
        if not (gold := [labels for labels in gold if labels.content.patient not in seen]):
            raise OcpipeError("The model was trained on all of these patients. Score it on the notes of others.")
        if seen:
            notices["Left out: a patient that the model was trained on"] += len(seen)
        trials = model_trials(gold, descriptor, notices)
        given = model_trials(gold, descriptor, Counter(), gold_triggers=True)
        return cls(trials, Setting.of("From gold triggers", given).without_triggers())

    @classmethod
    def of_labels(cls, trials: Sequence[Trial]) -> "Evaluation":
        return cls(trials, Setting.of("On shared triggers", on_shared_triggers(trials)).without_triggers())

    @cached_property
    def end_to_end(self) -> Setting:
        return Setting.of("End to end", self.trials)

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return list_mistakes(self.trials)
