import pytest

from ocpipe import Annotator
from ocpipe.pipeline.registry import built_in_annotators
from ocpipe.testing import check_annotator
from ocpipe.typesystem import ctakes, own

# What stands before an annotator that is not in frames.yaml, and its settings.
PIPELINES = {
    "keyword_window": "[keyword_window]",
    "lexical_unit_keywords": "[sentences, lexical_unit_keywords]",
    "spacy": "[spacy: {model: blank, tokens: true}]",
    "tokens": "[tokens]",
    "weak_labeller": "[sentences, keyword_window, weak_labeller]",
}
# Texts for an annotator that finds nothing in the suite's own.
TEXTS = {"amendments": ["FINAL DIAGNOSIS:\nLeft breast, biopsy: Carcinoma.\nADDENDUM: The side is corrected to right."]}


# The classifier needs a trained model, so its own tests run the suite.
@pytest.mark.parametrize("name", sorted(built_in_annotators().keys() - {"classifier"}))
def test_built_in_annotator(name, tmp_path):
    if name == "spacy":
        pytest.importorskip("spacy").blank("en").to_disk(tmp_path / "blank")
    (tmp_path / "d.yaml").write_text(f"pipeline: {PIPELINES[name]}" if name in PIPELINES else "extends: frames.yaml")
    check_annotator(tmp_path / "d.yaml", name, texts=TEXTS.get(name, ()))


class Doubles(Annotator):
    name = "doubles"
    adds = (own.SPAN,)

    def process(self, documents):
        for document in documents:
            document.add(own.SPAN, 0, 0)


class Undeclared(Doubles):
    adds = (ctakes.SENTENCE,)


class SwayedByTheBatch(Doubles):
    def process(self, documents):
        for document in documents:
            document.add(own.SPAN, 0, 0, label=str(len(documents)))


@pytest.mark.parametrize(
    ("annotator", "fault"), [("Doubles", "its own output"), ("Undeclared", "declare"), ("SwayedByTheBatch", "batch")]
)
def test_the_suite_finds_faults(annotator, fault, tmp_path):
    (tmp_path / "d.yaml").write_text(f"pipeline: ['{__name__}:{annotator}']")
    with pytest.raises(AssertionError, match=fault):
        check_annotator(tmp_path / "d.yaml", "doubles")
