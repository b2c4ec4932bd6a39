import re
from collections import Counter

import pytest

import ocpipe
from ocpipe import Document, OcpipeError, read_notes, to_record
from ocpipe.pipeline.formats.brat.configuration import read_schema
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem import ctakes, own
from tests.formats import files_in, read, write
from tests.random_documents import random_document


@pytest.fixture
def load(tmp_path):
    def load_pair(text, annotations, encoding="utf-8"):
        (tmp_path / "n.txt").write_bytes(text.encode(encoding))
        (tmp_path / "n.ann").write_bytes(annotations.encode(encoding))
        (document,) = read(tmp_path, encoding="cp1252" if encoding == "cp1252" else None)
        return document

    return load_pair


@pytest.fixture
def exported(tmp_path_factory):
    return lambda document: (write("brat", [document], tmp_path_factory.mktemp("out")) / "n.ann").read_bytes().decode()


def findings(document):
    record = to_record(document)
    kept = {name: record[name] for name in ("text", "patient_id", "date", "note_type", "pre_annotated", "sentences")}
    events = [
        [*map(event.get, ("type", "modality", "begin", "end", "confidence")), [e | {"mention": None} for e in elements]]
        for event in record["events"]
        for elements in [event["elements"]]
    ]
    others = [each | {"cues": None} for each in record["mentions"] + record["frames"]]
    return kept, document.day_first, document.sought_kinds, sorted(map(repr, others + events))


def test_random_documents_come_back_and_export_to_the_same_files(tmp_path):
    documents = [random_document(seed) for seed in range(150)]
    back = read(write("brat", documents, tmp_path / "first"))
    assert {each.note_id: findings(each) for each in back} == {each.note_id: findings(each) for each in documents}
    assert not any(each.select(own.REVIEWED) or each.notices for each in back)
    assert files_in(write("brat", back, tmp_path / "second")) == files_in(tmp_path / "first")
    for path in (tmp_path / "first").rglob("*.ann"):
        text = path.with_suffix(".txt").read_bytes().decode()
        for line in path.read_bytes().decode().splitlines():
            if span := re.fullmatch(r"T\d+\t\w+ ([\d ;]+)\t(.*)", line):
                assert " ".join(text[slice(*map(int, piece.split()))] for piece in span[1].split(";")) == span[2]
            else:
                assert re.match(r"[EAN]\d+\t", line)


def content(path):
    """An .ann file's lines with each id replaced by what it stands for."""
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    by_id = {row[0]: " ".join(row[1].split()) for row in rows}

    def expand(middle):
        return re.sub(r"(?<=[ :])[TER]\d+\b(?!:)", lambda found: f"({expand(by_id[found[0]])})", middle)

    return Counter((row[0][0], expand(" ".join(row[1].split())), "".join(row[2:]).strip()) for row in rows)


@pytest.mark.parametrize("corpus", ["interop/brat/tutorials", "interop/brat/dkpro", "corpora/maccrobat/dev"])
def test_real_corpora_lose_no_line_on_their_way_through_any_format(corpus, shared, tmp_path):
    documents = read(shared / corpus)
    first = write("brat", documents, tmp_path / "first")
    paths = list((shared / corpus).rglob("*.ann"))
    assert len(paths) == len(documents)
    for path in paths:
        assert content(first / path.relative_to(shared / corpus)) == content(path)
    for name in ("brat", "xmi", "ctakes"):
        back = read(write(name, documents, tmp_path / name))
        assert files_in(write("brat", back, tmp_path / f"after-{name}")) == files_in(first)


def test_a_file_that_brat_itself_refuses_is_read(shared):
    (document,) = read(shared / "interop" / "brat" / "edsnlp")
    mentions = to_record(document)["mentions"]
    assert len(mentions) == 12
    assert [each["begin"] for each in mentions if each["negated"]] == [75, 378]


def test_a_frame_is_an_event_with_attributes_and_a_cui_is_a_normalisation(exported):
    document = Document("🙂 No mass in liver or lung.", "n")
    document.add(ctakes.SENTENCE, 0, 27)
    sites = document.array(document.add(own.FRAME_ELEMENT, *span, role="LOCATION") for span in [(13, 18), (22, 26)])
    document.add(own.FRAME, 5, 9, frame="TUMOR_DESCRIPTION", frameElements=sites, polarity=ctakes.NEGATED)
    concepts = [document.new(ctakes.UMLS_CONCEPT, cui="C0000001", code=code, preferredText="Lung") for code in "12"]
    document.add(ctakes.ANATOMICAL_SITE_MENTION, 22, 26, ontologyConceptArr=document.array(concepts))
    assert exported(document).splitlines() == [
        "T1\tTUMOR_DESCRIPTION 5 9\tmass",
        "T2\tLOCATION 13 18\tliver",
        "T3\tAnatomicalSiteMention 22 26\tlung",
        "T4\tLOCATION 22 26\tlung",
        "E1\tTUMOR_DESCRIPTION:T1 LOCATION:T2 LOCATION2:T4",
        "A1\tNegated E1",
        "N1\tReference T3 UMLS:C0000001\tLung",
    ]


