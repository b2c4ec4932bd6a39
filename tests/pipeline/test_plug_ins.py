"""Annotators of a user's own. Each runs in a process of its own, since a declared type stays declared."""

import json
import subprocess
import sys

import pytest

from ocpipe import Annotator
from ocpipe.typesystem import own

PLUG_IN = """
from ocpipe import Annotator
from ocpipe.typesystem.declaration import ANNOTATION, INTEGER, declare

SCORE = declare("org.example.Score", ANNOTATION, points=INTEGER)

class Scores(Annotator):
    name = "scores"
    adds = (SCORE,)

    def process(self, documents):
        for document in documents:
            if not document.select(SCORE):
                document.add(SCORE, 0, min(4, len(document.text)), **self.features(documents))

    def features(self, documents):
        return {"points": 2}

class Misspelt(Scores):
    def features(self, documents):
        return {"poinst": 2}

class SwayedByTheBatch(Scores):
    def features(self, documents):
        return {"points": len(documents)}
"""


@pytest.fixture
def use(workplace):
    def use(reference):
        (workplace.folder / "faulty.yaml").write_text(f"pipeline: [{reference}]")

    (workplace.folder / "scores.py").write_text(PLUG_IN)
    return use


def python(workplace, *arguments):
    return subprocess.run(
        [sys.executable, *arguments], cwd=workplace.folder, capture_output=True, text=True, check=False
    )


def test_a_type_of_ones_own_reaches_the_record(workplace, use):
    use("scores.py:Scores")
    workplace.write(a="ECOG 2", b="ECOG 2")
    workplace.run("--to=jsonl", "--workers=2", "--batch-size=1")
    found = [json.loads(line)["annotations"] for line in workplace.output()["jsonl/notes.jsonl"].splitlines()]
    assert (
        found == [[{"type": "org.example.Score", "begin": 0, "end": 4, "text": "ECOG", "features": {"points": 2}}]] * 2
    )


def test_a_failure_names_the_authors_own_line(workplace, use):
    use("scores:Misspelt")
    workplace.write(a="ECOG 2")
    assert "called from process (scores.py:14)" in workplace.run(status=1)


@pytest.mark.parametrize(("annotator", "printed"), [("Scores", ""), ("SwayedByTheBatch", "alone than in a batch")])
def test_the_contract_suite_sees_a_type_of_ones_own(workplace, use, annotator, printed):
    use(f"scores:{annotator}")
    done = python(workplace, "-c", "from ocpipe.testing import check_annotator as c; c('faulty.yaml', 'scores')")
    assert (done.returncode != 0, printed in done.stderr) == (bool(printed), True), done.stderr


def test_an_annotator_may_stand_in_the_script_itself(workplace, use):
    use("__main__:Scores")
    work = "import ocpipe; print(len(list(ocpipe.load('faulty.yaml').records(['ECOG'], workers=2))))"
    (workplace.folder / "script.py").write_text(f"{PLUG_IN}\nif __name__ == '__main__':\n    {work}")
    assert python(workplace, "script.py").stdout == "1\n"


def test_a_forgotten_comma_is_named():
    with pytest.raises(TypeError, match="adds must be a tuple"):
        type("Mine", (Annotator,), {"name": "mine", "adds": own.SPAN})
