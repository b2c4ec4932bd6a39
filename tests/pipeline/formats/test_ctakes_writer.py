import re

import cassis
import pytest

import ocpipe
from ocpipe import Document, to_record
from ocpipe.pipeline.formats.xmi.ctakes_types import core_typesystem
from ocpipe.typesystem import ctakes, own
from tests.annotated import clinic_note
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
        for name in ("frames", "events", "values"):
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


def as_ctakes_sees(path):
    return cassis.load_cas_from_xmi(path, core_typesystem())


def test_an_event_is_a_predicate_too_and_its_modality_an_assertion(tmp_path):
    xmi = (write("ctakes", [clinic_note()], tmp_path) / "43.xmi").read_text()
    assert re.search('<textsem:Predicate .* begin="41" end="51" frameSet="metastasis"', xmi)
    assert re.search('<textsem:IdentifiedAnnotation .* begin="41" end="51" .* uncertainty="1"', xmi)


@pytest.mark.parametrize(("patient", "prefix", "number"), [("12", "12", 12), ("../007", "=2E.=2F007", None)])
def test_ctakes_gets_the_patient_and_the_date_once(tmp_path, patient, prefix, number):
    document = Document("mass", "n", patient_id="earlier", date="2021-03-04", note_type="Path")
    (back,) = read(write("ctakes", [document], tmp_path / "first"))
    back.patient_id = patient
    cas = as_ctakes_sees(write("ctakes", [back], tmp_path / "second") / "n.xmi")
    assert [each.documentIdPrefix for each in cas.select(ctakes.DOCUMENT_ID_PREFIX)] == [prefix]
    (metadata,) = cas.select(ctakes.METADATA)
    assert metadata.patientID == number
    assert (metadata.sourceData.sourceOriginalDate, metadata.sourceData.noteTypeCode) == ("2021-03-04 00:00:00", "Path")


def test_a_file_that_ctakes_has_named_after_its_id_keeps_the_id(tmp_path):
    written = write("ctakes", [Document("mass", "p1/path-2021.3")], tmp_path / "ours") / "p1" / "path-2021.3.xmi"
    assert read(written.rename(tmp_path / "p1_path_2021.3.xmi"))[0].note_id == "p1/path-2021.3"


def test_every_sentence_lies_in_one_segment(tmp_path):
    text = "Seen today.\nDIAGNOSIS: Invasive carcinoma. Margins: negative.\nPLAN:\nSurgery."
    documents = [
        ocpipe.load("concepts.yaml")(Document(text, "sections")),
        Document(text, "none"),
        Document(text, "odd"),
    ]
    for document in documents[1:]:
        for span in ((0, 11), (12, 42), (43, 61)):
            document.add(ctakes.SENTENCE, *span)
    for span in ((23, 30), (32, 50), (68, 76)):
        documents[2].add(ctakes.SEGMENT, *span, id="a")
    for path in write("ctakes", documents, tmp_path).iterdir():
        cas = as_ctakes_sees(path)
        holders = [len(list(cas.select_covering(ctakes.SEGMENT, each))) for each in cas.select(ctakes.SENTENCE)]
        assert len(holders) >= 3
        assert set(holders) == {1}
    assert records(read(tmp_path)) == records(documents)