def test_crlf_counts_two_and_offsets_that_count_one_are_reported(load, exported):
    line = "T1\tFinding 12 16\tmass\n"
    document = load("Breast:\r\nNo mass.", line)
    assert (document.text, exported(document)) == ("Breast:\r\nNo mass.", line)
    with pytest.raises(OcpipeError, match=r"n\.ann, line 2: Its text column does not match.*CRLF"):
        load("Breast:\r\nNo mass.", "\nT1\tFinding 11 15\tmass\n")


def test_a_span_is_cut_at_a_line_break(exported):
    document = Document("lymph \n  node", "n")
    document.add(own.SPAN, 0, 13, label="Site")
    assert exported(document) == "T1\tSite 0 5;9 13\tlymph node\n"


def test_pieces_come_back(load, exported):
    line = "T1\tSite 0 4;15 20;21 25\tleft lymph node\n"
    assert exported(load("left and right lymph node", line)) == line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_pair_saved_on_windows_is_read(load, encoding):
    document = load("Un café noir", "T1\tDrink 3 7\tcafé\r\n\r\nA1\tNegated T1\r\n", encoding)
    assert [(each["text"], each["negated"]) for each in to_record(document)["mentions"]] == [("café", True)]


def test_a_byte_order_mark_counts_where_brat_counted_it(load):
    assert load("\ufeffNo mass", "T1\tFinding 4 8\tmass").mentions()[0].get_covered_text() == "mass"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("T2\tFinding 0 2\tSECRET", "text column"),
        ("T2\tFinding 3 90\tSECRET", "text column"),
        ("T2\tFinding SECRET\tSECRET", "form"),
        ("T2 Finding 3 9 SECRET", "not a brat line"),
        ("SECRET", "not a brat line"),
        ("T1\tFinding 3 9\tSECRET", "id is that of line 1"),
        ("E1\tFinding:T1 Theme:T7", "does not define"),
        ("E1\tFinding:E1", "form"),
        ("A1\tSECRET T7", "does not define"),
        ("N1\tReference T1 SECRET", "form"),
    ],
)
def test_a_bad_line_is_reported_with_file_and_line_and_not_quoted(load, line, cause):
    with pytest.raises(OcpipeError, match=rf"n\.ann, line 2: .*{cause}") as error:
        load("No SECRET", f"T1\tFinding 3 9\tSECRET\n{line}\n")
    assert "SECRET" not in str(error.value)


def test_either_file_of_a_pair_may_be_named_and_a_lone_ann_is_reported(load, tmp_path):
    load("mass", "T1\tFinding 0 4\tmass")
    for names in (["n.txt"], ["n.ann"], ["n.ann", "n.txt"]):
        assert [len(each.mentions()) for each in read(*(tmp_path / name for name in names))] == [1]
    (tmp_path / "n.ann").rename(tmp_path / "n.ANN")
    assert [len(each.mentions()) for each in read(tmp_path)] == [1]
    (tmp_path / "other.ann").touch()
    assert ["no .txt file" in (note.problem or "") for note in read_notes([tmp_path])] == [False, True]


def test_plain_spans_are_assessed_and_those_with_an_attribute_are_kept(load):
    lines = "T1\tSign 3 8\tfever\nT2\tSign 14 18\tpain\nE1\tSign:T1 \nE2\tSign:T2 \nA1\tPOLARITY E2 NEG\n"
    record = to_record(ocpipe.load("assertion.yaml")(load("No fever. Has pain.", lines)))
    assert [(each["text"], each["negated"]) for each in record["mentions"]] == [("fever", True), ("pain", True)]
    assert (record["frames"], record["reviewed"]) == ([], [])


def test_events_with_roles_are_frames(load, tmp_path):
    (tmp_path / "annotation.conf").write_text(
        "[events]\n<R>=Drug*:Drug\n!Top\t<R>\n\tToxicity|X\t<INHERIT>, Grade?:<ENTITY>\n"
    )
    lines = (
        "T1\tToxicity 0 4\trash\nT2\tDrug 5 6\ta\nT3\tToxicity 7 11\titch\nE1\tToxicity:T1 Drug2:T2\nE2\tToxicity:T3"
    )
    frames = to_record(load("rash a itch", lines))["frames"]
    assert [[element["role"] for element in frame["elements"]] for frame in frames] == [["Drug"], []]
    assert read_schema(tmp_path / "annotation.conf").frames == {"Toxicity": ("Drug", "Grade")}


def test_the_configuration_declares_the_schema_and_all_that_the_notes_hold(load, tmp_path):
    lines = "T1\tA 0 1\ta\nT2\tB 2 3\tb\nE1\tB:T2 On:T1\nR1\tNear Arg1:T1 Arg2:E1\n*\tSame T1 E1\nA1\tSide T1 left\n"
    output = write("brat", [load("a b", lines + "N1\tReference T1 ICD:C50\t")], tmp_path / "out")
    assert read_schema(output / "annotation.conf").frames == load_schema().frames | {"B": ("On",)}
    assert {
        "\tA",
        "Reviewed_note",
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        "Near\tArg1:<ANY>, Arg2:<ANY>",
        "Same\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive",
        "Side\tArg:<ANY>, Value:left",
    } <= set((output / "annotation.conf").read_text().splitlines())
    assert "\nICD\tDB:<NONE>, <URL>" in (output / "tools.conf").read_text()
