import random

import pytest

from ocpipe import Document, OcpipeError, to_record
from ocpipe.components.keyword_window import KeywordWindow


def windows(text, **settings):
    annotator = KeywordWindow(**settings)
    annotator.prepare()
    document = Document(text)
    annotator.process([document])
    annotator.process([document])
    return [(w["keyword"], text[w["begin"] : w["end"]]) for w in to_record(document)["windows"]]


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("The panel showed MET amplification.", "MET"),
        ("PANEL SHOWED MET EXON 14 SKIPPING", "MET"),
        ("A change in RET was seen.", "RET"),
        ("TUMOR IS POSITIVE FOR KIT.", "KIT"),
        ("found a kit mutation", "kit"),
        ("Stains for c-Kit are strong.", "c-Kit"),
        ("Kras testing was sent.", "Kras"),
        ("EGFR 19 del", "EGFR"),
        ("Sent to Foundation\n  Medicine.", "Foundation\n  Medicine"),
        ("Her 2 children came. ROS 1. General: well.", None),
        ("Her 2 positive", "Her 2"),
        ("her 2/neu was sent", "her 2"),
        ("PALB-2 carrier", "PALB-2"),
        ("BCRABL1 was sent", "BCRABL1"),
        ("She takes TAGRISSO.", "TAGRISSO"),
        ("She met her goals, and has a test kit.", None),
        ("PATIENT MET THE SURGEON. RET IN 2 WEEKS WITH OSTOMY KIT.", None),
        ("Met with family. Goals MET. Kit given. Ret. teacher.", None),
        ("We MET with her.", None),
        ("eGFR 54, EGFR >60, ALK PHOS 80, alk phos 80", None),
        ("Mass in the upper POLE, metastatic; METFORMIN", None),
        ("", None),
    ],
)
def test_keywords(text, keyword):
    assert windows(text) == [(keyword, text if keyword else "")]


def test_a_window_has_its_size_wherever_the_keyword_is():
    lots = random.Random(0)
    for _ in range(50):
        length, size = lots.randint(1, 60), lots.randint(1, 30)
        words = [f"w{number}" for number in range(length)]
        words[place := lots.randrange(length)] = "BRAF"
        [(_, window)] = windows("".join(word + lots.choice([" ", "\r\n", "  "]) for word in words), words=size)
        assert len(window.split()) == min(size, length)
        if size <= place < length - size:
            assert window.split().index("BRAF") == (size - 1) // 2


def test_windows_around_all_keywords_merge_where_they_overlap():
    text = "a KRAS b NRAS c d e f BRAF g h"
    assert windows(text, words=3) == [("KRAS", "a KRAS b")]
    assert windows(text, words=3, around="all") == [("KRAS", "a KRAS b NRAS c"), ("BRAF", "f BRAF g")]


def test_the_users_keywords(tmp_path):
    path = tmp_path / "receptors.txt"
    path.write_bytes("ER\r\n\r\nestrogen receptor\r\nMET\r\n".encode("utf-16"))
    text = "er, she met us. BRAF. Estrogen-receptor and ER stains, Ki-67"
    found = windows(text, keywords=(str(path), "ki 67"), words=1, around="all")
    assert [keyword for keyword, _ in found] == ["Estrogen-receptor", "ER", "Ki-67"]


def test_a_keyword_with_its_accent_apart():
    assert windows("Café spots", keywords=("cafe\u0301",))[0][0] == "Café"


def test_a_missing_file_is_not_taken_for_a_keyword():
    with pytest.raises(OcpipeError, match="no file"):
        KeywordWindow(keywords=("missing.txt",))
