import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import TfidfVectorizer

from ocpipe import OcpipeError
from ocpipe.components.classifier import terms
from ocpipe.components.classifier.example import Example
from ocpipe.components.classifier.features import Bag, Embedded
from ocpipe.components.classifier.structured import Structured
from ocpipe.components.classifier.vectors import read_vectors
from tests.cohorts import NOTES, read_csv, record


def examples(*texts):
    return [Example(str(n), str(n), [record(str(n), text)]) for n, text in enumerate(texts)]


def test_each_papers_words():
    text = "We’ve started 5-FU & BRCA2 testing; she'll take 20 mg, s/p x biopsies."
    assert terms.cleaned(text) == ["started", "fu", "brca2", "testing", "mg", "biopsies"]
    assert terms.stems(text) == ["start", "fu", "brca2", "test", "mg", "biopsi"]
    assert terms.alphabetic(text) == ["started", "testing", "take", "x", "biopsies"]


def test_concepts_fall_back_on_local_codes_and_filter_by_type():
    mentions = [{"cui": "C0007097", "tui": "T191"}, {"cui": None, "code": "surgery:x", "tui": "T061"}, {"tui": None}]
    assert terms.read_terms({"mentions": mentions}, "concepts", False) == ["C0007097", "surgery:x"]
    assert terms.read_terms({"mentions": mentions}, "semantic_concepts", False) == ["surgery:x"]


def test_a_window_limits_the_terms():
    note = {"text": "one two three", "windows": [{"keyword": "two", "begin": 4, "end": 7}]}
    assert terms.read_terms(note, "tokens", window=True) == ["two"]
    note["windows"] = [{"keyword": None, "begin": 0, "end": 0}]
    assert terms.read_terms(note, "tokens", window=True) == [terms.NO_KEYWORD]


@pytest.mark.parametrize("limits", [{"min_df": 5, "max_df": 0.8}, {"min_df": 0.1, "max_df": 30}])
def test_tfidf_equals_scikit_learns(limits):
    texts = [row["text"] for row in read_csv(NOTES)]
    bag = Bag(ngrams=2, **limits)
    bag.fit(examples(*texts[:100]), 0)
    theirs = TfidfVectorizer(tokenizer=terms.tokens, token_pattern=None, ngram_range=(1, 2), **limits).fit(texts[:100])
    assert bag.vocabulary.terms == list(theirs.get_feature_names_out())
    assert np.allclose(bag.transform(examples(*texts[100:])).values.toarray(), theirs.transform(texts[100:]).toarray())


def test_sequences_are_cut_and_unknown_terms_have_no_vector():
    feature = Embedded(length=3, min_count=1, vectors=[2, 4])
    feature.fit(examples("a b c", "c d"), 0)
    sequences = feature.transform(examples("d new a b", ""))
    assert [ids.tolist() for ids in sequences.ids] == [[4, 0, 1], []]
    assert {name: matrix.shape for name, matrix in sequences.embeddings.items()} == {"2": (5, 2), "4": (5, 4)}
    assert not sequences.embeddings["4"][0].any()


def test_every_kind_of_vector_file_gives_the_same(tmp_path):
    keys, values = ["C0007097", "C0006142", "Tumor", "node"], np.random.default_rng(0).normal(size=(4, 2)).round(3)
    vectors = KeyedVectors(2)
    vectors.add_vectors(keys, values)
    vectors.save_word2vec_format(str(tmp_path / "w2v.txt"))
    vectors.save_word2vec_format(str(tmp_path / "w2v.bin.gz"), binary=True)
    vectors.save_word2vec_format(str(tmp_path / "glove.txt"), write_header=False)
    rows = [f'"{key}",{x},{y}\n' for key, (x, y) in zip(keys, values, strict=True)]
    (tmp_path / "cui2vec.csv").write_text('"","V1","V2"\n' + "".join(rows))
    first, *others = (read_vectors(path, ["tumor", "absent", "C0007097", "node"]) for path in tmp_path.iterdir())
    assert first.any(axis=1).tolist() == [True, False, True, True]
    assert all(np.allclose(first, other, atol=1e-5) for other in others)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "3 2\nx 1 2\n"),
        ("a.txt", ""),
        ("a.bin", "2 9\nx ab"),
        ("a.csv", "h\nx,1\ny,1,2"),
        ("a.txt", "z 1 2\n"),
    ],
)
def test_a_bad_vector_file(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(OcpipeError, match=r"cut short|none of the 1 terms"):
        read_vectors(tmp_path / name, ["x"])


def test_structured_columns():
    def rows(*cells):
        return [Example("p", "p", [], {"age": age, "race": race, "other": "1"}) for age, race in cells]

    feature = Structured(["age", "race"])
    feature.fit(rows(("40", "White"), ("50,0", "white"), ("80.0", "Asian"), ("NA", "")), 0)
    table = feature.transform(rows(("60", "WHITE"), ("", "black"), ("99", "")))
    assert table.names == ["age", "age missing", "race missing", "race = asian", "race = white"]
    assert table.values.tolist() == [[0.5, 0, 0, 0, 1], [0.25, 1, 0, 0, 0], [1, 0, 1, 0, 0]]
    with pytest.raises(OcpipeError, match="'age' holds numbers"):
        feature.transform(rows((">89", "")))
