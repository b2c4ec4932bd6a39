import csv
import random

from ocpipe import Document
from ocpipe.pipeline.lexicon import built_in
from tests.annotated import add_frame, add_mention, clinic_note, report
from tests.formats import write


def rows(documents, folder, **options):
    with (write("omop", documents, folder, **options) / "note_nlp.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_an_event_is_a_row_that_exists_only_if_it_is_a_fact(tmp_path):
    events = [row for row in rows([clinic_note()], tmp_path) if row["term_modifiers"].startswith("row=event;")]
    assert [(row["lexical_variant"], row["term_exists"]) for row in events] == [
        ("carcinoma", "Y"),
        ("metastasis", "N"),
        ("Tamoxifen", "Y"),
    ]
    assert {"type=cancer", "modality=fact", "date=2019", "SITE=Breast"} < set(events[0]["term_modifiers"].split(";"))


def test_real_ids_are_kept_and_no_stand_in_is_one_of_them(tmp_path):
    ids = ["a.txt", "-2", "-1", "9007199254740993", "9223372036854775808", "-4"]
    written = dict.fromkeys(row["note_id"] for row in rows(map(report, ids), tmp_path))
    assert list(written) == ["-3", "-2", "-1", "9007199254740993", "-5", "-4"]
    assert (tmp_path / "note_ids.csv").read_text().split()[1:] == ["-3,a.txt", "-5,9223372036854775808"]


def test_every_cell_fits_its_column_in_bytes_and_the_snippet_holds_its_term(tmp_path):
    chance, documents = random.Random(1), []
    for number in range(200):
        text = "".join(chance.choices("a é×🙂", k=chance.randint(1, 900)))
        document = Document(text, str(number))
        begin = chance.randrange(len(text))
        end = min(begin + chance.choice([1, 9, 300]), len(text))
        add_mention(document, begin, end)
        add_frame(document, begin, end, [("SIZE", (0, len(text)))] * 9)
        documents.append(document)
    for row in rows(documents, tmp_path):
        sizes = [len(row[column].encode()) for column in ("snippet", "lexical_variant", "term_modifiers")]
        assert max(sizes[:2]) <= 250
        assert sizes[2] <= 2000
        assert row["lexical_variant"] in row["snippet"]
        assert row["snippet"] in documents[int(row["note_id"])].text


def test_a_crosswalk_fills_the_concept_ids_by_any_code_of_the_concept_itself(tmp_path):
    liver, cancer = (built_in.concepts()[code].facts["ncit"] for code in ("site:liver", "cancer:cancer"))
    codes = [liver, "C0039286", "event:metastasis", "value:size_mm", "section:diagnosis", cancer]
    (tmp_path / "map.csv").write_text("code,concept_id\n" + "".join(f"{code},{n}\n" for n, code in enumerate(codes, 1)))
    found = rows([clinic_note(), report()], tmp_path, crosswalks=(tmp_path / "map.csv",))
    assert [
        (row["lexical_variant"], row["note_nlp_concept_id"]) for row in found if int(row["note_nlp_concept_id"])
    ] == [
        ("liver", "1"),
        ("Tamoxifen", "2"),
        ("metastasis", "3"),
        ("Tamoxifen", "2"),
        ("1.2 cm", "4"),
    ]
    assert {(row["note_id"], row["section_concept_id"]) for row in found} == {("43", "0"), ("42", "5")}
