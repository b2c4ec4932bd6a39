"""The kinds of feature that a study can name, with their settings."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from ocpipe.pipeline.errors import OcpipeError

WordKind = Literal["tokens", "signed_tokens", "cleaned", "stems", "alphabetic"]
ConceptKind = Literal["concepts", "semantic_concepts"]
TermKind = Literal[WordKind, ConceptKind, "findings"]


@dataclass
class TermSettings:
    """Which terms a feature reads: those of the whole note, or of its keyword windows alone."""

    terms: TermKind = "tokens"
    window: bool = False

    def __post_init__(self) -> None:
        if self.window and not self.reads_words:
            raise OcpipeError(f"only words can be read from a window: {', '.join(get_args(WordKind))}.")

    @property
    def reads_words(self) -> bool:
        return self.terms in get_args(WordKind)

    @property
    def reads_concepts(self) -> bool:
        return self.terms in get_args(ConceptKind)


@dataclass
class BagSettings(TermSettings):
    """`min_df` and `max_df` are counts of examples, or shares where they have a point."""

    ngrams: int = 1
    min_df: int | float = 1
    max_df: int | float = 1.0
    log_counts: bool = False
    svd: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ngrams < 1 or min(self.min_df, self.max_df, self.svd or 0) < 0:
            raise OcpipeError("ngrams must be 1 or more, and no limit can be negative.")
        if any(isinstance(limit, float) and limit > 1 for limit in (self.min_df, self.max_df)):
            raise OcpipeError("min_df and max_df are whole numbers, or shares up to 1.0.")


@dataclass
class EmbeddedSettings(TermSettings):
    """Each note is cut to `length` terms. Each entry of `vectors` is a file, or a size for word2vec."""

    length: int = 10_000
    min_count: int = 2
    vectors: list[int | Path] = field(default_factory=lambda: [100])
    word2vec_epochs: int = 10
    on_the_fly: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        sizes = [size for size in self.vectors if isinstance(size, int)]
        if not self.vectors or min(self.length, self.word2vec_epochs, *sizes) < 1:
            raise OcpipeError("length, word2vec_epochs and each size must be 1 or more, and vectors cannot be empty.")


@dataclass
class ValuesSettings:
    min_count: int = 5
    steps: int | None = None

    def __post_init__(self) -> None:
        if self.steps is not None and self.steps < 1:
            raise OcpipeError("steps must be 1 or more.")


@dataclass
class StructuredSettings:
    """`columns` are the study's `structured`. Those in `categorical` hold codes that look like numbers."""

    columns: list[str]
    categorical: list[str] = field(default_factory=list)


@dataclass
class LengthSettings:
    """The length feature has no settings."""


FeatureSettings = BagSettings | EmbeddedSettings | ValuesSettings | StructuredSettings | LengthSettings
FEATURE_KINDS: dict[str, type[FeatureSettings]] = {
    "bag": BagSettings,
    "embedded": EmbeddedSettings,
    "values": ValuesSettings,
    "structured": StructuredSettings,
    "length": LengthSettings,
}
