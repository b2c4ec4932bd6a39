"""Microsatellite instability and mismatch repair."""

import re
from collections.abc import Iterator

from ocpipe.components.values.names import find_names
from ocpipe.components.values.phrases import Phrases
from ocpipe.components.values.results import Grammar, Result, read_results
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.layout import Layout

_PROTEINS = Phrases(("mlh 1", "msh 2", "msh 6", "pms 2"))
_GRAMMAR = Grammar(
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
_PANEL_LENGTH = 300


class Repair:
    """One lost protein makes a tumour deficient in mismatch repair. It takes all four to make it proficient."""

    def __init__(self, wording: Wording) -> None:
        msi, mmr = wording.names("msi"), wording.names("mmr")
        self._anchors = Phrases([*msi, *mmr, *_WORDS, *_PROTEINS]).anchors()
        self._name = re.compile(
            rf"(?P<msi>{msi}(?: \(msi\))?)|(?P<word>{Phrases(_WORDS)})|(?P<mmr>{mmr}(?: \(mmr\))?)"
            rf"|(?P<protein>{_PROTEINS})"
        )

    def find(self, layout: Layout) -> Iterator[Value]:
        names = find_names(layout, self._anchors, self._name)
        yield from (Value(*_WORDS[name["word"]], *name.span()) for name in names if name["word"])
        intact: dict[str, int] = {}
        for result in read_results(layout, [name for name in names if not name["word"]], _GRAMMAR):
            kind, status = result.name.lastgroup or "", _status(layout, result)
            protein = re.sub(r"\W", "", result.name[0]).upper()
            if status == "lost":
                yield Value("mmr", "deficient", result.begin, result.end, f"{protein} lost")
            elif status == "intact":
                intact = {other: begin for other, begin in intact.items() if result.begin - begin < _PANEL_LENGTH}
                intact[protein] = result.begin
                if len(intact) == len(_PROTEINS):
                    yield Value("mmr", "proficient", min(intact.values()), result.end)
                    intact = {}
            elif status:
                yield Value(kind, status, result.begin, result.end)


def _status(layout: Layout, result: Result) -> str | None:
    kind, is_led = result.name.lastgroup or "", result.begin < result.name.start()
    status = _STATUS[kind].get(result.said.lastgroup or "")
    if "suggestive of" in layout.low[max(0, result.begin - 16) : result.begin]:
        return None
    if kind == "protein":
        return None if _NOT_THE_STAIN.match(layout.low, result.name.end()) else status
    if is_led and result.said[0].startswith("negative"):
        return _STATUS[kind]["normal"]
    if status == "deficient" and not is_led and layout.before(_GRAMMAR.lead, result.name.start(), 40):
        return "proficient"  # "No evidence of mismatch repair deficiency"
    return status
