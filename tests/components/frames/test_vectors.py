import numpy as np
import pytest
from gensim.models import KeyedVectors

from ocpipe.components.frames.vectors import joined, read_vectors

GLOVE = "The 1 0 2\nthe 9 9 9\n. . . 0 1 5\nmass 3 1 0\n"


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
