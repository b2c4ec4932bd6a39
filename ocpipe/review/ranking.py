"""Orders sentences by how much their labels would teach."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

_LABELLED_AT_ONCE = 256


class Choice(NamedTuple):
    """`novelty` is the cosine distance to the nearest sentence that is labelled or was chosen earlier."""

    number: int
    novelty: float


def choose(
    texts: Sequence[str], weights: Sequence[float], count: int, labelled: Sequence[str] = (), diverse: bool = True
) -> list[Choice]:
    """Takes, again and again, the text with the greatest weight times novelty, or weight alone if not `diverse`.

    With equal weights this is the order by TF-IDF cosine distance of Si and Roberts (AMIA 2018). The paper does
    not say from what the distance is measured; here it is from the nearest earlier choice.
    """
    if not texts:
        return []
    vectors = TfidfVectorizer(token_pattern=r"[^\W\d_]+", dtype=np.float32).fit_transform([*texts, *labelled])
    by_word = vectors[: len(texts)].T.tocsr()
    nearest = np.zeros(len(texts))
    for start in range(len(texts), vectors.shape[0], _LABELLED_AT_ONCE):
        nearest = np.maximum(nearest, (vectors[start : start + _LABELLED_AT_ONCE] @ by_word).toarray().max(axis=0))
    worth, taken = np.array(weights, dtype=float), np.zeros(len(texts), dtype=bool)
    choices = []
    for _ in range(min(count, len(texts))):
        novelty = np.maximum(1 - nearest, 0)
        best = int(np.where(taken, -1, worth * novelty if diverse else worth).argmax())
        choices.append(Choice(best, float(novelty[best])))
        taken[best] = True
        nearest = np.maximum(nearest, (vectors[best] @ by_word).toarray()[0])
    return choices
