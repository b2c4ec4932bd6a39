import re
import shutil
from xml.etree import ElementTree

import pytest

import ocpipe
from ocpipe import Document, OcpipeError, to_record
from ocpipe.pipeline.document import members
from ocpipe.pipeline.formats import xmi_reader
from ocpipe.pipeline.formats.xmi import elements
from ocpipe.pipeline.formats.xmi_writer import to_xmi
from ocpipe.typesystem import ctakes
from tests.formats import files_in, read, write

SOFA = '<cas:Sofa xmi:id="1" sofaNum="1" sofaID="_InitialView" sofaString="🙂 No SECRET mass."/>'
MASS = 'sofa="1" begin="13" end="17"'
CONCEPT = '<refsem:UmlsConcept xmi:id="9" cui="C0000001"/>'


def xmi(body="", members="", sofa=SOFA, prolog=""):
    core = "http:///org/apache/ctakes/typesystem/type"
    return (
        f'{prolog}<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore" '
        f'xmlns:my="http:///my/types.ecore" xmlns:textsem="{core}/textsem.ecore" xmlns:refsem="{core}/refsem.ecore" '
        f'xmlns:structured="{core}/structured.ecore" xmlns:textspan="{core}/textspan.ecore" xmi:version="2.0">'
        f'<cas:NULL xmi:id="0"/>{body}{sofa}<cas:View sofa="1" members="{members}"/></xmi:XMI>'
    )


def typesystem(*types, imports=""):
    """Each type is a name, a supertype and its features' ranges."""
    described = "".join(
        f"<typeDescription><name>{name}</name><supertypeName>{supertype}</supertypeName><features>"
        + "".join(
            f"<featureDescription><name>{feature}</name><rangeTypeName>{kind}</rangeTypeName></featureDescription>"
            for feature, kind in features.items()
        )
        + "</features></typeDescription>"
        for name, supertype, features in types
    )
    return f"<typeSystemDescription><imports>{imports}</imports><types>{described}</types></typeSystemDescription>"


