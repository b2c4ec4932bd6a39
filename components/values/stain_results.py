"""Turns the result of a stain into a value: by its words, or else by the cut-off for its percentage or score."""

import re
from collections.abc import Callable, Iterator

from ocpipe.components.values.quantities import bound_of, plain_number
from ocpipe.components.values.results import Result
from ocpipe.components.values.stain_grammar import AMOUNT, PERCENT, SCORE
from ocpipe.components.values.value import Value
from ocpipe.pipeline.layout import Layout

_SCORE_NEARBY = re.compile(SCORE)
_PD_L1_SCORE = re.compile(rf"(?P<scale>tps|cps)[ :=)]*(?:of |is )?{AMOUNT}")
_NAME_INSIDE = re.compile(r"\b(?:er|pr|pgr|estrogen|progest|her|ki|mib|ref|and)")
_SAYS_NEGATIVE = re.compile(r"[ ,(]+negative")
_HYBRIDISATION = re.compile(r"ish\b|amplif|hybridi|ratio")
_BY_HYBRIDISATION = re.compile(
    r" \(?(?:by|on|per|via) (?:dual )?[fcsd]{0,2}ish| \(?[fcsd]{1,2}ish\)|(?: for her.{1,6})? (?:gene )?amplif| \(ratio"
)
_NO_RECEPTORS_FOUND = re.compile(r"no .*(?:found|detected)")
_EMERGENCY_ROOM = re.compile(r"\b(?:the|to|in|at|from|outside|local) \Z")
_STATUS_OF_SCORE = {"0": "negative", "z": "negative", "1": "negative", "2": "equivocal", "3": "positive"}
_POSITIVE_PERCENT = 1
_AMPLIFIED_RATIO = 2
# An Allred score of 3 is positive. An H-score of 3 takes at least 1% of cells, and a lower one may not.
_POSITIVE_POINTS = 3


def _hormone_receptor(layout: Layout, result: Result) -> Iterator[Value]:
    name, said = result.name, result.said.groupdict()
    is_place = len(name[0]) == 2 and layout.before(_EMERGENCY_ROOM, name.start(), 9)
    if is_place and not layout.low.startswith(("-", "+", "/", " pos", " neg", " and pr"), name.end()):
        return
    if "amplifi" in layout.low[result.end - 16 : result.end]:
        return  # "… for progesterone receptors, and HER2 is not amplified"
    if _NO_RECEPTORS_FOUND.fullmatch(layout.low, max(0, result.begin - 3), result.end):
        yield Value(name.lastgroup or "", "negative", result.begin - 3, result.end)
        return
    status, detail = _by_points(said) if said.get("points") or said.get("eighths") else _by_share(layout, result)
    if status:
        yield Value(name.lastgroup or "", status, result.begin, result.end, detail)


def _by_points(said: dict[str, str | None]) -> tuple[str | None, str | None]:
    points = int(said["points"] or said["eighths"] or 0)
    status = "positive" if points >= _POSITIVE_POINTS else "negative"
    if said["scoring"] in ("h", "histo"):
        return status if points == 0 or _POSITIVE_POINTS <= points <= 300 else None, f"H-score {points}"
    return status if points <= 8 else None, f"Allred {points}/8"


def _by_share(layout: Layout, result: Result) -> tuple[str | None, str | None]:
    """The stated status, or else that of the share of stained cells; and that share."""
    said, status, amount = result.said.groupdict(), _status(result.said), _amount(layout, result)
    if said.get("unscaled"):
        return "positive", None
    if said.get("low") == "low" and layout.low.startswith((" pos", "-pos"), result.end):
        status = "positive"
    elif amount and _SAYS_NEGATIVE.match(layout.low, _end(result, amount), result.limit):
        status = "negative"
    elif amount and (status is None or (status == "positive" and not result.said[0].endswith("ive"))):
        status = _status_of_amount(amount) or status
    elif status is None and said.get("score") in ("0", "2+", "3+"):
        status = "negative" if said["score"] == "0" else "positive"
    return status, amount and _spelt(amount) + "%"


def _both_receptors(layout: Layout, result: Result) -> Iterator[Value]:
    """Only a negative result counts, since "hormone receptor positive" does not say which."""
    if _status(result.said) == "negative":
        yield from (Value(kind, "negative", result.begin, result.end) for kind in ("er", "pr"))


