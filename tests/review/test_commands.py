import csv
import json
import shutil
from pathlib import Path

import pytest

from ocpipe.review.gold import read_passages

SAMPLE = Path(__file__).parents[2] / "corpora" / "sample"
TEXT = "There is a 2.5 cm mass in the left breast. No evidence of carcinoma."


def frame(name, trigger, **elements):
    def span(words):
        return {"begin": TEXT.index(words), "end": TEXT.index(words) + len(words)}

    return {"frame": name, **span(trigger), "elements": [{"role": r, **span(w)} for r, w in elements.items()]}


MASS = frame("TUMOR_DESCRIPTION", "mass", SIZE="2.5 cm", LOCATION="left breast")
CARCINOMA = frame("CANCER_DIAGNOSIS", "carcinoma", POLARITY="No")
FIRST = {"note_id": "n", "begin": 0, "text": TEXT[:42], "frames": [MASS]}
SECOND = {"note_id": "n", "begin": 43, "text": TEXT[43:], "frames": [CARCINOMA]}


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def counts(setting="End to end", of="elements"):
    """Gold, said and right."""
    wanted = (setting, "exact", of, "", "")
    row = next(row for row in rows("scores.csv") if tuple(row.values())[:5] == wanted)
    return tuple(int(row[column]) for column in ("gold", "said", "right"))


def evaluate(command, *arguments, **options):
    return command("evaluate", "frames", *arguments, "--scores", "scores.csv", **options)


def test_the_shipped_model_on_passages(command, write_jsonl):
    printed = evaluate(command, write_jsonl("gold.jsonl", FIRST, SECOND))
    assert counts() == counts("From gold triggers") == (3, 3, 3)
    assert "Element errors: none." in printed


def test_only_the_labelled_passage_of_a_whole_note_is_scored(command, write_jsonl):
    notes = write_jsonl("notes.jsonl", {"note_id": "n", "text": TEXT})
    evaluate(command, write_jsonl("gold.jsonl", SECOND), "--notes", notes)
    assert counts(of="triggers") == counts() == (1, 1, 1)


def test_gold_triggers_are_given_even_where_the_model_finds_others(command, write_jsonl):
    gold = FIRST | {"frames": [MASS | {"frame": "CANCER_DIAGNOSIS"}]}
    printed = evaluate(command, write_jsonl("gold.jsonl", gold), "--errors", "errors.csv")
    assert counts() == (2, 2, 0)
    assert counts("From gold triggers")[2] > 0
    assert (rows("errors.csv")[0]["kind"], rows("errors.csv")[0]["said_text"]) == ("wrong label", "mass")
    assert "breast" not in printed


def test_labels_that_the_model_cannot_give_are_named(command, write_jsonl):
    frames = [MASS | {"frame": "Sign"}, frame("TUMOR_DESCRIPTION", "mass", Side="left")]
    printed = evaluate(command, write_jsonl("gold.jsonl", FIRST | {"frames": frames}))
    assert "schema lacks it: Sign (1)" in printed
    assert "schema lacks it: Side of TUMOR_DESCRIPTION (1)" in printed


def test_a_run_without_text_or_some_notes(command, write_jsonl):
    gold = write_jsonl("gold.jsonl", FIRST, SECOND | {"note_id": "other"})
    printed = evaluate(
        command, gold, "--predicted", write_jsonl("run.jsonl", {"note_id": "n", "frames": [MASS, CARCINOMA]})
    )
    assert counts() == (3, 2, 2)
    assert "count as missed (1)" in printed


def test_two_reviewers_are_compared_where_both_have_looked(command, write_jsonl):
    whole = {"note_id": "n", "text": TEXT, "pre_annotated": True}
    sizeless = MASS | {"elements": MASS["elements"][1:]}
    first = write_jsonl("a.jsonl", whole | {"frames": [MASS, CARCINOMA], "reviewed": [{"begin": 0, "end": 68}]})
    second = write_jsonl("b.jsonl", whole | {"frames": [sizeless], "reviewed": [{"begin": 0, "end": 42}]})
    evaluate(command, first, "--compare", second)
    assert (counts(of="triggers"), counts()) == ((1, 1, 1), (2, 1, 1))
    evaluate(command, second, "--compare", first)
    assert counts() == counts("On shared triggers") == (1, 2, 1)


