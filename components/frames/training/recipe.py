"""How a network is trained."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    epochs: int = 20
    patience: int = 6  # epochs without a gain
    batch_tokens: int = 1000
    rate: float = 4e-3
    decay: float | None = None  # of the rate, by epoch; None warms up, then falls in a line to zero
    weight_decay: float = 0.05
    dropout: float = 0.25
    noise: float = 0.03  # the share of words that are misspelt, and of vectors that are hidden
    pull_back: float = 0.0  # the share of the way back to the first weights
    slack: float = 0.0  # how far under the best score a later epoch may lie and be kept, in standard errors
    half_precision: bool = False  # much quicker on a processor with bfloat16, and slower on others


PAPER_RECIPE = Recipe(epochs=100, batch_tokens=500, rate=1e-4, decay=0.99, weight_decay=0, dropout=0.5, noise=0)
# Corrected labels are mostly the model's own, so a few held-out notes favour the epochs that have learned least.
FINE_TUNING = Recipe(patience=10, batch_tokens=500, rate=1e-3, weight_decay=0, pull_back=0.25, slack=2)
PRETRAINING = Recipe(epochs=2, rate=5e-3, weight_decay=0.01, dropout=0.05)
