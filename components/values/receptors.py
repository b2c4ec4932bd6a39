"""ER, PR and HER2, and the stains that are scored as a percentage: Ki-67 and PD-L1."""

import re
from collections.abc import Iterator

from ocpipe.components.values.receptor_wording import AMOUNT, PERCENT, SCORE, WORDING
from ocpipe.components.values.results import Result, find_names, read_results
from ocpipe.components.values.value import Value, plain_number
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_ANCHORS = Anchors(
    *(" er ", " pr ", " pgr ", " estrogen", " oestrogen", " progesteron", " hormone receptor"),
    *(" her2", " h2n ", " her 2", " her  2", " cerb", " c erb", " erbb", " hercep"),
    *(" fish ", " ish ", " cish ", " sish "),
    *(" ki67", " ki 67", " mib1", " mib 1", " pdl1", " pd l1", " pdl 1"),
)
_NAME = re.compile(
    r"""(?P<er>o?estrogens?(?:\s+receptors?)?(?:[ ]\(er\))?|er\b)
      | (?P<pr>progesteron[ei](?:\s+receptors?)?(?:[ ]\(pg?r\))?|pg?r\b)
      | (?P<her2>(?:her[ \-]{0,2}2|c?[ \-]?erb[ \-]?b[ \-]?2)(?:[ /\-]{0,2}n[ec]u)?(?!\d)|herceptest|h2n\b)
      | (?P<her2_fish>[fcs]?ish\b)
      | (?P<ki67>ki[ \-]?67|mib[ \-]?1)
      | (?P<pd_l1>pd[ \-]?l[ \-]?1)
      | (?P<hormone>hormone[ ]receptors?)""",
    re.VERBOSE,
)
_SCORE_NEARBY = re.compile(SCORE)
_PD_L1_SCORE = re.compile(rf"(?P<scale>tps|cps)[ :=)]*(?:of |is )?{AMOUNT}")
_NAME_INSIDE = re.compile(r"\b(?:er|pr|pgr|estrogen|progest|her|ki|mib|ref|and)")
_SAYS_NEGATIVE = re.compile(r"[ ,(]+negative")
_IN_SITU_TEST = re.compile(r"[fcs]?ish\b|amplif|hybridi|ratio")
_BY_IN_SITU_TEST = re.compile(
    r" \(?(?:by|on|per|via) (?:dual )?[fcs]?ish| \(?[fcs]ish\)|(?: for her.{1,6})? (?:gene )?amplif| \(ratio"
)
_NO_RECEPTORS_FOUND = re.compile(r"no .*(?:found|detected)")
_EMERGENCY_ROOM = re.compile(r"\b(?:the|to|in|at|from|outside|local) \Z")
_ALL_THREE_ANCHORS = Anchors(" triple ", " tnbc ", " er pr her")
_TRIPLE = re.compile(r"triple[ \-]+(?:(?P<negative>neg(?:ative)?)|positive)\b|(?P<short>tnbc)")
# "ER/PR/HER2 +/-/-"
_SIGN = r"([+\-]|pos\w*|neg\w*)"
_SIGNS_IN_TURN = re.compile(rf"er ?/ ?pr ?/ ?her-?2(?:/neu)?[ :(]+{_SIGN} ?/ ?{_SIGN} ?/ ?{_SIGN}")
_STATUS_OF_SCORE = {"0": "negative", "z": "negative", "1": "negative", "2": "equivocal", "3": "positive"}
_POSITIVE_PERCENT = 1
_AMPLIFIED_RATIO = 2

# The kind where it is not that of the name, the value, and its detail.
Reading = tuple[str | None, str | int | float, str | None] | None


def find_receptors(layout: Layout) -> Iterator[Value]:
    """A percentage alone is read by the ASCO/CAP rule: 1% or more is positive. So is a HER2 ratio of 2 or more."""
    yield from _all_three(layout)
    names = _of_this_family(layout, find_names(layout, _ANCHORS, _NAME))
    for result in read_results(layout, names, WORDING):
        kind = result.name.lastgroup or ""
        if _NO_RECEPTORS_FOUND.fullmatch(layout.low, max(0, result.begin - 3), result.end):
            result = result._replace(begin=result.begin - 3)
        if read := _READERS[kind](layout, result):
            for each in ("er", "pr") if kind == "hormone" else (read[0] or kind,):
                yield Value(each, read[1], result.begin, result.end, read[2])


def _all_three(layout: Layout) -> Iterator[Value]:
    for start in layout.starts(_ALL_THREE_ANCHORS):
        if found := _TRIPLE.match(layout.low, start):
            negative = [bool(found["negative"] or found["short"])] * 3
        elif found := _SIGNS_IN_TURN.match(layout.low, start):
            negative = [sign[0] in "-n" for sign in found.groups()]
        else:
            continue
        for kind, denied in zip(("er", "pr", "her2"), negative, strict=True):
            yield Value(kind, "negative" if denied else "positive", *found.span())


def _of_this_family(layout: Layout, names: list[re.Match[str]]) -> list[re.Match[str]]:
    """FISH is a name only soon after HER2's own result: "HER2 2+, FISH negative"."""
    kept: list[re.Match[str]] = []
    done = 0
    for name in names:
        if turn := _SIGNS_IN_TURN.match(layout.low, name.start()):
            done = turn.end()
        if name.start() < done:
            continue
        if name["her2_fish"]:
            after_her2 = kept and kept[-1]["her2"] and name.start() - kept[-1].end() < 120
            if not (after_her2 and WORDING.result.match(layout.low, kept[-1].end(), name.start())):
                continue
        kept.append(name)
    return kept