def _her2(layout: Layout, result: Result) -> Iterator[Value]:
    said, status, span = result.said.groupdict(), _status(result.said), (result.begin, result.end)
    words = layout.low[max(result.begin, result.end - 90) : result.end]
    if said.get("ratio"):
        status = "positive" if float(said["ratio"]) >= _AMPLIFIED_RATIO else "negative"
    if _HYBRIDISATION.search(words) or _BY_HYBRIDISATION.match(layout.low, result.end):
        yield from [Value("her2_fish", status, *span)] if status else ()
    elif said.get("low") == "low":
        yield Value("her2", "negative", *span, "low")
    else:
        score = said.get("score") or (_score_after(layout, result) if status else "")
        digit = score.lstrip("+")[:1]
        if status is None or (digit == "2" and "weak" in words):  # An older name for 2+ is "weakly positive".
            status = _STATUS_OF_SCORE.get(digit)
        detail = None if not score else f"{digit}+" if digit in "123" else "0-1+" if "1" in score else "0"
        yield from [Value("her2", status, *span, detail)] if status else ()


def _score_after(layout: Layout, result: Result) -> str:
    low = layout.low
    found = _SCORE_NEARBY.search(low, result.end, min(result.limit, result.end + 55))
    if not found or _NAME_INSIDE.search(low, result.end, found.start()) or "\n" in low[result.end + 3 : found.start()]:
        return ""
    return found["score"]


def _ki67(layout: Layout, result: Result) -> Iterator[Value]:
    if amount := _amount(layout, result):
        percent = plain_number(float(amount["upper"] or amount["lower"]))
        if percent <= 100:
            end = _end(result, amount)
            yield Value("ki67", percent, result.begin, end, _spelt(amount) + "%", bound_of(amount["bound"]))
    elif level := result.said.groupdict().get("low"):
        yield Value("ki67", level, result.begin, result.end)


def _pd_l1(layout: Layout, result: Result) -> Iterator[Value]:
    scored = _PD_L1_SCORE.search(layout.low, result.name.end(), result.end + 25)
    amount = scored or _amount(layout, result)
    status = _status(result.said) or (amount and _status_of_amount(amount))
    if not status and result.said.groupdict().get("low") == "high":
        status = "positive"
    if status:
        scale = scored["scale"].upper() + " " if scored else ""
        detail = amount and scale + _spelt(amount) + ("" if scale == "CPS " else "%")
        yield Value("pd_l1", status, result.begin, result.end, detail)


def _status(said: re.Match[str]) -> str | None:
    groups = said.groupdict()
    if groups.get("plus") or groups.get("minus"):
        return "positive" if groups["plus"] else "negative"
    return next((status for status in ("negative", "equivocal", "positive") if groups[status]), None)


def _amount(layout: Layout, result: Result) -> re.Match[str] | None:
    """The percentage that is the result, or that follows it."""
    if result.said.groupdict().get("lower"):
        return result.said
    found = PERCENT.search(layout.low, result.end, min(result.limit, layout.clause_end(result.end, 40)))
    return found if found and not _NAME_INSIDE.search(layout.low, result.end, found.start()) else None


def _end(result: Result, amount: re.Match[str]) -> int:
    return result.end if amount is result.said else amount.end()


def _spelt(amount: re.Match[str]) -> str:
    return (bound_of(amount["bound"]) or "") + amount["lower"] + (f"-{amount['upper']}" if amount["upper"] else "")


def _status_of_amount(amount: re.Match[str]) -> str | None:
    """By the ASCO/CAP rule, 1% or more is positive. A limit such as "<10%" leaves it open."""
    number, bound = float(amount["lower"]), bound_of(amount["bound"])
    if bound == "<":
        return "negative" if number <= _POSITIVE_PERCENT else None
    if number >= _POSITIVE_PERCENT:
        return "positive"
    return None if bound else "negative"


READERS: dict[str, Callable[[Layout, Result], Iterator[Value]]] = {
    "er": _hormone_receptor,
    "pr": _hormone_receptor,
    "hormone": _both_receptors,
    "her2": _her2,
    "her2_fish": _her2,
    "ki67": _ki67,
    "pd_l1": _pd_l1,
}
