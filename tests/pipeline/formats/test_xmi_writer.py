import cassis
import pytest

from ocpipe import Document, OcpipeError, to_record
from ocpipe.pipeline.formats.xmi_writer import to_xmi
from ocpipe.typesystem import ctakes, own
from tests.formats import files_in, read, write
from tests.random_documents import random_document


@pytest.fixture(scope="module")
def documents():
    return [random_document(seed) for seed in range(80)]


@pytest.fixture(scope="module")
def written(documents, tmp_path_factory):
    return write("xmi", documents, tmp_path_factory.mktemp("xmi"))


def test_random_documents_come_back_whole(documents, written):
    assert {each.note_id: to_record(each) for each in read(written)} == {d.note_id: to_record(d) for d in documents}


def test_writing_what_was_read_gives_the_same_bytes(written, tmp_path):
    assert files_in(write("xmi", read(written), tmp_path)) == files_in(written)


def test_structures_that_were_made_but_not_used_do_not_change_the_bytes():
    document = random_document(1)
    document.new(ctakes.UMLS_CONCEPT)
    assert to_xmi(document) == to_xmi(random_document(1))


def test_writing_leaves_the_document_as_it_is():
    document = random_document(1)
    before = len(document.cas.select_all_fs())
    assert to_xmi(document) == to_xmi(document) == to_xmi(random_document(1))
    assert len(document.cas.select_all_fs()) == before


def test_cassis_reads_the_same_annotations(documents, written):
    types = cassis.load_typesystem(written / "TypeSystem.xml")
    for document in documents:
        cas = cassis.load_cas_from_xmi(to_xmi(document).decode(), types)
        assert cas.select(ctakes.DOCUMENT_ID)[0].documentID == document.note_id
        assert spans(cas) == spans(document.cas)


def spans(cas):
    return sorted((each.type.name, each.begin, each.end) for each in cas.select_all_annotations())


def test_uima_loads_them_strictly(documents, written, uima):
    result = uima("--quiet", written / "TypeSystem.xml", *written.rglob("*.xmi"))
    assert (result.returncode, result.stdout.count("OK\t")) == (0, len(documents)), result.stdout


def test_the_uima_check_fails_a_span_outside_the_text(written, uima, tmp_path):
    content = next(data for path in written.rglob("*.xmi") if b' end="' in (data := path.read_bytes()))
    (tmp_path / "broken.xmi").write_bytes(content.replace(b' end="', b' end="9999'))
    assert "is not a span of the text" in uima("--quiet", written / "TypeSystem.xml", tmp_path / "broken.xmi").stdout


def test_uima_loads_them_beside_the_types_of_ctakes(written, uima, shared):
    for version in ("4.0.0", "6.0.0"):
        types = f"{shared}/interop/ctakes/typesystem/TypeSystem-{version}.xml,{written}/TypeSystem.xml"
        result = uima("--quiet", types, *written.rglob("*.xmi"))
        assert result.stdout.count("OK\t") == 80, result.stdout + result.stderr


@pytest.mark.parametrize("indexed", [True, False])
def test_an_emoji_counts_two_units_in_xmi_and_one_in_python(indexed, tmp_path):
    document = Document("🙂 No mass.")
    mention = document.add(ctakes.SIGN_SYMPTOM_MENTION, 5, 9)
    document.add(own.CUE, 2, 4, target=mention)
    if not indexed:
        document.cas.remove(mention)
        mention.sofa = None
    assert b'sofa="1" begin="6" end="10"' in to_xmi(document)
    (back,) = read(write("xmi", [document], tmp_path))
    assert back.select(own.CUE)[0].target.get_covered_text() == "mass"
    assert len(back.mentions()) == indexed


@pytest.mark.parametrize("character", ["\x0c", "\x00", "\ud800", "\uffff"])
def test_a_character_that_xml_cannot_carry_becomes_a_space_and_comes_back(character, tmp_path):
    document = Document(f"Page 1{character}Invasive carcinoma.")
    document.add(ctakes.DISEASE_DISORDER_MENTION, 16, 25)
    cas = cassis.load_cas_from_xmi(to_xmi(document).decode(), document.cas.typesystem)
    assert cas.sofa_string == "Page 1 Invasive carcinoma."
    assert cas.select(ctakes.DISEASE_DISORDER_MENTION)[0].get_covered_text() == "carcinoma"
    assert read(write("xmi", [document], tmp_path))[0].text == document.text


def test_an_empty_note_comes_back(tmp_path):
    assert read(write("xmi", [Document("")], tmp_path))[0].text == ""


def test_values_are_written_as_java_reads_them():
    document = Document("mass")
    concept = document.new(ctakes.UMLS_CONCEPT, score=float("inf"))
    document.add(ctakes.LAB_MENTION, 0, 4, historyOf=True, conditional=1, ontologyConceptArr=[concept, None])
    xmi = to_xmi(document).decode()
    assert f'conditional="true" historyOf="1" ontologyConceptArr="{concept.xmiID} 0"' in xmi
    assert 'score="Infinity"' in xmi


@pytest.mark.parametrize(
    "feature", [{"conditional": "false"}, {"polarity": 2**31}, {"subject": 1}, {"end": 99}, {"end": 2.0}]
)
def test_a_value_that_java_would_refuse_or_misread_is_an_error(feature):
    document = Document("mass")
    mention = document.add(ctakes.LAB_MENTION, 0, 4)
    for name, value in feature.items():
        setattr(mention, name, value)
    with pytest.raises(OcpipeError, match="LabMention"):
        to_xmi(document)
