"""What a model knows of one kind of frame, besides its weights."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from ocpipe.typesystem.schema import FrameSchema


@dataclass
class Task:
    """`pairs` are the frames that one word may evoke together, as "chemoradiation" does a drug and a radiation.

    Only events have `sections`, the names that the model tells apart, and `typical_words`, each with the frame that it
    mostly evokes.
    """

    schema: FrameSchema
    trigger_words: set[str] = field(default_factory=set)  # always let through the gate
    calibration: tuple[float, float] = (1.0, 0.0)  # slope and shift of a trigger's log odds
    pairs: tuple[tuple[str, ...], ...] = ()
    sections: tuple[str, ...] = ()
    typical_words: dict[str, str] = field(default_factory=dict)

    @cached_property
    def trigger_labels(self) -> list[tuple[str, ...]]:
        """Returns the frames that each label of the trigger tagger stands for."""
        return [*((frame,) for frame in self.schema.frames), *self.pairs]

    def confidence(self, log_odds: float) -> float:
        """Returns the calibrated chance, rounded to hide the last bits, which vary with the size of a batch."""
        slope, shift = self.calibration
        return min(round(1 / (1 + math.exp(-slope * log_odds - shift)), 3), 0.999)

    def may_evoke(self, frame: str, words: list[str]) -> bool:
        """Returns False where the schema lists the frame's lexical units, and these words are none of them."""
        listed = self._lexical_units.get(frame)
        return listed is None or "".join(words).lower() in listed

    @cached_property
    def _lexical_units(self) -> dict[str, set[str]]:
        units = self.schema.lexical_units
        return {frame: {"".join(unit.lower().split()) for unit in units[frame]} for frame in units}

    def to_data(self) -> dict[str, Any]:
        return {
            "schema": self.schema.to_data(),
            "calibration": self.calibration,
            "pairs": self.pairs,
            "sections": self.sections,
            "trigger_words": sorted(self.trigger_words),
            "typical_words": self.typical_words,
        }

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        slope, shift = data["calibration"]
        return cls(
            FrameSchema.from_data(data["schema"]),
            set(data["trigger_words"]),
            (slope, shift),
            tuple(map(tuple, data.get("pairs", ()))),
            tuple(data.get("sections", ())),
            dict(data.get("typical_words", {})),
        )
