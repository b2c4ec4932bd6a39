"""pytorch-crf's layer, with the probability of each tag, and sums done as matrix products."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torchcrf import CRF

_LEAST_SCORE = -25.0  # a smaller weight could become a denormal number, which is slow


class Chain(CRF):  # type: ignore[misc]
    """Tag 0 is outside; label n begins with tag 2n + 1 and goes on with 2n + 2."""

    def __init__(self, labels: int) -> None:
        super().__init__(2 * labels + 1, batch_first=True)
        with torch.no_grad():
            for inside in range(2, self.num_tags, 2):
                self.start_transitions[inside] = self.transitions[:, inside] = -6
                self.transitions[inside - 1 : inside + 1, inside] = 0

    def marginals(self, scores: Tensor, mask: Tensor) -> NDArray[np.float32]:
        """Returns the probability of each tag by the forward-backward algorithm, indexed by step, tag and row.

        NumPy is several times quicker than torch at these small steps, when the rows are the last axis.
        """
        lengths, rows = mask.sum(1).cpu().numpy(), np.arange(len(mask))
        start, end, moves = (
            each.detach().cpu().numpy() for each in (self.start_transitions, self.end_transitions, self.transitions)
        )
        weights = scores.detach().permute(1, 2, 0).cpu().numpy().copy()
        weights[0] += start[:, None]
        weights[lengths - 1, :, rows] += end
        weights -= weights.max(1, keepdims=True)
        np.exp(np.maximum(weights, _LEAST_SCORE, out=weights), out=weights)
        moves = np.exp(moves)
        joint, past_end = weights.copy(), np.arange(len(weights))[:, None] >= lengths
        for step in range(1, len(joint)):
            joint[step] *= (moves.T @ joint[step - 1]) / joint[step - 1].sum(0)
        message = np.ones_like(weights[0])
        for step in range(len(joint) - 1, 0, -1):
            message *= weights[step]
            message = moves @ message / message.sum(0)
            if past_end[step].any():
                message[:, past_end[step]] = 1
            joint[step - 1] *= message
        joint /= joint.sum(1, keepdims=True)
        return joint

    def _with_ends(self, scores: Tensor, mask: Tensor) -> Tensor:
        rows = torch.arange(len(scores), device=scores.device)
        scores = scores.clone()
        scores[:, 0] += self.start_transitions
        scores[rows, mask.sum(1) - 1] += self.end_transitions
        return scores

    # The library loops over tokens in log space, which takes longer than the network does. It passes time first.

    def _compute_score(self, emissions: Tensor, tags: Tensor, mask: Tensor) -> Tensor:
        emitted = self._with_ends(emissions.transpose(0, 1), mask.T).gather(2, tags.T[..., None])[..., 0]
        moves: Tensor = self.transitions.take(tags[:-1] * self.num_tags + tags[1:])
        return (emitted * mask.T).sum(1) + (moves * mask[1:]).sum(0)

    def _compute_normalizer(self, emissions: Tensor, mask: Tensor) -> Tensor:
        scores = self._with_ends(emissions.transpose(0, 1), mask.T)
        weights = scores.softmax(2)
        steps = (_messages(weights, self.transitions.exp()) * weights).sum(2).log() + scores.logsumexp(2)
        return (steps * mask.T).sum(1)


def _messages(weights: Tensor, transitions: Tensor) -> Tensor:
    """For each token, the weight that the tokens before it give to each tag; rescaled at each step."""
    steps = weights.unbind(-2)
    messages = [torch.ones_like(steps[0])]
    for step in steps[:-1]:
        belief = messages[-1] * step
        messages.append((belief / belief.sum(-1, keepdim=True)) @ transitions)
    return torch.stack(messages, -2)


def tag_span(tags: list[int], label: int, span: range) -> None:
    tags[span.start : span.stop] = [2 * label + 1] + [2 * label + 2] * (len(span) - 1)


def tagged_spans(tags: NDArray[np.int64], chances: NDArray[np.float32]) -> list[tuple[int, int, int, int, float]]:
    """Returns the row, first token, stop and label of each span in rows of tags, and its least sure tag's chance."""
    labels = (tags + 1) >> 1
    goes_on = np.zeros(tags.shape, bool)
    goes_on[:, 1:] = (tags[:, 1:] > 0) & (tags[:, 1:] == 2 * labels[:, :-1])
    rows, firsts = ((tags > 0) & ~goes_on).nonzero()
    lasts = ((tags > 0) & ~np.roll(goes_on, -1, 1)).nonzero()[1]
    least = np.minimum.reduceat(chances[tags > 0], (~goes_on[tags > 0]).nonzero()[0])
    columns = rows, firsts, lasts + 1, labels[rows, firsts] - 1, least
    return list(zip(*(column.tolist() for column in columns), strict=True))
