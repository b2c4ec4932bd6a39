import json
import os

import pytest

from ocpipe import OcpipeError
from ocpipe.pipeline.run.reading import read_run


def test_only_new_changed_and_missing_notes_are_processed_again(workplace):
    formats = ["--to=xmi", "--to=jsonl"]
    workplace.write(b="Old mass", c="Same mass", d="Same lesion", e="Soon broken")
    workplace.run(*formats)
    workplace.write(a="New note", b="Changed mass", e="RAISE")
    (workplace.folder / "out/xmi/d.xmi").unlink()
    printed = workplace.run(*formats, status=1)
    assert "Found 3 mentions, 3 labels." in printed
    assert "changed since an earlier run (2)" in printed
    assert workplace.counts() == {"written": 3, "skipped": 1, "failed": 1}
    workplace.run(*formats, output="fresh", status=1)
    assert workplace.output() == workplace.output("fresh")


def test_notes_that_have_left_the_input_stay_in_the_output(workplace):
    workplace.write(monday="A mass")
    workplace.run("--to=jsonl")
    (workplace.folder / "notes/monday.txt").unlink()
    workplace.write(friday="A lesion")
    assert "not in this input. --overwrite removes it (1)" in workplace.run("--to=jsonl")
    assert [record["note_id"] for record in read_run(workplace.folder / "out")] == ["monday", "friday"]
    assert "not in this input" not in workplace.run("--to=jsonl", "--overwrite")


def test_naming_the_id_column_later_does_not_double_the_notes(workplace):
    (workplace.folder / "export.csv").write_text("ACCESSION,text\nS1,A mass\n")
    assert "add --column note_id=ACCESSION" in workplace.run(source="export.csv")
    printed = workplace.run("--column=note_id=ACCESSION", source="export.csv", status=2)
    assert "--column note_id was null and is now accession" in printed
    assert len(list(read_run(workplace.folder / "out"))) == 1


def test_a_further_format_is_answered_with_the_command_that_adds_it(workplace):
    workplace.write(a="A mass")
    workplace.run()
    printed = workplace.run("--to=xmi", "--to=csv", status=2)
    assert "ocpipe process out/xmi --descriptor convert.yaml --to csv --output NEW_FOLDER" in printed


def test_changed_settings_are_refused_by_name(workplace):
    workplace.write(a="A mass")
    (workplace.folder / "rules.csv").write_text("one")
    workplace.run("--set=faulty.rules=rules.csv")
    before = workplace.output()
    (workplace.folder / "rules.csv").write_text("two")
    changed = ["--set=faulty.label=Other", "--to=jsonl", "--patient-from-ctakes"]
    printed = workplace.run("--set=faulty.rules=rules.csv", *changed, status=2)
    assert "--patient-from-ctakes was false and is now true" in printed
    assert "the content of faulty.rules" in printed
    assert "faulty.label was Word and is now Other" in printed
    assert "--to was [xmi]" in printed
    assert workplace.output() == before


def test_overwrite_removes_only_what_ocpipe_wrote(workplace):
    workplace.write(a="A mass")
    workplace.run("--to=xmi", "--to=brat")
    (workplace.folder / "out/xmi/mine.xmi").write_text("mine")
    workplace.run("--to=jsonl", "--overwrite")
    assert set(workplace.output()) == {"xmi/mine.xmi", "jsonl/notes.jsonl"}


def test_no_run_destroys_a_reviewers_file(workplace):
    workplace.write(a="A mass", b="A lesion")
    workplace.run("--to=brat")
    (workplace.folder / "out/brat/a.ann").write_text("T1\tMine 2 6\tmass\n")
    workplace.write(a="Another text")
    for arguments in (["--to=brat"], ["--to=brat", "--overwrite"], ["--to=jsonl", "--overwrite"]):
        printed = workplace.run(*arguments)
        assert workplace.output()["brat/a.ann"] == b"T1\tMine 2 6\tmass\n"
        assert workplace.output()["brat/a.txt"] == b"A mass"
        assert "a person has changed it" in printed
    assert "brat/b.ann" not in workplace.output()
    workplace.run("--to=brat", "--overwrite")
    assert workplace.output()["brat/a.txt"] == b"A mass"


def test_the_output_cannot_replace_its_own_input(workplace):
    workplace.write(a="A mass")
    workplace.run("--to=brat")
    assert "lies where the output would go" in workplace.run("--overwrite", source="out/brat", status=2)


