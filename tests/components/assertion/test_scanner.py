import pytest

from ocpipe.components.assertion.cues import Cues
from ocpipe.components.assertion.scanner import Scanner


@pytest.mark.parametrize("gap", [" ", "\r\n      ", " entirely ", ". "])
def test_no_cue_escapes_the_scan(gap):
    cues = Cues([])
    scanner = Scanner(cues)
    for words in cues.cue_phrases():
        cue = gap.join(words) if any(map(str.isalpha, "".join(words))) else "".join(words)
        assert scanner.possible_cues(f"🙂 Xyz {cue.upper()} xyz"), cue


def test_a_cues_word_in_other_company_is_passed_over():
    assert Scanner(Cues([])).possible_cues("A 2.0 cm mass with clear cells; margin status is unremarkable today.") == []
