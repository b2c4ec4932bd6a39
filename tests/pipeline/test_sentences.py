import random
from itertools import pairwise

import pytest

from ocpipe.pipeline.sentences import MAX_SENTENCE_LENGTH, split_sentences

# A bar stands where one sentence ends and the next begins.
CASES = [
    "-no fever|\n-bone pain|\n-weight loss",
    "no fever|\nbone pain|\nweight loss",
    "No biopsy on [DATE].| Carcinoma is present.",
    "There is no evidence of\nmetastatic carcinoma.",
    "There is no evidence of\r\nmetastatic carcinoma.|\r\nMargins are clear.",
    "The patient denies chest\npain or fever.",
    "Lymph nodes negative for. metastasis.",
    "Invasive ductal. carcinoma is present.",
    "NO EVIDENCE OF. METASTATIC SQUAMOUS. CELL CARCINOMA.| MARGINS ARE CLEAR.",
    "Sections of. the breast show a firm white. nodule, 2.0 x 1. 6 cm. across.| It is inked.",
    "Sections of. the colon.| Venous invasion. Not identified.| Stage: II.",
    "pt seen today.| no fever.| cough persists.",
    "No fever.| cough persists.",
    "Seen by Dr. J. Smith, e.g. for H. pylori.| Takes 5 mg p.o. daily.| Hepatitis B.| She is well.",
    "The mass is 2.5 cm. in size.| It measured 2 cm.| Block No. 5 shows it.",
    "That is what she came for.| She left.",
    "Ms. Lee and Mr. J. Doe saw Dr. X.| She takes vit. D.",
    "The nodes are negative for metastatic\nMerkel cell carcinoma.",
    "Carcinoma, poorly differentiated|\nGallbladder with stones",
    "No ascites|\n5 mm nodule in the lung",
    "Grade 2.| pT2 N0.",
    "1. Anemia.| 2. Fatigue|\n3. Cough|\n(a) dry",
    "Necrosis: No|\nPerineural invasion: Present|\nAscites:none",
    "Margins:\nclear",
    "Margins:|\nNecrosis: absent",
    "Lymphovascular invasion\nNot identified|\nTumor size\n1.2 cm",
    "LEFT BREAST, MASTECTOMY\nINVASIVE CARCINOMA|\nFIBROCYSTIC CHANGE",
    "Left kidney, nephrectomy:\n- Renal cell carcinoma|\n- No necrosis",
    "ER+, HER2-|\nno nodes",
    "No mass|\n\nliver is enlarged",
    "Page 1|\x0cInvasive carcinoma.",
    'He said "no pain."| Nodes are enlarged.|The liver is not.',
    "🙂 No mass.| Any pain? none.",
]


@pytest.mark.parametrize("case", CASES)
def test_splits_at_the_bars(case):
    text = case.replace("|", "")
    assert [text[begin:end] for begin, end in split_sentences(text)] == [part.strip() for part in case.split("|")]


@pytest.mark.parametrize("text", ["", " \n\t", "...", "-----\n====="])
def test_text_without_a_word_has_no_sentence(text):
    assert split_sentences(text) == []


def test_offsets_of_a_part_point_into_the_whole_text():
    assert split_sentences("PLAN: Rest. Fluids. END", 5, 19) == [(6, 11), (12, 19)]


def test_a_long_row_of_numbers_is_one_sentence():
    text = "CEA trend.[" + "104 " * 40 + "]"
    assert split_sentences(text) == [(0, len(text))]


@pytest.mark.parametrize("unit", ["word ", "x", "1", " ", ".", "\n", "a.", "of. ", "of\n", "a:"])
def test_long_runs_give_sentences_of_bounded_length(unit):
    text = "Start " + unit * 50_000 + " end"
    sentences = split_sentences(text)
    assert max(end - begin for begin, end in sentences) <= MAX_SENTENCE_LENGTH
    assert sentences[-1][1] == len(text)


def test_sentences_are_ordered_trimmed_and_hold_every_word():
    pieces = ["No", "mass", "of", "A", "1", "cm", "Dr", ".", ". ", " ", "\n", "\r\n", "\t\r", "\x0c", *':,-()?"🙂\xa0']
    rng = random.Random(0)
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(25)))
        sentences = split_sentences(text)
        assert all(first[1] <= second[0] for first, second in pairwise(sentences)), repr(text)
        assert all(text[begin:end] == text[begin:end].strip() != "" for begin, end in sentences), repr(text)
        kept = "".join(text[begin:end] for begin, end in sentences)
        assert [*filter(str.isalnum, kept)] == [*filter(str.isalnum, text)], repr(text)
