"""Adam with a schedule."""

import torch
from torch import Tensor, nn

from ocpipe.components.frames.training.recipe import Recipe

_WARM_UP = 0.03
_LONGEST_GRADIENT = 5.0


class Optimizer:
    def __init__(self, network: nn.Module, recipe: Recipe) -> None:
        self.recipe = recipe
        self.weights = [weight for weight in network.parameters() if weight.requires_grad]
        self.adam = torch.optim.AdamW(self.weights, betas=(0.9, 0.99), weight_decay=recipe.weight_decay, fused=True)

    def step(self, loss: Tensor, epochs_done: float) -> None:
        done = epochs_done / self.recipe.epochs
        if self.recipe.decay is None:
            factor = min(done / _WARM_UP + 0.01, 1 - done)
        else:
            factor = self.recipe.decay ** int(epochs_done)
        self.adam.param_groups[0]["lr"] = self.recipe.rate * factor
        self.adam.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.weights, _LONGEST_GRADIENT, foreach=True)
        self.adam.step()
