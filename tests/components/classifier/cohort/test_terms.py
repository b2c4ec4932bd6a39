from ocpipe import Document, to_record
from ocpipe.components.classifier.cohort import terms
from ocpipe.components.classifier.cohort.corpus import Corpus
from ocpipe.components.classifier.cohort.examples import Example
from ocpipe.components.classifier.cohort.findings import Findings
from tests.cohorts import note, study


def test_each_papers_words():
    text = "We’ve started 5-FU & BRCA2 testing; she'll take 20 mg, s/p x biopsies. Can't, didn't."
    assert terms.cleaned(text) == ["started", "fu", "brca2", "testing", "mg", "biopsies", "did"]
    assert terms.stems(text) == ["start", "fu", "brca2", "test", "mg", "biopsi", "did"]
    assert terms.alphabetic(text) == ["started", "testing", "take", "x", "biopsies"]


def test_the_cnn_reads_negation_and_signs():
    kind = study(name="recurrence.yaml").models["K-CNN on words"].features["words"].terms
    read = note("n", "No mass, without pain. ER-positive, PR+, HER2− - pT2")
    assert " ".join(terms.read_terms(read, kind, False)) == "no mass without pain er positive pr + her2 - pt2"


def test_concepts_fall_back_on_local_codes_and_filter_by_type():
    plain = {"cui": None, "code": None, "tui": None, "name": None, "text": "x", "subject": "other"}
    mentions = [plain | {"cui": "C0007097", "tui": "T191"}, plain | {"code": "surgery:x", "tui": "T061"}, plain]
    read = note("n")
    read.findings = Findings.of(to_record(Document("")) | {"mentions": mentions})
    assert terms.read_terms(read, "concepts", False) == ["C0007097", "surgery:x"]
    assert terms.read_terms(read, "semantic_concepts", False) == ["surgery:x"]


def test_a_window_limits_the_terms():
    read = note("n", "one two three")
    read.findings.windows = [(4, 7)]
    assert terms.read_terms(read, "tokens", window=True) == ["two"]
    read.findings.windows = []
    assert terms.read_terms(read, "tokens", window=True) == [terms.NO_KEYWORD]


def test_no_pair_of_words_crosses_from_one_note_to_the_next():
    found, counts = Corpus([Example("p", [note("1", "a b"), note("2", "a")])]).counts("tokens", False, ngrams=2)
    assert dict(zip(found, counts.toarray()[0], strict=True)) == {"a": 2, "b": 1, "a b": 1}
