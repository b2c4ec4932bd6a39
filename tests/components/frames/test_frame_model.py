import shutil

import numpy as np
import pytest
from gensim.models import KeyedVectors

from ocpipe.components.frames.description import CHECKPOINT, DESCRIPTION, WEIGHTS, model_folder
from ocpipe.components.frames.model import load_model
from ocpipe.components.frames.vectors import joined, read_vectors
from ocpipe.pipeline.errors import OcpipeError

GLOVE = "The 1 0 2\nthe 9 9 9\n. . . 0 1 5\nmass 3 1 0\n"


def test_the_shipped_weights_are_under_15_mb():
    assert sum(path.stat().st_size for path in model_folder(None).iterdir()) < 15_000_000


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (WEIGHTS, lambda content: content[:100_000], "cut short"),
        (DESCRIPTION, lambda content: content[:1000], "damaged"),
        (DESCRIPTION, lambda content: b"[]", "damaged"),
        (DESCRIPTION, lambda content: content.replace(b"frames-1", b"frames-9"), "format version 9"),
        (DESCRIPTION, lambda content: content.replace(b'"words": [', b'"words": ["x", '), "does not fit"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, name, change, message):
    folder = shutil.copytree(model_folder(None), tmp_path / "model")
    (folder / name).write_bytes(change((folder / name).read_bytes()))
    with pytest.raises(OcpipeError, match=message):
        load_model(folder)


@pytest.mark.parametrize("content", [GLOVE, "4 3\n" + GLOVE, "\ufeff" + GLOVE.replace("\n", " \r\n\r\n")])
def test_text_vectors_keep_the_first_spelling_of_a_word(tmp_path, content):
    (tmp_path / "vectors.txt").write_bytes(content.encode())
    vectors = read_vectors(tmp_path / "vectors.txt", set())
    assert vectors.words == ["the", ". . .", "mass"]
    assert vectors.table[:, 0].argmax() == 2


def test_binary_vectors_are_joined_to_others(tmp_path):
    binary = KeyedVectors(2)
    binary.add_vectors(["mass", "cyst"], np.eye(2))
    binary.save_word2vec_format(str(tmp_path / "a.bin"), binary=True)
    (tmp_path / "b.txt").write_text(GLOVE)
    both = joined([read_vectors(tmp_path / name, set()) for name in ("a.bin", "b.txt")])
    assert both.table[both.words.index("mass")].all()
    assert (both.table[both.words.index("cyst")] != 0).tolist() == [True, True, False, False, False]


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
@pytest.mark.parametrize("content", ["", "words\nalone\n", "a 1 2\nb 1", "a 1 nan\n", "some plain prose\n"])
def test_bad_vectors_are_refused(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(OcpipeError, match="no word vectors"):
        read_vectors(tmp_path / name, set())


def test_unfinished_training_is_named_as_such(tmp_path):
    (tmp_path / CHECKPOINT).touch()
    with pytest.raises(OcpipeError, match="unfinished training"):
        load_model(tmp_path)
