import numpy as np

from ocpipe.pipeline.word2vec import train_word2vec


def train(texts, epochs=1):
    return train_word2vec(texts, size=4, min_count=2, epochs=epochs, seed=0, sample=0)


def test_rare_terms_get_no_vector_and_a_seed_repeats():
    texts = [["no", "mass"], ["no", "lesion"], ["no", "mass"]]
    terms, table = train(texts)
    assert (terms, table.shape) == (["no", "mass"], (2, 4))
    assert np.array_equal(table, train(texts)[1])


def test_too_little_text_gives_no_terms():
    terms, table = train([["mass"]])
    assert (terms, table.shape) == ([], (0, 4))


def test_the_end_of_a_long_text_is_learned_from():
    text = ["filler"] * 10_000 + ["no", "mass"] * 20
    (terms, once), (_, twice) = train([text]), train([text], epochs=2)
    assert not np.array_equal(once[terms.index("mass")], twice[terms.index("mass")])
