"""Whatever stops a run, the same command again gives the output of an unbroken one."""

import os
import random
import resource
import signal
import time

import pytest

from ocpipe.pipeline.formats import format_names

EVERY_FORMAT = [f"--to={name}" for name in format_names()]
SLOWLY = [*EVERY_FORMAT, "--batch-size=2", "--workers=2", "--set=faulty.pause=0.02"]


@pytest.fixture
def unbroken(workplace):
    workplace.write_many(120)
    workplace.run(*EVERY_FORMAT, "--workers=1", output="unbroken")
    return workplace.output("unbroken")


def test_kills_at_random_moments(workplace, unbroken):
    chance = random.Random(8)
    for files, whole_group in ((1, True), (30, False), (60, True), (120, False)):
        process = workplace.start(*SLOWLY, start_new_session=True)
        workplace.wait_for_files(files, process)
        time.sleep(chance.random() / 50)
        (os.killpg if whole_group else os.kill)(process.pid, signal.SIGKILL)
        process.communicate()  # returns only when the workers, who share the pipe, have ended too
        assert workplace.output().items() <= unbroken.items()
    workplace.run(*SLOWLY)
    assert workplace.output() == unbroken
    assert workplace.counts()["skipped"] > 100


def test_ctrl_c(workplace, unbroken):
    process = workplace.start(
        *SLOWLY, start_new_session=True, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    workplace.wait_for_files(20, process)
    os.killpg(process.pid, signal.SIGINT)
    assert process.communicate()[0] == "Stopped. Run the same command again to go on.\n"
    assert process.returncode == 130
    workplace.run(*SLOWLY)
    assert workplace.output() == unbroken


def test_full_disk(workplace, unbroken):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    assert "disk is full" in workplace.run(*SLOWLY, status=1, preexec_fn=limit_file_size)
    assert 0 < len(workplace.output()) < len(unbroken)
    workplace.run(*SLOWLY)
    assert workplace.output() == unbroken


def test_a_workers_death_fails_no_note(workplace):
    workplace.write_many(10)
    workplace.write(n004=f"DIE ONCE {workplace.folder / 'died'}")
    workplace.run("--batch-size=1")
    assert (workplace.folder / "died").exists()
    assert workplace.counts() == {"written": 10}


def test_bad_notes_fail_alone_and_are_never_quoted(workplace):
    workplace.write_many(8)
    workplace.write(n001="RAISE zq-marker", n003="CRASH zq-marker", n005="HANG zq-marker")
    printed = workplace.run("--timeout=2", "--to=jsonl", status=1)
    assert workplace.counts() == {"written": 5, "failed": 3}
    errors = workplace.errors()
    assert [(error["note_id"], error["annotator"]) for error in errors] == [(f"n00{n}", "faulty") for n in (1, 3, 5)]
    for error, cause in zip(errors, ("ValueError in process", "exit code -11", "longer than 2 seconds"), strict=True):
        assert cause in error["cause"]
    assert "zq-marker" not in printed
    assert not any(b"zq-marker" in path.read_bytes() for path in (workplace.folder / "out").glob("*.json*"))


def test_two_runs_cannot_share_a_folder(workplace):
    workplace.write(a="First note", b="HANG")
    first = workplace.start("--batch-size=1", "--workers=1", start_new_session=True)
    try:
        workplace.wait_for_files(1, first)
        assert "Another command is using" in workplace.run("--overwrite", status=2)
        assert "xmi/a.xmi" in workplace.output()
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.communicate()
