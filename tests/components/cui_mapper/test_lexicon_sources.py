import json

import pytest
from click.testing import CliRunner
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from ocpipe import OcpipeError
from ocpipe.cli import main
from ocpipe.components.cui_mapper.build import open_lexicons
from ocpipe.components.cui_mapper.concept import IGNORED, Concept
from ocpipe.components.cui_mapper.matcher import find_matches


def conso(cui, text, language="ENG", source="NCI", status="S", suppress="N"):
    return f"{cui}|{language}|{status}|L1|PF|S1|Y|A1||||{source}|PT|X{cui[-1]}|{text}|0|{suppress}||\n"


UMLS = {
    "META/MRCONSO.RRF": conso("C0000001", "Growth, Odd", source="MSH")
    + conso("C0000001", "Oddoma", status="P")
    + conso("C0000001", "oddome étrange", language="FRE")
    + conso("C0000001", "old name", suppress="O")
    + conso("C0000002", "Fixitol", source="RXNORM", status="P"),
    "META/MRSTY.RRF": "C0000001|T191|B2|Neoplastic Process|AT1||\nC0000002|T109|A1|x|AT2||\nC0000002|T121|A1|x|AT3||",
}
THESAURUS = (
    "C12\t<http://x#C12>\tC1\tOddoma|Odd Growth\tA growth.\t\t\tNeoplastic Process\t\n"
    "C13\t<http://x#C13>\tC1\tFixitol\t\t\t\tAmino Acid, Peptide, or Protein|Pharmacologic Substance\t\n"
    "C14\t<http://x#C14>\tC1\tOld Name\t\t\tRetired_Concept\tFinding\t\n"
)
OBO = """format-version: 1.2

[Term]
id: DOID:1
name: oddoma ! a comment
synonym: "odd \\"big\\" growth" EXACT []
synonym: "swelling" BROAD []
xref: UMLS_CUI:C0000001 {source="x"}
xref: UMLS_CUI:C0000007
is_a: DOID:162 ! cancer

[Term]
id: DOID:2
name: old name
is_obsolete: true

[Typedef]
id: part_of
name: swelling
"""
TUMOUR = {"code": "ODD", "name": "Oddoma, NOS", "level": 2, "externalReferences": {"UMLS": ["CL12"]}, "children": {}}


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Writes files, runs `lexicon build`, and gives the result of the command."""
    monkeypatch.chdir(tmp_path)

    def run(files, *arguments):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return CliRunner().invoke(main, ["lexicon", "build", "--output", "out.lexicon", *(arguments or files)])

    return run


def found(text, *lexicons):
    [matches] = find_matches([text], open_lexicons(lexicons or ["out.lexicon"]))
    return {text[begin:end]: list(concepts) for begin, end, concepts in matches if concepts != (IGNORED,)}


def test_a_name_of_umls_itself_takes_its_code_from_another_row(build):
    own = conso("C0000001", "Oddoma", source="MTH", status="P").replace("X1", "NOCODE")
    lone = conso("C0000002", "Fixitol", source="MTH", status="P").replace("X2", "NOCODE")
    build({"MRCONSO.RRF": own + conso("C0000001", "Odd growth") + lone})
    assert found("oddoma, fixitol") == {
        "oddoma": [Concept("Oddoma", "C0000001", (), "X1", "NCI")],
        "fixitol": [Concept("Fixitol", "C0000002")],
    }


@pytest.mark.parametrize("sources", [["."], ["META"], ["META/MRCONSO.RRF"], list(UMLS)])
def test_umls(build, sources):
    assert build(UMLS, *sources).output.startswith("2 concepts with 3 names")
    assert found("odd growths; FIXITOL; old name; oddome étrange") == {
        "odd growths": [Concept("Oddoma", "C0000001", ("T191",), "X1", "NCI")],
        "FIXITOL": [Concept("Fixitol", "C0000002", ("T109", "T121"), "X2", "RXNORM")],
    }


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        (["--source", "msh,RXNORM"], ["odd growth", "fixitol"]),
        (["--language", "FRE"], ["oddome etrange"]),
        (["--type", "drug"], ["fixitol"]),
    ],
)
def test_umls_filters(build, options, kept):
    build(UMLS, "META", *options)
    assert list(found("odd growth; oddoma; fixitol; oddome etrange")) == kept


def test_nci_thesaurus_with_its_cui_map(build):
    files = {"nci_code_cui_map.dat": "C12|C0000001|Oddoma|Oddoma|\nC13|CL99|a|b|\n", "Thesaurus.txt": THESAURUS}
    build(files)
    for lexicons in (["out.lexicon"], files):
        assert found("odd growth; fixitol; old name", *lexicons) == {
            "odd growth": [Concept("Oddoma", "C0000001", ("T191",), "C12", "NCI")],
            "fixitol": [Concept("Fixitol", "", ("T116", "T121"), "C13", "NCI")],
        }


def test_obo(build):
    build({"d.obo": OBO})
    concepts = [Concept("oddoma", cui, ("T191",), "DOID:1", "DOID") for cui in ("C0000001", "C0000007")]
    assert found("oddoma; odd big growth; swelling; old name") == {"oddoma": concepts, "odd big growth": concepts}


@pytest.mark.parametrize(
    "tree", [[TUMOUR], {"ROOT": {"code": "R", "name": "Tissue", "level": 0, "children": {"ODD": TUMOUR}}}]
)
def test_oncotree(build, tree):
    build({"tree.json": json.dumps(tree)})
    assert found("oddoma tissue") == {"oddoma": [Concept("Oddoma, NOS", "", ("T191",), "ODD", "ONCOTREE")]}


def test_bsv_in_all_its_forms(build):
    build({"a.bsv": "// note\n5|odd growth\r\nC00000005||oddoma|Oddoma\n# note\nX9|T121|fixitol\n", "t.bsv": "05|191"})
    assert found("odd growth; fixitol") == {
        "odd growth": [Concept("Oddoma", "C0000005", ("T191",))],
        "fixitol": [Concept("fixitol", "", ("T121",), "X9", "a")],
    }


@pytest.mark.parametrize(
    "table",
    [
        "cui,name,synonyms,tui\nC0000001,Oddoma,odd growth|other,T191\n",
        'Our terms\n\nCUI;Name;Synonyms;Semantic Type\nc0000001;Oddoma;"other; odd growth";Neoplastic Process\n',
        "cui\tkind\tname\tsynonyms\nC0000001\tneoplasm(multi-CUI)\tOddoma\t\nC0000001\t\tOdd growth\t\n",
        "term,preferred_name,cui,tui\nodd growth,Oddoma,C0000001,191\n".encode("utf-16"),
        "Concept,Synonym 1,Synonym 2,Term Type,CUI,Kind\nOddoma,NA,odd growth,an,C0000001,Cancer.\n",
        "CUI,Description,Abbreviations,TUI\nC0000001,Oddoma,t(9;22); odd growth,T191\n",
    ],
)
def test_tables_as_people_write_them(build, table):
    build({"terms.csv": table})
    assert found("an odd growth") == {"odd growth": [Concept("Oddoma", "C0000001", ("T191",))]}


def test_an_empty_cell_as_r_writes_it_is_no_name_and_a_karyotype_is_one(build):
    build({"terms.csv": "name,synonyms\noddoma,NA\nsodium,Na\nPhiladelphia,t(9;22) fusion; Ph1\n"})
    names = {text: [concept.name for concept in concepts] for text, concepts in found("NA, t(9;22) fusion").items()}
    assert names == {"NA": ["sodium"], "t(9;22) fusion": ["Philadelphia"]}


def test_a_table_can_add_names_to_built_in_concepts_and_concepts_to_built_in_categories(build):
    build({"t.csv": "code,cui,name\ncancer-drug:tamoxifen,,tam\n,C0025202,mela\ncancer-drug:zex,,zexitinib\n"})
    assert found("tam, mela, zexitinib") == {
        "tam": found("tamoxifen", "oncology")["tamoxifen"],
        "mela": [Concept("mela", "C0025202", ("T191",), "cancer:melanoma", "OCPIPE")],
        "zexitinib": [Concept("zexitinib", "", ("T121",), "cancer-drug:zex", "t")],
    }


@pytest.mark.parametrize("lexicons", [["t.csv", "oncology"], ["out.lexicon", "oncology"], ["both.lexicon"]])
def test_the_first_source_overrides_and_ignores_names_however_they_are_combined(build, lexicons):
    build({"t.csv": "name,kind\npsa,\nmargin,ignore\ntumor registry,Ignore\nALL,ignore\n"})
    build({}, "t.csv", "oncology", "--output", "both.lexicon")
    concepts = found("PSA; margins; tumor registry; SHE HAS ALL; resection margin; tumor", *lexicons)
    codes = {text: concept.code for text, (concept,) in concepts.items()}
    assert codes == {"PSA": "psa", "resection margin": "finding:surgical-margin", "tumor": "neoplasm:tumor"}


def test_names_that_can_never_match_are_counted(build):
    assert "Left out: 2 names" in build({"t.csv": "name\noddoma\n7+3\nX\n"}).output


def test_a_table_in_capitals_keeps_only_the_shortest_names_as_acronyms(build):
    build({"terms.csv": "NAME\nLUNG\nODDOMA\nALL\n"})
    assert list(found("all lung, oddoma")) == ["lung", "oddoma"]


def test_the_built_in_lexicon_keeps_its_guards_when_built_with_another(build):
    build({"terms.csv": "name\noddoma\n"}, "oncology", "terms.csv")
    assert list(found("Seen in the ER with an oddoma and melanoma")) == ["oddoma", "melanoma"]


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({}, ["nothing.csv"], "no file or folder nothing.csv"),
        ({}, ["."], "is not MRCONSO.RRF"),
        (UMLS, ["META", "--source", "SNOMED"], "no source SNOMED. It has: MSH, NCI, RXNORM"),
        (UMLS, ["META", "--type", "T023"], "no concept of the types that --type asks for"),
        ({"t.csv": "name\n7+3\n"}, [], "would be empty"),
        ({"MRCONSO.RRF": UMLS["META/MRCONSO.RRF"][:-20]}, [], "line 5: expected 18 columns"),
        ({"Thesaurus.txt": THESAURUS[:-40]}, [], "line 3: expected 8 columns"),
        ({"map.dat": "C12|C0000001|a|b|"}, [], "together with"),
        ({"t.json": '{"a": '}, [], "not valid JSON"),
        ({"t.json": '{"a": 1}'}, [], "not OncoTree"),
        ({"a.bsv": "1|one|two"}, [], "line 1: expected CUI|text"),
        ({"t.csv": "a,b\n1,2\n"}, [], "has no column 'name'. Put that word above the terms"),
        ({"t.csv": "name\n"}, [], "has no concepts"),
        ({"t.csv": "name,tui\noddoma,lump\n"}, [], "line 2: 'lump' is no semantic type"),
        ({"t.csv": 'name,synonyms\npaclitaxel,"Taxol, Onxol"\n'}, [], "Put | between the synonyms"),
        ({"t.csv": "name\noddoma\n"}, ["t.csv", "--source", "NCI"], "no SOURCE is UMLS"),
        ({"t.csv": "name\noddoma\n"}, ["t.csv", "--output", "t.csv"], "is no lexicon, so it is left alone"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(build, tmp_path, files, arguments, message):
    result = build(files, *arguments)
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert not (tmp_path / "out.lexicon").exists()


def test_a_built_lexicon_is_mapped_and_not_copied(build):
    build(UMLS, "META")
    [lexicon] = open_lexicons(["out.lexicon"])
    assert not lexicon.keys.flags.owndata
    assert not lexicon.keys.flags.writeable


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"format": "pt"}, "but no lexicon"),
        ({"version": "99"}, "has format version 99"),
    ],
)
def test_a_foreign_lexicon_is_refused(build, changed, message):
    build(UMLS, "META")
    with safe_open("out.lexicon", "numpy") as file:
        save_file(load_file("out.lexicon"), "other.lexicon", file.metadata() | changed)
    with pytest.raises(OcpipeError, match=message):
        open_lexicons(["other.lexicon"])


OWN_TERMS = {"own.csv": "name,code,kind\nmelanoma,M1,cancer\nfever,,ignore\n"}


@pytest.mark.parametrize("changed", [{"rules": "0"}, {"guards": " gone"}])
def test_a_lexicon_built_under_other_rules_opens_whole(build, changed):
    text = "Melanoma, fever and oddoma. All nodes are benign. Seen in the ER. She has ALL."
    build(OWN_TERMS | UMLS, "own.csv", "META", "oncology")
    arrays = load_file("out.lexicon")
    arrays["keys"] = arrays["keys"] // 2  # as other rules would have hashed them
    with safe_open("out.lexicon", "numpy") as file:
        save_file(arrays, "old.lexicon", file.metadata() | changed)
    expected = found(text)
    assert {"Melanoma", "oddoma", "ALL"} <= expected.keys()
    assert expected.keys().isdisjoint({"fever", "All", "ER"})
    assert found(text, "old.lexicon") == expected


def test_a_built_lexicon_can_be_built_again_in_its_own_place(build):
    build(OWN_TERMS | UMLS, "own.csv", "META", "oncology")
    before = load_file("out.lexicon")
    assert build({}, "out.lexicon").exit_code == 0
    after = load_file("out.lexicon")
    assert {name: array.tobytes() for name, array in after.items()} == {n: a.tobytes() for n, a in before.items()}


def test_a_truncated_lexicon_is_refused(build, tmp_path):
    build(UMLS, "META")
    path = tmp_path / "out.lexicon"
    path.write_bytes(path.read_bytes()[:-5])
    with pytest.raises(OcpipeError, match="cut short"):
        open_lexicons(["out.lexicon"])


@pytest.mark.parametrize(
    ("source", "text", "cui"),
    [
        ("disease-ontology/DO_cancer_slim.obo", "haemangiosarcomas", "C0018923"),
        ("uberon/uberon-efo-slim.obo", "liver", "C0023884"),
        ("oncotree/oncotree_2025_10_03.json", "melanoma", "C0025202"),
        ("format-samples/tinyDict.bsv", "indirect bilirubin", "C0036808"),
        ("format-samples/MRCONSO.RRF", "1,2-dipalmitoylphosphatidylcholine", "C0000039"),
        ("ncit-neoplasm-core/Neoplasm_Core_Mappings_NCIm_Terms.open.csv", "acanthomas", "C0846967"),
        ("cui_reference.tsv", "mesna", "C0000294"),
    ],
)
def test_real_terminologies(shared, source, text, cui):
    assert found(text, str(shared / "terminology" / source))[text][0].cui == cui


def test_a_table_that_excel_saved_is_read_in_the_encoding_that_is_named(build):
    files = {"terms.csv": "name\nSézary cell\n".encode("cp1252")}
    assert "--encoding" in build(files).output
    build(files, "terms.csv", "--encoding", "windows-1252")
    assert found("Sezary cells")["Sezary cells"][0].name == "Sézary cell"