@pytest.mark.parametrize(
    ("option", "other", "cause"),
    [
        ("--compare", SECOND, "no text that both"),
        ("--compare", FIRST | {"text": TEXT[:42].upper()}, "two different texts"),
        ("--predicted", FIRST | {"note_id": "m"}, "no note of the gold"),
        ("--notes", {"note_id": "m", "text": TEXT}, "lacks 1"),
        ("--notes", {"note_id": "n", "text": "Seen today. " + TEXT}, "do not stand at their offsets"),
    ],
)
def test_sides_that_do_not_fit_are_refused(command, write_jsonl, option, other, cause):
    gold = write_jsonl("gold.jsonl", FIRST)
    assert cause in evaluate(command, gold, option, write_jsonl("other.jsonl", other), status=2)


def test_an_input_is_not_overwritten_by_the_list_of_errors(command, write_jsonl, tmp_path):
    (tmp_path / "notes.csv").write_text("note_id,patient_id\nn,p\n")
    options = ["--metadata", "notes.csv", "--errors", "notes.csv"]
    assert "would be overwritten" in evaluate(command, write_jsonl("gold.jsonl", FIRST), *options, status=2)


def test_a_wrong_model_folder_is_named_as_such(command, write_jsonl):
    printed = evaluate(command, write_jsonl("gold.jsonl", FIRST), "--model", "nowhere", status=2)
    assert "nowhere is no frame model" in printed
    assert command("select", SAMPLE, "--count", 1, "--model", "nowhere", status=2) == printed


def test_one_id_for_two_texts_is_refused(command, write_jsonl):
    gold = write_jsonl("gold.jsonl", FIRST, {"note_id": "n", "begin": 0, "text": "A nodule.", "frames": []})
    assert "two different texts" in evaluate(command, gold, status=2)


def test_select_review_and_select_again(command, tmp_path):
    command("select", SAMPLE, "--count", 12, "--patient-from-folder", "--output", "first")
    chosen = [json.loads(line) for line in (tmp_path / "first" / "selection.jsonl").read_text().splitlines()]
    pages = sorted((tmp_path / "first" / "brat").glob("*.txt"))
    assert [page.read_text() for page in pages] == [row["text"] for row in chosen]
    assert len({row["text"] for row in chosen}) == 12
    for row in chosen:
        assert (SAMPLE / f"{row['source_note_id']}.txt").read_text().startswith(row["text"], row["source_begin"])
    assert sum("\nE1\t" in page.with_suffix(".ann").read_text() for page in pages) >= 8

    assert "no text there is marked" in evaluate(command, "first", status=2)
    for page in pages[:10]:
        with page.with_suffix(".ann").open("a") as file:
            file.write(f"T900\tReviewed_note 0 1\t{page.read_text()[0]}\n")
    patients = [passage.patient_id for passage in read_passages([tmp_path / "first"])]
    assert patients == 2 * [row["patient_id"] for row in chosen[:10]]  # for frames, and for events
    assert "Element errors: none" in evaluate(command, "first")
    shutil.copytree(tmp_path / "first" / "brat", tmp_path / "copy")
    assert "Passages: 10." in evaluate(command, "first", "--compare", "copy")

    assert "reviewer's work" in command("select", SAMPLE, "--count", 5, "--output", "first", status=2)
    command("select", SAMPLE, "--count", 12, "--labelled", "first", "--output", "second")
    again = {page.read_text() for page in (tmp_path / "second" / "brat").glob("*.txt")}
    assert len(again) == 12
    assert not again & {row["text"] for row in chosen[:10]}


def test_a_scanned_sentence_is_pre_annotated_whole(command, tmp_path):
    scanned = (
        "Slices of. the gland show fat. The cut face of. the lobe is tan. No cysts or firm nodular. lesions are seen."
    )
    (tmp_path / "scan.txt").write_text(scanned)
    assert "ocpipe train frames pages" in command("select", "scan.txt", "--count", 1, "--output", "pages")
    [page] = (tmp_path / "pages" / "brat").glob("*.ann")
    assert page.with_suffix(".txt").read_text() == "No cysts or firm nodular. lesions are seen."
    assert "Negated E1" in page.read_text()
