"""The histology that a diagnosis names, in one spelling: "IDC" is "invasive ductal carcinoma"."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ocpipe.pipeline.yaml_files import read_yaml

_TOKEN = re.compile(r"[a-z][a-z']*(?:-[a-z']+)*|[^\sa-z,.]+")
_IN_SITU = re.compile(r"[ ,.\-]{1,3}in[ .\-]{1,3}situ")
_TYPE_AFTER = re.compile(r"[ ,.(\-]{1,4}(?:conventional \(?)?((?:[a-z\-]+\)?[ .]{1,2}){1,3}?)(?:sub)?type\b")
# What may stand between a modifier and its head: "invasive, poorly differentiated lung carcinoma".
_PASSED = re.compile(
    r"(?:well|moderately|poorly|un|high|low|intermediate)?-?(?:differentiated|grade)?|to|malignant|keratinizing"
    r"|non-?keratinizing|and|[iv123]+"
    r"|breast|mammary|lung|thyroid|pancreatic|prostatic|ovarian|endometrial|bladder|left|right"
)
_COMMON_HEADS = (
    *("carcinoma", "adenocarcinoma", "melanoma", "lymphoma", "mesothelioma", "malignancy"),
    *("astrocytoma", "glioblastoma", "oligodendroglioma", "oligoastrocytoma"),
)
CANCER_WORD = re.compile("cancer|carcinoma|sarcoma|melanoma|lymphoma|leuk|myeloma|blastoma")
UNINFORMATIVE = {"carcinoma", "invasive carcinoma"}
_SAY_NO_TYPE = {"invasive", "inflammatory", "large", "mixed", "cystic", "nodular", "superficial", "diffuse"}
_NOT_INVASIVE = re.compile(r"in situ|intraductal|intratubular|non-?invasive|paget")
_MALIGNANT_BEFORE = re.compile(r"\b(?:malignant|anaplastic|metastatic|arising (?:in|from|within)|ex)\b[a-z \-]{0,25}\Z")
_CELL_WORDS = (["cell"], ["b-cell"], ["b"])
_GLANDULAR = {
    *("adenocarcinoma", "ductal", "lobular", "acinar", "mucinous"),
    *("serous", "endometrioid", "papillary", "lepidic", "signet"),
}
_GLIAL = {"glioblastoma", "astrocytoma", "oligodendroglioma", "oligoastrocytoma", "gliosarcoma"}
_REACH = 90


@cache
def _rules() -> Any:
    return read_yaml(Path(__file__).with_name("histology.yaml"))


@cache
def _listed(key: str) -> frozenset[str]:
    return frozenset(_rules()[key].split(", "))


def name_histology(low: str, floor: int, begin: int, end: int) -> str | None:
    """From the head word at `begin`-`end` of a lower-case text, and the words since `floor`. None for "cancer"."""
    spellings = _rules()["spellings"]
    head = " ".join(low[begin:end].split())
    earlier = " ".join(low[max(floor, begin - _REACH) : begin].split())
    earlier = re.sub(r"\bnon[ \-]+", "non-", earlier).replace("small-cell", "small cell")
    words = [word if word == "all" else spellings.get(word, word) for word in _TOKEN.findall(earlier)]
    modifiers = _modifiers(words)
    if typed := _TYPE_AFTER.match(low, end):
        later = _modifiers(_TOKEN.findall(typed[1].replace(")", "")))
        modifiers = (later if not set(later) - {"cell"} <= set(modifiers) else []) + modifiers
    head = spellings.get(head) or _respelt(head)
    if len(head) <= 3:
        return None
    if head in _listed("unspecific"):
        if set(modifiers) <= _SAY_NO_TYPE:
            return None
        head = "carcinoma" if head == "cancer" else head
    modifiers.sort(key=lambda word: word != "invasive")
    name = " ".join([*(word for word in modifiers if word not in head.split()), head])
    for other, usual in _rules()["synonyms"].items():
        name = f" {name}".replace(f" {other}", f" {usual}").lstrip()
    in_situ = _IN_SITU.match(low, end) or earlier.rstrip().endswith(("in situ", "in-situ"))
    return f"{name} in situ" if in_situ and "in situ" not in name else name


def is_known_head(head: str) -> bool:
    """Whether the lower-case words name a cancer, perhaps abbreviated or misspelt."""
    respelt = _respelt(" ".join(head.split()))
    known = head in _rules()["spellings"] or respelt in _COMMON_HEADS or respelt in _listed("unspecific")
    return known or bool(CANCER_WORD.search(head))


@lru_cache(maxsize=4096)
def _respelt(head: str) -> str:
    """ "carinoma" is a slip for "carcinoma". Scanning does worse, but then spoils the ending too: "carcincza"."""
    cutoff = 0.87 if head.endswith(("oma", "emia")) or head in _listed("unspecific") else 0.75
    return next(iter(get_close_matches(head, _COMMON_HEADS, n=1, cutoff=cutoff)), head)


def _modifiers(words: list[str]) -> list[str]:
    known = _listed("modifiers")
    found: list[str] = []
    while words:
        if len(words) > 1 and " ".join(words[-2:]) in known:
            found[:0] = words[-2:]
            del words[-2:]
        elif (
            words[-1] in known
            and (len(words[-1]) > 1 or found[:1] == ["cell"])
            and (words[-1] != "large" or found[:1] in _CELL_WORDS)
        ):
            found.insert(0, words.pop())
        elif _PASSED.fullmatch(words[-1]) and (words[-1] != "and" or found):
            words.pop()
        else:
            break
    return found[1:] if found[:1] == ["cell"] and len(found) > 1 else found  # as in "non-clear cell renal cell"


def is_in_situ(histology: str | None) -> bool:
    return bool(histology and _NOT_INVASIVE.search(histology) and not histology.startswith("invasive"))


def is_benign(low: str, begin: int, end: int) -> bool:
    """Whether the tumour named there is benign, and not the one in which a cancer arose."""
    is_listed = low[begin:end].removesuffix("s").endswith(_benign_endings())
    return is_listed and not _MALIGNANT_BEFORE.search(low, max(0, begin - 45), end)


@cache
def _benign_endings() -> tuple[str, ...]:
    return tuple(ending.removesuffix("s") for ending in _listed("benign"))


@lru_cache(maxsize=4096)
def lineage(histology: str | None) -> str | None:
    if histology is None:
        return None
    for name, words in _rules()["lineages"].items():
        if any(word in histology for word in words.split(", ")):
            return str(name)
    return "carcinoma" if "carcinoma" in histology else None


@lru_cache(maxsize=4096)
def agree(one: str | None, other: str | None) -> bool:
    """Whether one name only says more than the other, as "ductal carcinoma" does beside "adenocarcinoma"."""
    if one is None or other is None:
        return True
    first, second = _features(one), _features(other)
    return first <= second or second <= first


def _features(histology: str) -> set[str]:
    words = set(histology.split()) - {"invasive", "cell", "cells", "in", "situ"}
    if words & _GLANDULAR and "carcinoma" in histology and words.isdisjoint(("urothelial", "squamous")):
        words |= {"adenocarcinoma", "carcinoma", "non-small"}
    if words & _GLIAL:
        words.add("glioma")
    return words | ({"non-small"} if "squamous" in words else set())
