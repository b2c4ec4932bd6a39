import random
import re

from ocpipe.patients.pages.columns import PATIENT_CELLS, TUMOUR_CELLS, described_columns
from ocpipe.patients.verdicts.columns import DATES, spelt

PIECES = ("", "0", "1", "4", "5", "12", ".", ",", "<", ">", " ", "-", "%", "mm", "I", "V", "A", "is", "low", "(", ")")
PIECES += ("p", "y", "c", "T", "N", "M", "x", "a", "sn", "+")


def test_the_reader_of_verdicts_takes_whatever_the_page_lets_a_reviewer_give():
    chance, described = random.Random(1), described_columns([])
    typed = {"".join(chance.choices(PIECES, k=chance.randint(1, 4))).strip() for _ in range(6000)}
    for column in {*PATIENT_CELLS, *TUMOUR_CELLS} - set(DATES):
        pattern = re.compile(described[column].pattern or ".{1,2}", re.IGNORECASE)
        allowed = described[column].choices or [value for value in typed if pattern.fullmatch(value)]
        assert allowed, column
        read = [spelt(column, value) for value in allowed]  # raises for a value that would refuse the file
        assert all(read) or not (described[column].pattern or described[column].choices), column
