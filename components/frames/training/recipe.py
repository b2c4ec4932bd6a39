"""How a network is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    epochs: int = 20
    patience: int = 6
    batch_tokens: int = 1000
    rate: float = 4e-3
    decay: float | None = None  # of the rate, by epoch; None warms up, then falls in a line to zero
    weight_decay: float = 0.05
    dropout: float = 0.25
    noise: float = 0.03  # the share of words that are misspelt, and of vectors that are hidden
    pull_back: bool = False  # at the end, toward the first weights


PAPER_RECIPE = Recipe(epochs=100, batch_tokens=500, rate=1e-4, decay=0.99, weight_decay=0, dropout=0.5, noise=0)
FINE_TUNING = Recipe(rate=1e-3, batch_tokens=500, weight_decay=0)