@pytest.fixture
def load(tmp_path):
    def load_one(content, name="n.xmi", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        (document,) = read(tmp_path / name, **options)
        return document

    return load_one


def structures(data):
    """Each element by its id, and each view's members, whatever the order and the prefixes."""
    found = {}
    for element in ElementTree.fromstring(data):
        values = {name: number_or_text(value) for name, value in element.attrib.items()}
        if element.tag.endswith("}View"):
            found |= {(values["sofa"], member): True for member in element.get("members", "").split()}
        else:
            found[element.get("{http://www.omg.org/XMI}id")] = element.tag, values, [(c.tag, c.text) for c in element]
    return found


def number_or_text(value):
    return float(value) if re.fullmatch(r"-?\d+\.\d+(E-?\d+)?", value, re.IGNORECASE) else value


def assert_all_kept(content, document):
    assert structures(content).items() <= structures(to_xmi(document)).items()


@pytest.fixture(scope="module", params=["with their type systems", "alone"])
def real(request, shared, tmp_path_factory):
    """Real output of cTAKES, INCEpTION and DKPro: the files by id, their documents, and our output."""
    folder = tmp_path_factory.mktemp("real")
    without = ["casWithSofa*", "emptyCas", *(["*.xml"] if request.param == "alone" else [])]
    for source in ("ctakes/3.2", "ctakes/4.0", "ctakes/6.0", "uima"):
        shutil.copytree(shared / "interop" / source, folder / "in" / source, ignore=shutil.ignore_patterns(*without))
    documents = read(folder / "in")
    paths = {document.note_id: folder / "in" / f"{document.note_id}.xmi" for document in documents}
    assert len(paths) == len(list(folder.rglob("*.xmi"))) > 30
    return paths, documents, write("xmi", documents, folder / "out")


def test_every_element_attribute_and_index_of_real_files_is_kept(real):
    paths, documents, _ = real
    for document in documents:
        assert_all_kept(paths[document.note_id].read_bytes(), document)


def test_our_output_of_real_files_reads_back_the_same(real, tmp_path):
    assert files_in(write("xmi", read(real[2]), tmp_path)) == files_in(real[2])


@pytest.fixture(scope="module")
def real_types(shared):
    folder = shared / "interop" / "ctakes"
    names = ("typesystem/TypeSystem-6.0.0", "typesystem/modules/ctakes-coreference", "3.2/cancer-TypeSystem-2015")
    return ",".join(f"{folder / name}.xml" for name in names)


def test_uima_finds_the_same_covered_text_in_what_comes_out(real, real_types, uima):
    paths, _, output = real
    ids = [note_id for note_id in paths if note_id.startswith("ctakes")]
    assert len(ids) == 19

    def annotations(result):
        assert result.returncode == 0, result.stderr + str(re.findall("FAIL.*", result.stdout))
        return [sorted(re.findall("^(?:ANN|REF|VIEW).*", part, re.MULTILINE)) for part in result.stdout.split("\nOK\t")]

    went_in = annotations(uima(real_types, *(paths[note_id] for note_id in ids)))
    assert sum(map(len, went_in)) > 10_000
    assert annotations(uima(output / "TypeSystem.xml", *(output / f"{note_id}.xmi" for note_id in ids))) == went_in


def test_uima_loads_all_with_the_real_core_types_merged_in(real, real_types, uima):
    result = uima("--quiet", f"{real_types.split(',')[0]},{real[2]}/TypeSystem.xml", *real[2].rglob("*.xmi"))
    assert result.returncode == 0, result.stdout + result.stderr


def test_an_unknown_type_that_a_known_one_refers_to_survives_and_is_named(load):
    content = xmi(
        f'<textsem:SignSymptomMention xmi:id="2" {MASS} bodyLocation="3" class="a b" type="1"/>'
        '<my:Site xmi:id="3" category="location_of" where="4"><tags>a b</tags><tags/></my:Site>'
        f'<my:Place xmi:id="4" {MASS}/>',
        "2",
    )
    document = load(content)
    assert_all_kept(content, document)
    assert document.cas.typesystem.get_type("my.types.Site").supertype.short_name == "LocationOfTextRelation"
    assert [notice.rpartition(" ")[2].rpartition(".")[2] for notice in document.notices] == [
        "Place",
        "Site",
        "SignSymptomMention:class",
        "SignSymptomMention:type",
    ]


def test_uima_loads_files_whose_unknown_types_look_different(tmp_path, uima):
    (tmp_path / "a.xmi").write_text(xmi(f'<my:T xmi:id="2" {MASS} polarity="1" tags="" a="x"/>', "2"))
    (tmp_path / "b.xmi").write_text(
        xmi(f'<my:T xmi:id="2" {MASS} ontologyConceptArr="9"><tags>x y</tags></my:T>{CONCEPT}', "2")
    )
    output = write("xmi", read(tmp_path), tmp_path / "out")
    assert uima(output / "TypeSystem.xml", *output.glob("*.xmi")).stdout.count('my.types.T\t13\t17\t"mass"') == 2


def test_an_unknown_type_is_a_mention_where_it_has_concepts(load):
    body = f'<my:Tumour xmi:id="2" {MASS} polarity="-1" ontologyConceptArr="9 0"/><my:Size xmi:id="3" {MASS}/>'
    document = load(xmi(body + CONCEPT, "2 3 2"))
    assert [(m["text"], m["cui"], m["negated"]) for m in to_record(document)["mentions"]] == [
        ("mass", "C0000001", True)
    ]
    assert document.mentions()[0].ontologyConceptArr.elements[1] is None


def test_the_text_comes_from_the_initial_view_and_other_views_survive(load):
    others = (
        '<cas:Sofa xmi:id="5" sofaNum="2" sofaID="UriView" sofaURI="file:/a"/>'
        '<cas:Sofa xmi:id="6" sofaNum="3" sofaID="Bytes" sofaArray="7"/><cas:ByteArray xmi:id="7" elements="00FF"/>'
        '<cas:Sofa xmi:id="8" sofaNum="4" sofaID="Other" sofaString="🙂🙂x"/>'
        '<textsem:LabMention xmi:id="2" sofa="8" begin="4" end="5"/><cas:View sofa="8" members="2"/>'
    )
    document = load(xmi(others))
    assert document.text == "🙂 No SECRET mass."
    assert document.mentions() == []
    assert document.cas.get_view("Other").select(ctakes.LAB_MENTION)[0].get_covered_text() == "x"
    assert_all_kept(xmi(others), document)


def test_a_list_is_read_as_either_version_of_ctakes_writes_it(load):
    entry = f'<textspan:ListEntry xmi:id="3" {MASS}/>'
    shared = '<cas:NonEmptyFSList xmi:id="4" head="3" tail="5"/><cas:EmptyFSList xmi:id="5"/>'
    for body in (
        f'<textspan:List xmi:id="2" {MASS} items="3"/>',
        f'<textspan:List xmi:id="2" {MASS} items="4"/>{shared}',
    ):
        (found,) = load(xmi(body + entry, "2")).select(ctakes.PREFIX + "textspan.List")
        assert found.items.head.get_covered_text() == "mass"


@pytest.mark.parametrize("name", ["n.xml", "n.txt", "n", "n.XMI"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_xmi_is_known_by_its_content(load, name, encoding):
    assert load(xmi(prolog="<!-- a licence -->\n").encode(encoding), name).text == "🙂 No SECRET mass."


def test_xml_1_1_may_hold_control_characters(load):
    assert load(xmi(prolog='<?xml version="1.1"?>').replace(" No ", "&#12;No&#x1;")).text == "🙂\x0cNo\x01SECRET mass."


def test_a_sofa_of_eleven_megabytes_is_read(load):
    assert len(load(xmi().replace("SECRET", "x" * 11_000_000)).text) > 11_000_000


def test_type_systems_beside_the_file_or_named_are_used(load, tmp_path):
    content = xmi(f'<my:Size xmi:id="2" {MASS} value="1.5" unit="cm"/>', "2")
    (tmp_path / "more").mkdir()
    (tmp_path / "more" / "base.xml").write_text(
        typesystem(("my.Base", ctakes.LAB_MENTION, {"value": "uima.cas.Float"}))
    )
    imports = '<import location="more/base.xml"/><import location="ours.xml"/><import name="org.apache.Any"/>'
    (tmp_path / "ours.xml").write_text(typesystem(("my.types.Size", "my.Base", {"unit": "my.Gone"}), imports=imports))
    (tmp_path / "another.xml").write_text(typesystem(("my.Base", "uima.cas.TOP", {})))
    assert [(each.value, each.unit) for each in load(content).mentions()] == [(1.5, "cm")]
    assert load(content, typesystem=tmp_path / "another.xml").select("my.types.Size")[0].value == "1.5"


def test_a_broken_type_system_is_named(load, tmp_path):
    (tmp_path / "TypeSystem.xml").write_text(typesystem()[:-9])
    with pytest.raises(OcpipeError, match=r"TypeSystem\.xml: .*truncated"):
        load(xmi())


def test_the_patient_of_ctakes_is_used_only_on_request(load):
    content = xmi(
        '<structured:Metadata xmi:id="2" patientIdentifier="input" sourceData="3"/>'
        '<structured:SourceData xmi:id="3" sourceOriginalDate="2020-01-02 03:04:05" sourceRevisionDate="2026-01-26"/>'
        '<structured:DocumentID xmi:id="4" documentID="/tmp"/>',
        "2 4",
    )
    document = load(content)
    assert (document.note_id, document.patient_id, document.date) == ("n", None, "2020-01-02")
    assert load(content, patient_from_ctakes=True).patient_id == "input"


def test_our_own_file_gives_its_id_unless_it_was_renamed(load):
    content = to_xmi(Document("text", "a:b"))
    assert (load(content, "a%3Ab.xmi").note_id, load(content, "copy.xmi").note_id) == ("a:b", "copy")


def test_a_file_named_after_a_text_file_has_the_id_of_that_text(load):
    assert [load(xmi(), name).note_id for name in ("n1.txt.xmi", "n2.TXT.xml", "n.3.xmi")] == ["n1", "n2", "n.3"]
    assert load(to_xmi(Document("text", "n4.txt")), "n4.txt.xmi").note_id == "n4.txt"


BOMB = '<!DOCTYPE a [<!ENTITY a "SECRET"><!ENTITY b "&a;&a;&a;"><!ENTITY c "&b;&b;&b;">]>'
OWN = to_xmi(Document("SECRET\x0c")).decode()
BAD = {
    "XCAS": '<CAS version="2"><uima.cas.Sofa sofaString="SECRET"/></CAS>',
    "not XMI": "<html>SECRET</html>",
    "truncated": xmi()[:-60],
    "empty or": "",
    "broken at line 1": xmi().replace("No", "&SECRET;"),
    "DOCTYPE": xmi(prolog=BOMB).replace("No", "&c;"),
    "entities": xmi(prolog='<!DOCTYPE a [<!ENTITY a SYSTEM "n.xmi">]>', body="&a;"),
    "encoding": xmi(prolog='<?xml version="1.0" encoding="SECRET"?>'),
    "nested deeper than the limit": xmi('<my:A xmi:id="2">' + "<a>" * 400_000),
    "nested deeper than the three": xmi('<my:A xmi:id="2"><a><a/></a></my:A>'),
    "both as an attribute": xmi('<my:A xmi:id="2" a="SECRET"><a/></my:A>'),
    "not a sofa": xmi('<textsem:LabMention xmi:id="2" sofa="2"/>'),
    "same name": xmi(SOFA.replace('id="1"', 'id="2"')),
    "no numeric xmi:id": xmi('<my:A xmi:id="SECRET"/>'),
    "used twice": xmi('<my:A xmi:id="1"/>'),
    "no text": xmi(sofa=SOFA.replace("_InitialView", "Other")),
    "not a span": xmi('<textsem:LabMention xmi:id="2" sofa="1" begin="0" end="19"/>', "2"),
    "'polarity' of xmi:id 2": xmi(f'<textsem:LabMention xmi:id="2" {MASS} polarity="SECRET"/>', "2"),
    "refers to nothing": xmi(f'<textsem:LabMention xmi:id="2" {MASS} ontologyConceptArr="8"/>', "2"),
    "views refers": xmi(members="7"),
    "does not allow": xmi('<my:A xmi:id="2" SECRET-x="1"/>'),
    "more unknown types": xmi("".join(f'<my:T{n} xmi:id="{n}"/>' for n in range(2, 3000))),
    "format version": OWN.replace('formatVersion="1"', 'formatVersion="2"'),
    "text has changed": OWN.replace("SECRET", "A SECRET"),
    "damaged": OWN.replace('replacedOffsets="6"', 'replacedOffsets="60"'),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_input_gets_a_message_that_names_file_and_cause_and_quotes_nothing(load, cause):
    with pytest.raises(OcpipeError, match=rf"n\.xmi: .*{cause}") as error:
        load(BAD[cause])
    assert "SECRET" not in str(error.value)


def test_size_limits(load, monkeypatch):
    monkeypatch.setattr(elements, "MAX_ELEMENTS", 3)
    with pytest.raises(OcpipeError, match="more elements than the limit"):
        load(xmi())
    monkeypatch.setattr(xmi_reader, "MAX_BYTES", 100)
    with pytest.raises(OcpipeError, match="larger than the limit"):
        load(xmi())


def test_concepts_of_a_real_file_are_reached_through_their_mention(shared):
    (document,) = read(shared / "interop" / "ctakes" / "4.0" / "text1.xmi")
    (aspirin,) = document.select(ctakes.MEDICATION_MENTION)
    assert (aspirin.get_covered_text(), len(members(aspirin.ontologyConceptArr))) == ("Aspirin", 8)


def test_a_run_over_real_output_keeps_its_findings_and_a_second_run_adds_nothing(shared, tmp_path):
    pipeline = ocpipe.load("concepts.yaml")
    documents = read(*(shared / "interop" / "ctakes" / version for version in ("3.2", "4.0", "6.0")))
    before = [(d.select(ctakes.SENTENCE), [(m, m.polarity) for m in d.mentions()]) for d in documents]
    for document, (sentences, mentions) in zip(pipeline.pipe(documents), before, strict=True):
        assert len(document.select(ctakes.SENTENCE)) == len(sentences)
        assert all(mention.polarity == polarity for mention, polarity in mentions if polarity)
        added = {id(m) for m in document.mentions()} - {id(m) for m, _ in mentions}
        assert not {(m.begin, m.end) for m in document.mentions() if id(m) in added} & {
            (m.begin, m.end) for m, _ in mentions
        }
    first = write("xmi", documents, tmp_path / "first")
    assert files_in(write("xmi", pipeline.pipe(read(first)), tmp_path / "second")) == files_in(first)
