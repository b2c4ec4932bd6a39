"""Microsatellite instability and mismatch repair."""

import re
from collections.abc import Iterator

from ocpipe.components.values.results import Wording, find_names, read_results
from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_ANCHORS = Anchors(
    *(" msi ", " mss ", " microsatel", " mmr ", " dmmr ", " pmmr ", " mismatch repair", " mlh", " msh", " pms2"),
    " pms 2",
)
_NAME = re.compile(
    r"(?P<msi>msi\b|microsatell?ite(?:\s+instability)?(?: \(msi\))?)|(?P<word>mss|dmmr|pmmr)\b"
    r"|(?P<mmr>mmr\b|mismatch repair(?: \(mmr\))?)|(?P<protein>(?:mlh[ \-]?1|msh[ \-]?[26]|pms[ \-]?2))"
)
_WORDING = Wording(
    lead=re.compile(
        r"\b(?:(?P<normal>no (?:loss|deficiency|evidence)|intact|retained|preserved|normal|proficient|positive for)"
        r"|(?P<abnormal>loss|absen(?:t|ce)|deficient|negative for))"
        r"(?: +(?:of|in|for|the|dna|nuclear|expression|staining|identified|all|four|both)){0,6} +\Z"
    ),
    result=re.compile(
        r"""(?:[\s:=,\-]|\([^()]{0,40}\)|(?:proteins?|status|testing|analysis|results?|by|pcr|ihc|immuno\w+|is|was|are
              |were|all|both|shows?|reveals?|nuclear|expression|staining)\b){0,24}?
            (?: (?P<normal>stable|mss|intact|retained|preserved|proficient|normal|no[ ]loss|not[ ]
                  (?:detected|deficient))
              | (?P<abnormal>high|h|unstable|deficient|deficiency|lost|loss|absent)
              | (?P<low>low|l) | (?P<positive>positive|present|expressed) | (?P<negative>negative) )\b""",
        re.VERBOSE,
    ),
)
_WORDS = {"mss": ("msi", "stable"), "dmmr": ("mmr", "deficient"), "pmmr": ("mmr", "proficient")}
_STATUS = {
    "msi": {"normal": "stable", "abnormal": "high", "low": "low", "negative": "stable"},
    "mmr": {"normal": "proficient", "abnormal": "deficient"},
    "protein": {"normal": "intact", "positive": "intact", "abnormal": "lost", "negative": "lost"},
}
_NOT_THE_STAIN = re.compile(r"[ a-z\d,/]{0,30}(?:mutation|methylat|promoter|germline|variant)")


def find_repair(layout: Layout) -> Iterator[Value]:
    """MSI and mismatch repair. One lost protein makes a tumour deficient; it takes all four to make it proficient."""
    names = find_names(layout, _ANCHORS, _NAME)
    intact: dict[str, int] = {}
    for name in names:
        if name["word"]:
            yield Value(*_WORDS[name["word"]], *name.span())
    for result in read_results(layout, [name for name in names if not name["word"]], _WORDING):
        kind, led = result.name.lastgroup or "", result.begin < result.name.start()
        status = _STATUS[kind].get(result.wording.lastgroup or "")
        if led and result.wording[0].startswith("negative") and kind != "protein":
            status = _STATUS[kind]["normal"]
        if (
            kind == "mmr"
            and status == "deficient"
            and layout.before(_WORDING.lead, result.name.start(), 40)
            and not led
        ):
            status = "proficient"  # "No evidence of mismatch repair deficiency"
        if status is None or "suggestive of" in layout.low[max(0, result.begin - 16) : result.begin]:
            continue
        if kind != "protein":
            yield Value(kind, status, result.begin, result.end)
        elif not _NOT_THE_STAIN.match(layout.low, result.name.end()):
            protein = re.sub(r"\W", "", result.name[0]).upper()
            if status == "lost":
                yield Value("mmr", "deficient", result.begin, result.end, f"{protein} lost")
                continue
            intact = {other: begin for other, begin in intact.items() if result.begin - begin < 300} | {
                protein: result.begin
            }
            if len(intact) == 4:
                yield Value("mmr", "proficient", min(intact.values()), result.end)
                intact = {}
