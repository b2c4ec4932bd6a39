"""The spellings that count as one word, and the other ways in which a name may be written."""

import re
import unicodedata
import zlib
from collections.abc import Iterator
from pathlib import Path

_LETTERS = str.maketrans(
    {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "λ": "lambda", "æ": "ae", "œ": "oe"}
)
_SAME_WORDS = {
    other: line.split()[0]
    for line in Path(__file__).with_name("same_words.txt").read_text(encoding="utf-8").splitlines()
    if not line.startswith("#")
    for other in line.split()[1:]
}
# A built lexicon records this, since its keys would miss the words whose lines have changed.
SAME_WORDS_CHECKSUM = str(zlib.crc32(repr(sorted(_SAME_WORDS.items())).encode()))
# Notes and names are folded alike, so a result need not be a word: metastasis and metastases both give "metastase".
_ENDINGS = {
    "ies": "y",
    "sis": "se",
    "sses": "ss",
    "xes": "x",
    "shes": "sh",
    "ches": "ch",
    "che": "ch",
    "uses": "us",
    "use": "us",
    "omata": "oma",
    "rax": "race",
    "nx": "nge",
    "ae": "a",
    "i": "us",
    "ss": "ss",
    "us": "us",
    "is": "is",
    "s": "",
}
_ENDING = re.compile(f"(?:{'|'.join(_ENDINGS)})$")
_AMERICAN = {
    "ae": "e",
    "oe": "e",
    "our": "or",
    "isation": "ization",
    "ised": "ized",
    "sulph": "sulf",
    "leuco": "leuko",
    "tre": "ter",
    "bre": "ber",
}
_BRITISH = re.compile(r"ae|oe|our|isation|ised$|sulph|leuco|tre$|bre$")
_LONGEST_UNFOLDED = 4  # "mets" is not the plural of "met", nor "AIDS" of "aid"
_SHORTEST_MISREAD = 6
_LINK = re.compile(r", | of (?:the )?", re.IGNORECASE)
_LONGEST_INVERTED = 5  # words


def normal_form(word: str) -> str:
    """One spelling for a word in any case, number, accents or variety of English: "Tumours" gives "tumor"."""
    is_plural_acronym = word[-1] == "s" and len(word) > 2 and word[:-1].isupper()  # "LNs"
    if is_plural_acronym or word.endswith(("'s", "'S")):
        word = word[:-1]
    word = word.casefold().replace("'", "")
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word.translate(_LETTERS))
        word = "".join(c for c in word if not unicodedata.combining(c))
    word = _SAME_WORDS.get(word, word)
    if len(word) <= _LONGEST_UNFOLDED or not word.isalpha():
        return word
    if ending := _ENDING.search(word, max(2, len(word) - 5)):
        word = word[: ending.start()] + _ENDINGS[ending[0]]
    word = _BRITISH.sub(lambda british: _AMERICAN[british[0]], word)
    if len(word) < _SHORTEST_MISREAD:
        return word
    # Letters that scanners confuse: "blopsy", "mastectorny", "careinoma", "CARCINOHA".
    # Not the first, or Lodine would be iodine.
    return word[0] + word[1:].replace("rn", "m").replace("oh", "om").replace("i", "l").replace("c", "e")


def count_capitals(text: str) -> int:
    return sum(map(str.isupper, text))


def is_acronym(name: str) -> bool:
    """Whether a name is short enough to be another word in another case: ALL, T-ALL and HER 2, but not HER2."""
    if len(name) > 9 or count_capitals(name) < 2 or sum(map(str.isalpha, name)) > 5:
        return False
    return len(name) < 4 or name.isalpha() or not name.isalnum()


def other_forms(name: str) -> Iterator[str]:
    """A name without its hyphens, in the other word order, and in the plurals that `normal_form` leaves alone."""
    acronym = is_acronym(name)
    if "-" in name[:-1] and not (acronym and name.replace("-", "").isalpha()):  # T-ALL is not TALL
        yield name[:-1].replace("-", "") + name[-1]
    if acronym:
        return
    words = name.split(" ")
    if len(words[-1]) == _LONGEST_UNFOLDED - 1 and words[-1].isalpha() and words[-1][1:].islower():
        yield name + "s"  # "ribs"
    if 1 < len(words) <= _LONGEST_INVERTED and "(" not in name:
        yield from _inverted(name, words)


def _inverted(name: str, words: list[str]) -> Iterator[str]:
    parts = _LINK.split(name)
    if len(parts) == 2 or len(parts) == name.count(", ") + 1 == 3:  # "cancer of the lung", "leukemia, myeloid, acute"
        yield " ".join(reversed(parts))
    elif len(parts) == 1 and len(words[-1]) > 2:
        # The comma stands for "of" too: "liver biopsy" is also "biopsy of the liver".
        for cut in range(1, len(words)):
            yield f"{' '.join(words[cut:])}, {' '.join(words[:cut])}"
        if len(words) > 2:  # "leukemia, lymphoblastic, acute"
            yield f"{words[-1]}, {words[-2]}, {' '.join(words[:-2])}"
