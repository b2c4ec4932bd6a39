"""TNM categories."""

import re
from collections.abc import Iterator

from ocpipe.components.values.legends import without_legends
from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_PREFIXES = ("", "p", "c", "y", "yp", "yc", "r", "rp", "rc", "mp", "ymp", "ap", "u", "mr", "ymr")
_LEVELS = tuple(letter + gap + level for letter in "tnm" for gap in ("", " ") for level in "01234x")
_MISREAD_LEVELS = ("tl", "ti", "ta", "to", "no", "nl", "ni", "mo", "ml")
_TNM_ANCHORS = Anchors(
    *(f" {prefix}{level}" for prefix in (*_PREFIXES, "p ", "yp ", "c ") for level in _LEVELS),
    *(f" {prefix}{level}" for prefix in _PREFIXES[1:] for level in _MISREAD_LEVELS),
    *(f"{grade}pt" for grade in "1234"),
    *(" pt m ", " ct m ", " ypt m ", " t m ", " tis ", " tla", " tlb", " tlc", " ta "),
)
# Scanning turns 1 into l or I, and 0 into O: "pTlb NO MO".
_CATEGORY = re.compile(
    r"""(?P<prefix>y?mr|[yr]?m?[pc]|ap|[yru]|)[ ]?
        (?: t(?P<multiple>\(m\))?(?:[ ]|(?<=pt)-)?
            (?P<t>is|4e|[1-4](?:mic?|[a-d](?:[1-3](?!\d))?)?|[li](?:mic?|[a-c][12]?)?|[0oxa])
          | n(?:[ ]|(?<=pn)-)?(?P<n>[1-3li](?:[ ]?mic?|[a-c](?:[12](?!\d))?)?|[0ox])
          | m[ ]?(?P<m>[1l](?:[a-d][12]?)?|[0ox]) )
        (?=$|[^a-z0-9]|y?[pc]?[nm][ ]?[0-3oxli+]|(?:[lvrgs]|p[ln])[0-4ox]|sn|m\b)
        (?P<undecided>[/\-](?:t?[2-4](?![\d/])[a-d]?)(?=[\s,;)n]|$))?(?![.,/]\d|%)
        (?P<suffixes>(?:[ ]?\((?:m|sn|f|[2-9]|i[ ]?[+-]|mol[ ]?[+-]|mic?|dcis|lcis|paget)\)|sn\b|m\b(?![ ]?[01ox]\b)
              |[ ]?i[+-])*)""",
    re.VERBOSE,
)
_BETWEEN = re.compile(
    r"(?:[\s,;/_+\-]|\([^()\n]{1,12}\)|(?:[lvrg]|pl)[0-4ox]|[pc]?n ?\+|sn(?= ?p?n\d)|\.(?=\w)|and ){0,14}"
)
_WORD_FOLLOWS = re.compile(
    r" (?!y?[pc]?m ?[01oxl]|[lvrg][0-4ox]\b|stage|and m)[a-z]{2}|\n (?:evidence|residual|tumor|lymph)"
)
_CLASS_OF_TUMOURS = re.compile(r"(?: (?:and|or) p?t[1-4][a-c]?)? tumou?rs\b")
_STAGING_CUE = re.compile(
    r"(?:stag(?:e|ed|ing)|tnm|ajcc|uicc|categor(?:y|ies)|classification|tumou?r extent|primary tumou?r|\(p?[tnm]\))"
    r"(?>\([^()]{0,30}\)|\W|is\b|as\b|of\b|was\b|at least|pathologic(?:al)?|clinical|[0-4iv]{1,3}[abc]?\b)*\Z"
)
_CANCER = re.compile(r"(?:oma|cancer)\b[^\n]*\Z")  # "CARCINOMA, PT3A"
_STAGED_THING = re.compile(
    r"\)? (?:(?!hyper|hypo|iso|weight|signal|bright|vertebr|level|spin|segment|metasta|with|and|from|for|in "
    r"|of )[a-z\-]+,? ){0,3}"
    r"(?:disease|cancer|[a-z]*carcinoma|melanoma|nsclc|scc|idc)\b"
)
_BASIS = re.compile(
    r"(?:(?P<c>clinical(?:ly)?|\bctnm)|(?P<p>patholog\w+|\bptnm?))"
    r"(?:\W|tnm|ajcc|tumou?r|stag\w+|is\b|[0-4iv]{1,3}[abc]?\b)*\Z"
)
# "T stage: 2", "pN: 1b". Only its letter case tells "pT: 3" from a prothrombin time.
_FIELD = re.compile(
    r"(?P<prefix>y?[pc])?(?P<letter>[tnm])(?P<named>[ \-](?:stage|category))?\)?[ ]?[:=][ ]?"
    r"(?P<level>(?:(?<!m: )[2-4]|[01])(?:mi|[a-d])?|is|x)(?=[\n,;]|\Z| (?:y?[pc]?[nm]\b|stage|\())"
)
_FIELD_ANCHORS = Anchors(
    *(
        f" {prefix}{letter} {word}"
        for letter in "tnm"
        for prefix in ("", "p", "c", "yp")
        for word in ("stage", "category", *(gap + level for gap in ("", " ", "  ") for level in "01234ix" if prefix))
    )
)
_PARTED_PREFIX = re.compile(r"(?:\([yr]\)|\by )\Z")  # "(y)pT2", "y pT2"
_CASED = ("pT", "pN", "pM", "cT", "cN", "cM", "yp")
_MISREAD = str.maketrans("lio", "110")


