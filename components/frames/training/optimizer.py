"""Adam with a schedule."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ocpipe.components.frames.training.recipe import Recipe

Rows = tuple[Tensor, list[int]]  # a weight, and some of its rows

_WARM_UP = 0.03
_LONGEST_GRADIENT = 5.0
_HASTE = 30.0


class Optimizer:
    """`new_rows` take longer steps: a rate that is gentle on what a model knows is too slow for a new label."""

    def __init__(self, network: nn.Module, recipe: Recipe, new_rows: Sequence[Rows] = ()) -> None:
        self._recipe = recipe
        self._new_rows = new_rows
        self._weights = list(network.parameters())
        self.adam = torch.optim.AdamW(self._weights, betas=(0.9, 0.99), weight_decay=recipe.weight_decay, fused=True)

    def step(self, loss: Tensor, epochs_done: float) -> None:
        self.adam.param_groups[0]["lr"] = self._rate(epochs_done)
        self.adam.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self._weights, _LONGEST_GRADIENT, foreach=True)
        with torch.no_grad():
            before = [weight[rows] for weight, rows in self._new_rows]
            self.adam.step()
            for (weight, rows), old in zip(self._new_rows, before, strict=True):
                weight[rows] = old.lerp(weight[rows], _HASTE)

    def _rate(self, epochs_done: float) -> float:
        recipe = self._recipe
        if recipe.decay is not None:
            return recipe.rate * recipe.decay ** int(epochs_done)
        done = epochs_done / recipe.epochs
        return recipe.rate * min(done / _WARM_UP + 0.01, 1 - done)
