import random

import numpy as np
import torch
from torchcrf import CRF

from ocpipe.components.frames.crf import Chain, tag_span, tagged_spans


def test_likelihood_and_marginals_equal_the_librarys():
    torch.manual_seed(0)
    quick, plain = Chain(3), CRF(7, batch_first=True)
    plain.load_state_dict(quick.state_dict())
    scores = (3 * torch.randn(4, 9, 7)).requires_grad_()
    tags = torch.randint(7, (4, 9))
    mask = torch.arange(9) < torch.tensor([[9], [1], [5], [2]])
    expected = plain(scores, tags, mask, reduction="none")
    torch.testing.assert_close(quick(scores, tags, mask, reduction="none"), expected)
    # The gradient of the log likelihood is the gold tags less the marginals.
    (gradient,) = torch.autograd.grad(expected.sum(), scores)
    marginals = torch.nn.functional.one_hot(tags, 7) - gradient
    torch.testing.assert_close(
        torch.from_numpy(quick.marginals(scores, mask)).permute(2, 0, 1)[mask], marginals[mask], atol=1e-4, rtol=0
    )


def test_spans_survive_tagging():
    chance = random.Random(0)
    for _ in range(200):
        edges = sorted(chance.sample(range(13), 6))
        spans = [[0, edges[n], edges[n + 1], chance.randrange(2)] for n in range(5) if chance.random() < 0.7]
        tags = [0] * 12
        for _, first, stop, label in spans:
            tag_span(tags, label, range(first, stop))
        chances = np.array([[chance.random() for _ in tags]])
        assert tagged_spans(np.array([tags]), chances) == [(*s, chances[0, s[1] : s[2]].min()) for s in spans]


def test_a_stray_inside_tag_begins_a_span():
    assert tagged_spans(np.array([[2, 2, 4], [4, 0, 0]]), np.ones((2, 3))) == [
        (0, 0, 2, 0, 1),
        (0, 2, 3, 1, 1),
        (1, 0, 1, 1, 1),
    ]