def find_tnm(layout: Layout) -> Iterator[Value]:
    """Finds each category with its prefix and suffixes. A prefix holds for the whole formula: "ypT2 N0" has ypN0."""
    values: list[Value] = []
    done = 0
    for anchor in layout.starts(_TNM_ANCHORS):
        start = anchor + layout.low[anchor].isdigit()  # after the grade in "G2pTa"
        if start >= done and (formula := _formula(layout, start)) and _is_staging(layout, formula):
            values += _categories(layout, formula)
            done = formula[-1].end()
    values = sorted([*values, *_fields(layout)], key=lambda value: value.begin)
    for kind in ("tnm_t", "tnm_n", "tnm_m"):
        yield from without_legends(layout.low, [value for value in values if value.kind == kind])


def _fields(layout: Layout) -> Iterator[Value]:
    for start in layout.starts(_FIELD_ANCHORS):
        if (field := _FIELD.match(layout.low, start)) and (field["named"] or layout.cased[start : start + 2] in _CASED):
            basis = layout.before(_BASIS, start, 50)
            prefix = field["prefix"] or (basis and basis.lastgroup) or ""
            name = prefix + field["letter"].upper() + field["level"].replace("x", "X")
            yield Value(f"tnm_{field['letter']}", name, *field.span())


def _letter(category: re.Match[str]) -> str:
    return "t" if category["t"] else "n" if category["n"] else "m"


def _formula(layout: Layout, position: int) -> list[re.Match[str]]:
    formula: list[re.Match[str]] = []
    while category := _CATEGORY.match(layout.low, position):
        if formula and "tnm".index(_letter(category)) <= "tnm".index(_letter(formula[-1])):
            break
        if _is_word(layout, category):
            break
        formula.append(category)
        between = _BETWEEN.match(layout.low, category.end())
        position = between.end() if between else category.end()
    return formula


def _is_word(layout: Layout, category: re.Match[str]) -> bool:
    """Whether "no", "to" or "ml" is the word and not a misread category, or a "C" is no prefix."""
    letter = _letter(category)
    if layout.cased.startswith("C ", category.start()):
        return True  # the letter of "stage III C T3c"
    if category[letter] not in ("o", "l", "i", "a", "is"):
        return False
    written = layout.cased[category.start() : category.end(letter)]
    if category["prefix"]:
        return written.islower() or written[0] not in "pycrP"
    glued = category.start() > 0 and layout.low[category.start() - 1].isalnum()
    if glued or written in ("Tis", "Ta"):
        return False
    return not written.isupper() or bool(_WORD_FOLLOWS.match(layout.low, category.end()))


def _is_staging(layout: Layout, formula: list[re.Match[str]]) -> bool:
    """A lone "T2" is as often an MRI sequence, a vertebra or a tissue block."""
    first = formula[0]
    written = layout.cased[first.start() : first.end()]
    if _is_scan(layout, formula):
        return False
    if len(formula) > 1:
        return True
    if _CLASS_OF_TUMOURS.match(layout.low, first.end()):
        return False
    if first["prefix"] not in ("", "r", "u", "y") and written[0].islower() and not written.islower():
        return True
    if (
        first["t"]
        and first["prefix"] in ("p", "yp")
        and written.isupper()
        and layout.before(_CANCER, first.start(), 60)
    ):
        return True
    if layout.before(_STAGING_CUE, first.start(), 60):
        return True
    return " " not in written and bool(_STAGED_THING.match(layout.low, first.end()))


def _is_scan(layout: Layout, formula: list[re.Match[str]]) -> bool:
    """Whether it is the "CT 2" of "staging CT 2 weeks ago". A category in capitals needs a letter or an N after it."""
    first = formula[0]
    written = layout.cased[first.start() : first.end()]
    if not written.lower().startswith("ct") or written.startswith("cT"):
        return False
    is_bare = len(formula) == 1 and first["t"].isdigit() and not _STAGED_THING.match(layout.low, first.end())
    return written[2] == " " or is_bare


def _categories(layout: Layout, formula: list[re.Match[str]]) -> Iterator[Value]:
    basis = None if formula[0]["prefix"] else layout.before(_BASIS, formula[0].start(), 50)
    prefix = (basis.lastgroup or "") if basis else "p" * (len(formula) > 1 and formula[1]["prefix"] == "p")
    for category in formula:
        letter = _letter(category)
        suffixes = re.findall(r"[a-z0-9+-]+", category["suffixes"].replace(" ", ""))
        own_prefix = category["prefix"].replace("mr", "c")  # A category by MRI is a clinical one.
        if "m" in own_prefix or category["multiple"]:
            suffixes.insert(0, "m")
        prefix = own_prefix.replace("m", "") or prefix
        if parted := layout.before(_PARTED_PREFIX, category.start(), 3):
            prefix = parted[0].strip("() ") + prefix[-1:]
        if category["undecided"]:  # "cT3/4" leaves the category open.
            continue
        level = category[letter].replace(" ", "").replace("mic", "mi")
        if level != "is":
            level = level[0].translate(_MISREAD).replace("x", "X") + level[1:]
        if level == "1" and suffixes[:1] in (["mi"], ["mic"]):
            level, suffixes = "1mi", suffixes[1:]
        name = prefix + letter.upper() + level + "".join(f"({suffix})" for suffix in suffixes)
        yield Value(f"tnm_{letter}", name, category.start(), category.end())
