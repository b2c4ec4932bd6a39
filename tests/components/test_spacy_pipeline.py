import pytest
import spacy

import ocpipe
from ocpipe import Document, OcpipeError, to_record
from ocpipe.testing import check_annotator
from ocpipe.typesystem import ctakes, own


@pytest.fixture(scope="module")
def descriptor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spacy")
    nlp = spacy.blank("en")
    nlp.add_pipe("textcat_multilabel").add_label("pathology")
    nlp.initialize()
    nlp.add_pipe("entity_ruler").add_patterns(
        [
            {"label": "CANCER", "pattern": "carcinoma", "id": "C0007097"},
            {"label": "DRUG", "pattern": "osimertinib", "id": "local-7"},
        ]
    )
    nlp.add_pipe("span_ruler").add_patterns([{"label": "SITE", "pattern": "breast"}])
    nlp.to_disk(folder / "model")
    (folder / "ours.yaml").write_text("pipeline:\n  - spacy: {model: model}\n  - assertion\n")
    return folder / "ours.yaml"


def test_entities_become_mentions_that_assertion_assesses(descriptor):
    record = to_record(ocpipe.load(descriptor)("🙂 No carcinoma.\r\n On osimertinib for breast pain."))
    assert [(m["text"], m["type"], m["cui"], m["code"], m["negated"]) for m in record["mentions"]] == [
        ("carcinoma", "CANCER", "C0007097", None, True),
        ("osimertinib", "DRUG", None, "local-7", False),
    ]
    assert [(span["begin"], span["end"]) for span in record["sentences"]] == [(0, 15), (18, 49)]
    assert [label["name"] for label in record["labels"]] == ["pathology"]


def test_span_groups_and_tokens_on_request_and_components_left_out(descriptor):
    settings = {"spacy.spans": ["ruler"], "spacy.tokens": True, "spacy.disable": ["entity_ruler"]}
    document = ocpipe.load(descriptor, settings)("breast\n carcinoma")
    assert [mention.label for mention in document.mentions()] == ["SITE"]
    assert [(token.begin, token.end) for token in document.select(ctakes.BASE_TOKEN)] == [(0, 6), (8, 17)]


def test_reviewed_text_gets_no_new_mention(descriptor):
    document = Document("carcinoma or carcinoma")
    document.add(own.REVIEWED, 0, 9)
    assert [mention.begin for mention in ocpipe.load(descriptor)(document).mentions()] == [13]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"spacy.model": "no_such_model"}, "cannot load"),
        ({"spacy.disable": ["span_rule"]}, "Did you mean 'span_ruler'"),
    ],
)
def test_a_wrong_setting_is_named(descriptor, settings, message):
    with pytest.raises(OcpipeError, match=message):
        ocpipe.load(descriptor, settings)


def test_contract(descriptor):
    # The last digits of spaCy's own scores depend on the batch.
    check_annotator(descriptor, "spacy", {"spacy.tokens": True, "spacy.disable": ["textcat_multilabel"]})
