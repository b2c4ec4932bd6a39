import random

import pytest

import ocpipe
from ocpipe import Document, OcpipeError, to_record
from ocpipe.components.cui_mapper import CuiMapper
from ocpipe.typesystem import ctakes, own


def mapper(**settings):
    annotator = CuiMapper(**settings)
    annotator.prepare()
    return annotator


@pytest.fixture(scope="module")
def oncology():
    return mapper()


def mentions(annotator, document, *fields):
    document = Document(document) if isinstance(document, str) else document
    annotator.process([document])
    return [tuple(mention[field] for field in ("text", *fields)) for mention in to_record(document)["mentions"]]


def test_mentions_have_ctakes_types_and_concepts(oncology):
    assert mentions(oncology, "Carcinoma in the liver; Nolvadex, FOLFOX.", "type", "cui", "tui", "name", "code") == [
        ("Carcinoma", "DiseaseDisorderMention", "C0007097", "T191", "Carcinoma", "cancer:carcinoma"),
        ("liver", "AnatomicalSiteMention", "C0023884", "T023", "Liver", "site:liver"),
        ("Nolvadex", "MedicationMention", "C0039286", "T121", "tamoxifen", "cancer-drug:tamoxifen"),
        ("FOLFOX", "ProcedureMention", None, "T061", "FOLFOX", "regimen:folfox"),
    ]


def test_repeats_share_one_concept_and_are_left_unassessed(oncology):
    document = Document("tumor, tumour")
    oncology.process([document])
    first, second = document.mentions()
    assert first.ontologyConceptArr.elements[0] is second.ontologyConceptArr.elements[0]
    assert (first.typeID, first.discoveryTechnique, first.polarity) == (2, ctakes.BY_DICTIONARY, None)


@pytest.mark.parametrize(
    ("types", "kept"),
    [
        (("T191",), ["lung cancer"]),
        (("drug", "ANAT"), ["cisplatin", "liver"]),
        (("recurrence_paper",), ["cisplatin", "liver", "nausea"]),
    ],
)
def test_semantic_types_filter_without_changing_what_words_mean(types, kept):
    found = mentions(mapper(semantic_types=types), "lung cancer; cisplatin; liver; nausea")
    assert found == [(text,) for text in kept]


def test_an_unknown_type_is_refused_before_any_note():
    with pytest.raises(OcpipeError, match="'tumours' is not a semantic type"):
        CuiMapper(semantic_types=("tumours",))


def test_earlier_mentions_are_not_doubled(oncology):
    document = Document("breast cancer, liver, nausea, lung")
    document.add(ctakes.DISEASE_DISORDER_MENTION, 7, 13)
    document.add(own.SPAN, 15, 20)
    expected = [("cancer",), ("liver",), ("nausea",), ("lung",)]
    assert mentions(oncology, document) == expected
    assert mentions(oncology, document) == expected


def test_nothing_is_added_in_reviewed_text(oncology):
    document = Document("A lung cancer. A melanoma.")
    document.add(own.REVIEWED, 0, 6)
    assert mentions(oncology, document) == [("melanoma",)]


def test_lexicons_combine_and_the_first_wins_for_the_same_words(tmp_path):
    own_terms = tmp_path / "terms.csv"
    own_terms.write_text("code,name\nL1,melanoma\nL2,left lung cancer\n")
    text = "melanoma, left lung cancer, nausea"
    for lexicon, melanoma in (((str(own_terms), "oncology"), "L1"), (("oncology", str(own_terms)), "cancer:melanoma")):
        codes = [code for _, code in mentions(mapper(lexicon=lexicon), text, "code")]
        assert codes == [melanoma, "L2", "symptom:nausea"]


def test_a_name_of_several_concepts_gives_a_mention_for_each_group(tmp_path):
    (tmp_path / "d.bsv").write_text("C3|T047|chill|Common cold\nC1|T047|Chill\nC2|T184|Chill\nC1|T019|Chill\n")
    document = Document("a chill")
    mapper(lexicon=(str(tmp_path / "d.bsv"),)).process([document])
    found = {m.typeID: [(c.cui, c.tui) for c in m.ontologyConceptArr.elements] for m in document.mentions()}
    assert found == {2: [("C0000001", "T047"), ("C0000001", "T019"), ("C0000003", "T047")], 3: [("C0000002", "T184")]}


def test_a_users_names_keep_their_signs_and_cannot_fire_on_ordinary_words(tmp_path):
    (tmp_path / "t.csv").write_text("code,name\npos,ER+\nneg,ER-\nall,all\nmet,MET\nbr,Biopsy (procedure)\n")
    text = "ER+ and ER- but ER-positive. All is well. ALL ARE MET HERE. Has ALL; MET, biopsy"
    found = mentions(mapper(lexicon=(str(tmp_path / "t.csv"),)), text, "code")
    assert found == [("ER+", "pos"), ("ER-", "neg"), ("ALL", "all"), ("MET", "met"), ("biopsy", "br")]


def test_the_built_in_descriptor_takes_a_source_file_as_its_lexicon(tmp_path):
    (tmp_path / "t.csv").write_text("name,cui\nductal carcinoma,C1176475\n")
    pipeline = ocpipe.load("concepts.yaml", {"cui_mapper.lexicon": str(tmp_path / "t.csv")})
    [mention] = to_record(pipeline("No carcinoma, ductal."))["mentions"]
    assert (mention["text"], mention["cui"], mention["negated"]) == ("carcinoma, ductal", "C1176475", True)


def test_random_texts_give_sound_offsets_alone_and_in_a_batch(oncology):
    pieces = ["lung", "cancer", "LYMPH", "node", "non", "of", "the", "ER", "(LC)", "LC"]
    pieces += ["🙂", "é", "\ud800", "\0", "'s"]
    pieces += [" ", " ", " ", " ", "-", "\n", "\r", ", ", ". ", "\f", "+", "(", ")", "İ", "\xa0", "\u2028", "\u0301"]
    rng = random.Random(4)
    texts = ["".join(rng.choices(pieces, k=rng.randint(0, 25))) for _ in range(600)]
    batch = [Document(text) for text in texts]
    oncology.process(batch)
    assert sum(len(document.mentions()) for document in batch) > 100
    for document in batch:
        spans = [(mention.begin, mention.end) for mention in document.mentions()]
        assert spans == [span[1:] for span in mentions(oncology, document.text, "begin", "end")]
        edges = [edge for span in spans for edge in span]
        assert edges == sorted(edges)
        assert all(document.text[begin:end] == document.text[begin:end].strip() for begin, end in spans)
