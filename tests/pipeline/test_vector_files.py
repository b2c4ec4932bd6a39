import gzip

import pytest

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.vector_files import read_vector_file

TEXT = "café 0.5 -1\nmass 2.0 0.25\n"
TABLE = TEXT.replace(" ", ",")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", TEXT.encode("utf-16")),
        ("a.vec.gz", gzip.compress(f"2 2\n{TEXT}".encode())),
        ("a.txt", TEXT.replace(" ", "\t").encode()),
        ("a.csv", TABLE.encode()),
        ("a.CSV", f'"","V1","V2"\n{TABLE},,\n'.encode()),
        ("a.csv", f"term,0,1\n{TABLE}".encode()),
    ],
)
def test_spellings_of_one_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    read = {term: vector.tolist() for term, vector in read_vector_file(tmp_path / name)}
    assert read == {"café": [0.5, -1], "mass": [2, 0.25]}


def test_a_file_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode("windows-1252"))
    with pytest.raises(OcpipeError, match="Save it as UTF-8"):
        list(read_vector_file(tmp_path / "a.txt"))


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
@pytest.mark.parametrize("content", ["", "words\nalone\n", "a 1 nan\n", "some plain prose\n"])
def test_other_files_are_refused(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(OcpipeError, match="no word vectors"):
        list(read_vector_file(tmp_path / name))


@pytest.mark.parametrize("content", ["a 1 2\nb 1", "2 2\na 1 2\n"])
def test_the_place_of_a_fault_is_named(tmp_path, content):
    (tmp_path / "vectors.txt").write_text(content)
    with pytest.raises(OcpipeError, match="cut short or damaged: vector 2 "):
        list(read_vector_file(tmp_path / "vectors.txt"))
