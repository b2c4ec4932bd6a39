"""Trains vectors for words or concepts."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray


def train_word2vec(
    texts: Iterable[list[str]], *, size: int, min_count: int, epochs: int, seed: int, **gensim_settings: float
) -> tuple[list[str], NDArray[np.float32]]:
    """The terms that occur `min_count` times or more, commonest first, and a row for each. There may be none."""
    from gensim.models import Word2Vec
    from gensim.models.word2vec import MAX_WORDS_IN_BATCH as LONGEST

    # gensim silently drops what lies past its limit in one text.
    pieces = [text[at : at + LONGEST] for text in texts for at in range(0, len(text), LONGEST)]
    # With more than one worker, the result depends on thread timing.
    model = Word2Vec(vector_size=size, min_count=min_count, seed=seed, workers=1, **gensim_settings)
    model.build_vocab(pieces)
    if len(model.wv):
        model.train(pieces, total_examples=len(pieces), epochs=epochs)
    return model.wv.index_to_key, model.wv.vectors
