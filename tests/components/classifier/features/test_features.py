import numpy as np
import pytest
from gensim.models import KeyedVectors
from sklearn.feature_extraction.text import TfidfVectorizer

from ocpipe import OcpipeError
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.examples import Example
from ocpipe.components.classifier.cohort.terms import tokens
from ocpipe.components.classifier.features.bag import Bag
from ocpipe.components.classifier.features.embedded import Embedded, read_vectors
from ocpipe.components.classifier.features.inputs import Inputs, Table
from ocpipe.components.classifier.features.structured import MOST_CATEGORIES, Structured
from ocpipe.components.classifier.study.features import BagSettings, EmbeddedSettings, StructuredSettings
from tests.cohorts import NOTES, note, read_csv


def corpus(*texts):
    return Corpus([Example(str(n), [note(str(n), text)]) for n, text in enumerate(texts)])


@pytest.mark.parametrize("limits", [{"min_df": 5, "max_df": 0.8}, {"min_df": 0.1, "max_df": 30}])
def test_tfidf_equals_scikit_learns(limits):
    texts = [row["text"] for row in read_csv(NOTES)]
    whole = corpus(*texts)
    bag = Bag(BagSettings(ngrams=2, **limits), whole.take(np.arange(100)), seed=0)
    theirs = TfidfVectorizer(tokenizer=tokens, token_pattern=None, ngram_range=(1, 2), **limits).fit(texts[:100])
    assert bag.vocabulary.terms == list(theirs.get_feature_names_out())
    assert np.allclose(bag.transform(corpus(*texts[100:])).values.toarray(), theirs.transform(texts[100:]).toarray())


def test_no_limit_lets_in_a_term_that_only_other_examples_have():
    training = corpus("seen", "secret").take(np.array([0]))
    assert Bag(BagSettings(min_df=0), training, seed=0).vocabulary.terms == ["seen"]


def test_a_term_in_two_tables_has_both_its_weights():
    inputs = Inputs([Table(np.zeros((1, 2)), ["a", "b"]), Table(np.zeros((1, 2)), ["b", "b c"])])
    names, weights = inputs.by_name(np.array([[1.0, 2, 4, 8]]))
    assert (names, weights.tolist()) == (["a", "b", "b c"], [[1, 6, 8]])


def test_sequences_are_cut_and_unknown_terms_have_no_vector():
    feature = Embedded(EmbeddedSettings(length=3, min_count=1, vectors=[2, 4]), corpus("a b c", "c d"), seed=0)
    sequences = feature.transform(corpus("d new a b", ""))
    assert [ids.tolist() for ids in sequences.ids] == [[4, 0, 1], []]
    assert {name: matrix.shape for name, matrix in sequences.embeddings.items()} == {"2": (5, 2), "4": (5, 4)}
    assert not sequences.embeddings["4"][0].any()


def test_each_note_is_cut_so_that_a_patients_last_notes_are_read():
    patient = Corpus([Example("p", [note("1", "a a a a"), note("2", "b c a")])])
    feature = Embedded(EmbeddedSettings(length=2, min_count=1, vectors=[2]), patient, seed=0)
    assert [feature.vocabulary.terms[n] for n in feature.transform(patient).ids[0]] == ["a", "a", "b", "c"]


@pytest.mark.parametrize("source", ["word2vec", "file", "on the fly"])
def test_the_mark_for_no_keyword_has_a_vector_of_its_own(tmp_path, source):
    (path := tmp_path / "glove.txt").write_text("a 1 2\nb 3 1\nc 0 5\n")
    notes = corpus("a b c", "a b c", "x", "x")
    for example in list(notes)[:2]:
        example.notes[0].findings.windows = [(0, 5)]
    settings = EmbeddedSettings(
        window=True, vectors=[path if source == "file" else 2], on_the_fly=source == "on the fly"
    )
    sequences = Embedded(settings, notes, seed=0).transform(notes)
    [vectors], [mark] = sequences.embeddings.values(), sequences.ids[-1]
    assert np.flatnonzero((vectors == vectors[mark]).all(axis=1)).tolist() == [mark] != [0]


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


def rows(*cells):
    return Corpus([Example("p", [note("n", age=age, race=race, other="1")]) for age, race in cells])


def test_structured_columns():
    training = rows(("40", "White"), ("50,0", "white"), ("80.0", "Asian"), ("", ""))
    feature = Structured(StructuredSettings(["age", "race"]), training, seed=0)
    table = feature.transform(rows(("60", "WHITE"), ("", "black"), ("99", "")))
    assert table.names == ["age", "age missing", "race missing", "race = asian", "race = white"]
    assert table.values.tolist() == [[0.5, 0, 0, 0, 1], [0.25, 1, 0, 0, 0], [1, 0, 1, 0, 0]]
    with pytest.raises(OcpipeError, match="'age' holds numbers"):
        feature.transform(rows((">89", "")))


def test_a_category_is_one_however_yes_is_spelled():
    feature = Structured(StructuredSettings(["race"]), rows(("", "Yes"), ("", "No")), seed=0)
    assert feature.transform(rows(("", "Y"), ("", "FALSE"))).values.tolist() == [[0, 0, 1], [0, 1, 0]]


def test_a_column_of_ids_does_not_become_a_column_for_each():
    training = rows(*(("", f"id{n}") for n in range(2 * MOST_CATEGORIES)))
    assert (
        len(Structured(StructuredSettings(["race"]), training, seed=0).transform(training).names) <= MOST_CATEGORIES + 1
    )