def test_files_from_no_known_run_are_not_replaced(workplace):
    workplace.write(a="A mass")
    (workplace.folder / "out/xmi").mkdir(parents=True)
    (workplace.folder / "out/xmi/a.xmi").write_text("theirs")
    assert "from no known run" in workplace.run(status=2)


def test_awkward_and_repeated_ids(workplace):
    ids = ["../x", "/etc/y", "Ab", "aB", "007", "nul", "z" * 400, "index", "twice", "twice", "copy", "copy"]
    rows = [{"note_id": note_id, "text": "Same" if note_id == "copy" else f"Note {n}"} for n, note_id in enumerate(ids)]
    (workplace.folder / "notes.jsonl").write_text("\n".join(map(json.dumps, rows)))
    workplace.run("--to=xmi", source="notes.jsonl", status=1)
    assert workplace.counts() == {"written": 9, "skipped": 1, "failed": 2}
    assert [(error["note_id"], "have this id" in error["cause"]) for error in workplace.errors()] == [("twice", True)]
    assert len({name.lower() for name in os.listdir(workplace.folder / "out/xmi") if name.endswith(".xmi")}) == 9  # noqa: PTH208
    texts = {record["note_id"]: record["text"] for record in read_run(workplace.folder / "out")}
    assert texts.keys() == set(ids) - {"twice"}


def test_a_run_of_tables_alone_can_be_read_back(workplace):
    workplace.write(a="A mass")
    assert "Found 1 mention, 1 label." in workplace.run("--to=csv")
    assert [record["mentions"][0]["text"] for record in read_run(workplace.folder / "out")] == ["A"]


def test_a_worker_has_one_thread(workplace):
    workplace.write(a="A mass")
    workplace.run("--to=jsonl", env=os.environ | {"OMP_NUM_THREADS": "8"})
    assert next(read_run(workplace.folder / "out"))["labels"][0]["value"] == "1"


def test_nothing_is_written_where_nothing_can_start(workplace):
    assert "holds no notes" in workplace.run(status=2)
    assert "no file or folder absent" in workplace.run(source="absent", status=2)
    assert not (workplace.folder / "out").exists()


def test_an_unfinished_or_newer_run_is_not_read(workplace):
    workplace.write(a="A mass")
    workplace.run("--to=jsonl")
    records = workplace.folder / "out/jsonl/notes.jsonl"
    records.write_text(records.read_text().replace('"format_version":1', '"format_version":2'))
    with pytest.raises(OcpipeError, match="format version 2"):
        list(read_run(workplace.folder / "out"))
    (workplace.folder / "out/run.json").write_text('{"status": "running"}')
    with pytest.raises(OcpipeError, match="has not finished"):
        read_run(workplace.folder / "out")


def test_a_run_is_read_by_many_at_once_and_not_from_leftovers(workplace):
    workplace.write(a="A mass", b="A lesion")
    workplace.run("--to=csv")
    (workplace.folder / "out/xmi").mkdir()
    (workplace.folder / "out/xmi/mine.xmi").write_text("mine")
    pairs = zip(read_run(workplace.folder / "out"), read_run(workplace.folder / "out"), strict=True)
    assert [(one["note_id"], other["note_id"]) for one, other in pairs] == [("a", "a"), ("b", "b")]
    assert [path.name for path in (workplace.folder / "out/.ocpipe").glob("ledger*")] == ["ledger.sqlite"]


def test_a_folder_that_cannot_be_made_is_named(workplace):
    workplace.write(a="A mass")
    assert "faulty.py/out cannot be written" in workplace.run(output="faulty.py/out", status=2)


@pytest.mark.parametrize("given", ["notes", "notes/a.txt"])
def test_the_input_is_not_taken_for_a_run(workplace, given):
    workplace.write(a="A mass")
    with pytest.raises(OcpipeError, match="Run ocpipe process on the notes first"):
        read_run(workplace.folder / given)


def test_a_run_is_not_read_past_its_reviewers_corrections(workplace):
    workplace.write(a="A mass", b="A lesion")
    workplace.run("--to=brat")
    assert len(list(read_run(workplace.folder / "out"))) == 2
    (workplace.folder / "out/brat/b.ann").write_text("")
    with pytest.raises(OcpipeError, match=r"b.ann was corrected after the run.*ocpipe process \S*out/brat --output"):
        read_run(workplace.folder / "out")
    assert "a reviewer has corrected or marked (1)" in workplace.run(source="out/brat", output="corrected")