def _status(wording: re.Match[str]) -> str | None:
    said = wording.groupdict()
    if said.get("plus") or said.get("minus"):
        return "positive" if said["plus"] else "negative"
    return next((status for status in ("negative", "equivocal", "positive") if said[status]), None)


def _amount(layout: Layout, result: Result) -> re.Match[str] | None:
    if result.wording.groupdict().get("lower"):
        return result.wording
    end = layout.clause_end(result.end, 40)
    found = PERCENT.search(layout.low, result.end, end)
    return found if found and not _NAME_INSIDE.search(layout.low, result.end, found.start()) else None


def _spelt(amount: re.Match[str]) -> str:
    bound = (amount["bound"] or "").replace("less than", "<").replace("fewer than", "<")
    bound = bound if bound[:1] in "<>" else ">"
    return bound + amount["lower"] + (f"-{amount['upper']}" if amount["upper"] else "")


def _reaches(amount: re.Match[str], threshold: int) -> bool | None:
    """None where the wording leaves it open, as "<10%" does for 1%."""
    number = float(amount["lower"])
    if _spelt(amount).startswith("<"):
        return False if number <= threshold else None
    if number >= threshold:
        return True
    return None if _spelt(amount).startswith(">") else False


def _hormone_receptor(layout: Layout, result: Result) -> Reading:
    name, status, amount = result.name, _status(result.wording), _amount(layout, result)
    word = layout.low[result.wording.end() - 16 : result.wording.end()]
    a_place = len(name[0]) == 2 and layout.before(_EMERGENCY_ROOM, name.start(), 9)
    if a_place and not layout.low.startswith(("-", "+", "/", " pos", " neg", " and pr"), name.end()):
        return None
    if "amplifi" in word:
        return None  # "… for progesterone receptors, and HER2 is not amplified"
    if _NO_RECEPTORS_FOUND.fullmatch(layout.low, result.begin, result.end):
        status = "negative"
    elif result.wording.groupdict().get("low") == "low" and layout.low.startswith((" pos", "-pos"), result.end):
        status = "positive"
    elif amount and _SAYS_NEGATIVE.match(layout.low, amount.end()):
        status = "negative"
    elif amount and (status is None or (status == "positive" and not word.endswith("itive"))):
        reached = _reaches(amount, _POSITIVE_PERCENT)
        status = status if reached is None else "positive" if reached else "negative"
    return (None, status, amount and _spelt(amount) + "%") if status else None


def _both_receptors(layout: Layout, result: Result) -> Reading:
    """ "Hormone receptor positive" does not say which."""
    return (None, "negative", None) if _status(result.wording) == "negative" else None


def _her2(layout: Layout, result: Result) -> Reading:
    said, status = result.wording.groupdict(), _status(result.wording)
    words = layout.low[max(result.begin, result.end - 90) : result.end]
    if said.get("ratio"):
        status = "positive" if float(said["ratio"]) >= _AMPLIFIED_RATIO else "negative"
    if _IN_SITU_TEST.search(words) or _BY_IN_SITU_TEST.match(layout.low, result.end):
        return ("her2_fish", status, None) if status else None
    if said.get("low") == "low":
        return None, "negative", "low"
    nearby = _SCORE_NEARBY.search(layout.low, result.end, result.end + 55) if status else None
    if nearby and (
        _NAME_INSIDE.search(layout.low, result.end, nearby.start())
        or "\n" in layout.low[result.end + 3 : nearby.start()]
    ):
        nearby = None
    score = said.get("score") or (nearby and nearby["score"])
    digit = score.lstrip("+")[0] if score else ""
    if status is None or (digit == "2" and "weak" in words):  # An older name for 2+ is "weakly positive".
        status = _STATUS_OF_SCORE.get(digit)
    detail = None if not score else f"{digit}+" if digit in "123" else "0-1+" if "1" in score else "0"
    return (None, status, detail) if status else None


def _ki67(layout: Layout, result: Result) -> Reading:
    if amount := _amount(layout, result):
        percent = float(amount["upper"] or amount["lower"])
        return (None, plain_number(percent), _spelt(amount) + "%") if percent <= 100 else None
    level = result.wording.groupdict().get("low")
    return (None, level, None) if level else None


def _pd_l1(layout: Layout, result: Result) -> Reading:
    scored = _PD_L1_SCORE.search(layout.low, result.name.end(), result.end + 25)
    amount, status = scored or _amount(layout, result), _status(result.wording)
    if status is None and amount and (reached := _reaches(amount, _POSITIVE_PERCENT)) is not None:
        status = "positive" if reached else "negative"
    if status is None and result.wording.groupdict().get("low") == "high":
        status = "positive"
    scale = scored["scale"].upper() + " " if scored else ""
    return (None, status, amount and scale + _spelt(amount) + ("" if scale == "CPS " else "%")) if status else None


_READERS = {
    "er": _hormone_receptor,
    "pr": _hormone_receptor,
    "hormone": _both_receptors,
    "her2": _her2,
    "her2_fish": _her2,
    "ki67": _ki67,
    "pd_l1": _pd_l1,
}
