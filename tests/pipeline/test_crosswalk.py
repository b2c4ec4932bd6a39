import pytest

from ocpipe import OcpipeError
from ocpipe.pipeline.crosswalk import ICDO_MORPHOLOGY, ICDO_TOPOGRAPHY, OMOP, SNOMED, read_crosswalks


@pytest.fixture
def read(tmp_path):
    def crosswalk(*contents):
        paths = [tmp_path / f"map{number}.csv" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content)
        return read_crosswalks(paths)

    return crosswalk


def test_one_column_may_hold_both_axes_in_any_spelling(read):
    crosswalk = read("NCIt Code;ICD-O-3\nc11;c001\nNCIT:C22;M-80011\nC33;\n")
    assert crosswalk.find(ICDO_TOPOGRAPHY, "C11") == "C00.1"
    assert crosswalk.find(ICDO_MORPHOLOGY, "C22") == "8001/1"
    assert crosswalk.find(ICDO_MORPHOLOGY, "C11", "C33", None) == ""


def test_the_most_specific_code_that_is_mapped_and_the_first_file_win(read):
    crosswalk = read("ncit,icdo3\nC22,8002/3\n", "ncit,icdo3\nC22,8003/3\nC33,8004/3\n")
    assert crosswalk.find(ICDO_MORPHOLOGY, "C11", "C22", "C33") == "8002/3"


def test_a_preferred_term_beats_a_synonym_and_an_obsolete_one_does_not_count(read):
    rows = "8001/3,SY,C11\n8001/3,SY,C11\n8002/3,PT,C11\n8003/3,IS,C22\n"
    crosswalk = read("icdo3,term_type,ncit_code\n" + rows)
    assert crosswalk.find(ICDO_MORPHOLOGY, "C22", "C11") == "8002/3"


def test_of_two_equal_codes_that_nearest_the_broader_concepts_wins(read):
    crosswalk = read("ncit,icdo3\nC11,8001/3\nC11,8991/3\nC22,8990/3\n")
    assert crosswalk.find(ICDO_MORPHOLOGY, "C11") == "8001/3"
    assert crosswalk.find(ICDO_MORPHOLOGY, "C11", "C22") == "8991/3"


def test_each_row_may_map_from_a_code_of_any_of_our_kinds(read):
    crosswalk = read("code,cui,concept_id,snomed\nsite:lung,,1,\n,C0000005,2,77\n")
    assert crosswalk.systems == {OMOP, SNOMED}
    assert [crosswalk.find(OMOP, code) for code in ("site:lung", "C0000005")] == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,icdo3\nlung,C00.1\n", "needs a column 'ncit_code'"),
        ("ncit,name\nC11,lung\n", "no column of codes to map to"),
        ("ncit,icdo3\n", "maps no code"),
        ("ncit,icdo3\nC11,Mar-01\n", "line 2, column 'icdo3'.*spreadsheet"),
        ("ncit,snomed\nC11,9.0E+17\n", "line 2, column 'snomed'.*spreadsheet"),
    ],
)
def test_a_bad_map_is_refused_with_the_cause(read, content, message):
    with pytest.raises(OcpipeError, match=message):
        read(content)
