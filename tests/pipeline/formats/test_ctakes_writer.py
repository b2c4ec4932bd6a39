import re

import pytest

import ocpipe
from ocpipe import Document, to_record
from ocpipe.typesystem import ctakes, own
from tests.formats import read, write
from tests.random_documents import random_document


@pytest.fixture(scope="module")
def documents():
    return [random_document(seed) for seed in range(80)]


@pytest.fixture(scope="module")
def written(documents, tmp_path_factory):
    return write("ctakes", documents, tmp_path_factory.mktemp("ctakes"))


def records(documents):
    return {document.note_id: to_record(document) for document in documents}


def real_types(shared, version):
    return shared / "interop" / "ctakes" / "typesystem" / f"TypeSystem-{version}.xml"


def test_random_documents_come_back_whole(documents, written, tmp_path):
    assert records(read(written)) == records(documents)
    assert records(read(write("ctakes", read(written), tmp_path))) == records(documents)


def test_they_come_back_after_uima_has_renumbered_them(documents, written, uima, shared, tmp_path):
    result = uima("--quiet", "--rewrite", tmp_path, real_types(shared, "6.0.0"), *written.rglob("*.xmi"))
    assert result.returncode == 0, result.stdout
    back = records(read(tmp_path))
    for note_id, record in records(documents).items():
        for name in ("frames", "values"):
            for found, wanted in zip(back[note_id][name], record[name], strict=True):
                # Java keeps a confidence in 32 bits.
                assert found.pop("confidence", 0) == pytest.approx(wanted.pop("confidence", 0))
                assert found == wanted
        assert back[note_id]["text"] == record["text"]


def test_uima_loads_our_output_and_that_from_real_files_with_stock_types_alone(written, uima, shared, tmp_path):
    real = read(*(shared / "interop" / "ctakes" / version for version in ("3.2", "4.0", "6.0")))
    write("ctakes", ocpipe.load("concepts.yaml").pipe(real), tmp_path)
    for version in ("4.0.0", "6.0.0"):
        result = uima("--quiet", real_types(shared, version), *written.rglob("*.xmi"), *tmp_path.glob("*.xmi"))
        assert result.stdout.count("OK\t") == 80 + 19, re.findall("FAIL.*", result.stdout)
    assert re.findall('documentID="(.*?)"', (tmp_path / "text1.xmi").read_text()) == ["text1"]
    notices = [notice for document in real for notice in document.notices]
    assert any(re.search("TnmClassification is not a core type.*SignSymptomMention", notice) for notice in notices)


def test_a_frame_is_a_predicate_with_roles_and_a_mention_with_its_assertion(tmp_path):
    document = Document("No carcinoma.")
    elements = document.array([document.add(own.FRAME_ELEMENT, 0, 2, role="POLARITY")])
    document.add(own.FRAME, 3, 12, frame="CANCER_DIAGNOSIS", frameElements=elements, polarity=ctakes.NEGATED)
    xmi = (write("ctakes", [document], tmp_path) / "note.xmi").read_text()
    assert re.search('<textsem:Predicate .* begin="3" end="12" frameSet="CANCER_DIAGNOSIS"', xmi)
    assert re.search('<textsem:SemanticArgument .* begin="0" end="2" label="POLARITY"', xmi)
    assert re.search('<textsem:IdentifiedAnnotation .* begin="3" end="12" polarity="-1"', xmi)
