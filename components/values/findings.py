"""Findings that a report calls present or absent, such as lymphovascular invasion."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.components.values.names import Names
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Entry, Wording
from ocpipe.pipeline.denials import find_denials
from ocpipe.pipeline.fields import answers_in_turn
from ocpipe.pipeline.layout import Layout

PRESENT, ABSENT, INDETERMINATE, _UNANSWERED = _STATUSES = ("present", "absent", "indeterminate", "unanswered")

# From a name to its answer: " (large vessel) by tumor is ", " or necrosis: "
_TO_ANSWER = r"""(?:[ :=?'",\[]|(?<=[\-=])>|-(?![ ]?[,;/)])|\([^()\n]{0,40}\)(?<![+\-]\))
    | (?:is|are|was|were|also|both|status|highly|focally|definitely|clearly|extensively
        |microscopically|histologically)\b
    | (?:by|of|in|through)[ ](?:the[ ])?(?:(?:tumou?r|[a-z]*carcinoma|neoplas\w+|metasta\w+|invasive|lymph|nodes?|nodal
        |cells|capsule|through|the|in)\b[ ]?)+
    | (?:and/or|and|or|nor)[ ](?!no)(?:[a-z\-]+[ ]){0,2}?(?:invasion|extension|necrosis|involvement)\b ){0,14}"""
_JOINT = re.compile(r" ?/ ?|,? and |, ")
_REST_OF_LIST = re.compile(rf"(?:(?:{_JOINT.pattern})(?:[a-z\-]+ ){{0,2}}?(?:invasion|extension|lvs?i|pni|e[nc]e))*")
_ENDS_ANSWER = re.compile(r" ?(?:[\n,;.:()\-]|\Z|evidence|definit|identified|seen)")
_NEXT_FINDING = re.compile(r" (?:for|margins?|lymph|nodes?)\b")
# What leads up to a name, besides the denials of assertion. "Absent" and "nil" are a form's answers, put first.
_CUE = re.compile(
    r"""\b(?: (?P<unanswered>with[ ]or[ ]without|presence[ ](?:or|/)[ ]?absence|if|whether|risk[ ]of|defined|to[ ]rule
                | (?:evaluat|assess|look|examin|search)\w*[ ](?:for|of)|to[ ](?:evaluate|assess|exclude)
                | [yr]?p?t[1-4l][a-c]?(?=[ ]?:))
            | (?P<indeterminate>(?:suspicious|suspicion|worrisome|concerning|suggestive|indeterminate|equivocal
                  |indefinite)[ ](?:for|of)|possible|probable|questionable|suspected|equivocal|(?:may|might)[ ]\w+
                | (?:cannot|can[ ]not)[ ](?:\w+[ ])?(?:exclude|rule[ ]out))
            | (?P<absent>absent|nil)
            | (?P<present>with|including|positive[ ]for|presence[ ]of|show(?:s|ed|ing)?|there[ ](?:is|are|was|were)
                | has | had | (?:demonstrat|reveal|exhibit)\w+) )\b
    | (?P<stop>[;:]|[ ]-[ ]|\b(?:but|however|although)\b)""",
    re.VERBOSE,
)
_NEW_PHRASE = re.compile(r",| and |.{25}")
_DEGREE = re.compile(
    r"(?:\b(?:extensive|(?:multi)?focal|widespread|prominent|massive|abundant|definit\w+|positive|foci of|evidence of"
    r"|microscopic|marked|frequent|rare)[ ,]+|\+ ?)\Z"
)
_MINUS_BEFORE = re.compile(r"(?:\(-\) ?|[,;] -|\bneg(?:ative)? )\Z")
_ITEM_BEFORE = re.compile(r"(?:\A|[\n,]|/ ?\d+) ?(?:- ?|\w{1,2}[\n)] ?)?(?:tumou?r )?\Z")
_ENDS_ITEM = re.compile(r" ?(?:[.,]|\Z)")
_STATED_AFTER = re.compile(r" (?:by|in|within|into|involving|at)\b| \(")
_OPTIONS = re.compile(r"[\s:(]*(?:select|yes ?/ ?no\b|present ?/ ?(?:absent|not)|1\W+yes)")
# A CAP form answers with the kind of vessel. Where it lists both, its ticks were lost.
_VESSEL_AS_ANSWER = re.compile(
    r": (?:small|large) vessel(?: \(venous\))?(?:, (?:in|ex)tramural)*(?=\s*\Z| ?\n\s*+(?!large|small)[^\n:]+:)"
)
_VESSELS = (("lymphatic", re.compile(r"lymph(?:atic|angio| vessel)")), ("venous", re.compile("ven|blood|large|emvi")))
_ALL_VESSELS = re.compile("vascular|angiolymph|angio lymph|capillary|small")


class _Cue(NamedTuple):
    """`status` is one of `_STATUSES`, or "stop" where the reach of earlier cues ends."""

    begin: int
    end: int
    status: str


class Findings:
    """The value is present, absent or indeterminate. A form's answer follows the name; prose mostly leads up to it."""

    def __init__(self, entry: Entry, wording: Wording) -> None:
        self._kind, self._names = entry.kind.name, Names(entry, shares_last_word=True)
        answers = "|".join(f"(?P<{status}>{wording.words[status]})" for status in reversed(_STATUSES))
        self._answer = re.compile(
            rf"""[ ]?(?P<plus>\(\+\)|\+) | (?P<minus>[ ]?\(-\)|[ ]?-ve\b|-(?=[ ]?[,;/)]|\Z))
               | {_TO_ANSWER}?(?P<below>\n[\s\-:]{{0,4}})?(?:{answers})""",
            re.VERBOSE,
        )

    def find(self, layout: Layout) -> Iterator[Value]:
        for name in self._names.find(layout):
            status, begin, end = self._read(layout, name)
            if status != _UNANSWERED:
                yield Value(self._kind, status, begin, end, _vessels(name[0]))

    def _read(self, layout: Layout, name: re.Match[str]) -> tuple[str, int, int]:
        """The status, and the span of the words that give it."""
        low, (begin, end) = layout.low, name.span()
        if in_turn := self._answer_in_turn(layout, name):
            return in_turn
        own = self._own_answer(layout, name)
        if own:
            status = _status(own)
            cue = _cue_before(layout, begin) if status == PRESENT else None
            if cue and cue.status != PRESENT and _governs(low, cue, name, own):
                return cue.status, cue.begin, own.end()
            return status, begin, own.end()
        if vessel := _VESSEL_AS_ANSWER.match(low, end):
            return PRESENT, begin, vessel.end()
        if layout.cased.startswith((":", " :"), end) or _OPTIONS.match(low, end):
            return _UNANSWERED, begin, end
        if cue := _cue_before(layout, begin):
            return cue.status, cue.begin, end
        if minus := layout.before(_MINUS_BEFORE, begin, 10):
            return ABSENT, minus.start(), end
        return PRESENT if _stands_as_finding(layout, name) else _UNANSWERED, begin, end

    def _answer_in_turn(self, layout: Layout, name: re.Match[str]) -> tuple[str, int, int] | None:
        """The answer at the name's place in "LVI/PNI: present/absent". There must be as many answers as names."""
        rest = _REST_OF_LIST.match(layout.low, name.end(), name.end() + 90)
        if not rest or not (_JOINT.search(layout.low, max(0, name.start() - 6), rest.end())):
            return None
        answers = answers_in_turn(layout, rest.end())
        if not answers or layout.low[answers[0][0]].isdigit() or _OPTIONS.match(layout.low, rest.end()):
            return None
        names = layout.low[layout.clause_start(name.start(), 90) : name.start()].rpartition(":")[2]
        place = len(_JOINT.findall(names))
        count = place + len(_JOINT.findall(layout.low, name.start(), rest.end())) + 1
        if count == 1:
            return None
        answer = self._answer.fullmatch(layout.low, *answers[place]) if count == len(answers) else None
        return (_status(answer), *answer.span()) if answer else (_UNANSWERED, *name.span())

    def _own_answer(self, layout: Layout, name: re.Match[str]) -> re.Match[str] | None:
        """An answer on the next line must end there: "No lymph nodes" is the next finding."""
        own = self._answer.match(layout.low, name.end(), name.end() + 120)
        if not own or own.lastgroup in ("plus", "minus"):
            return own
        if own.lastgroup == _UNANSWERED:
            return None if own["below"] and ":" not in own[0] and own[0].endswith("see") else own
        words = own[own.lastgroup or 0]
        must_end = own["below"] or words == "no" or "," in layout.low[name.end() : own.start(own.lastgroup or 0)]
        if (must_end and not _ENDS_ANSWER.match(layout.low, own.end())) or layout.low.startswith(":", own.end()):
            return None
        is_of_next = (
            words in ("positive", "negative") and ":" not in own[0] and _NEXT_FINDING.match(layout.low, own.end())
        )
        return None if is_of_next or _OPTIONS.match(layout.low, own.start(own.lastgroup or 0)) else own


def _status(answer: re.Match[str]) -> str:
    return {"plus": PRESENT, "minus": ABSENT}.get(answer.lastgroup or "") or answer.lastgroup or ""


def _cue_before(layout: Layout, position: int) -> _Cue | None:
    """The words that lead up to a name. A denial or a doubt holds until a new phrase has a cue of its own."""
    cue = None
    for found in _cues(layout.low, layout.clause_start(position, 110), position):
        if found.status == _UNANSWERED:
            return found
        if found.status == "stop":
            cue = None
        elif not cue or cue.status == PRESENT or _NEW_PHRASE.search(layout.low, cue.end, found.begin):
            cue = found
    return cue


def _cues(low: str, begin: int, end: int) -> Iterator[_Cue]:
    """The cues in order. Of two that overlap, as in "fails to show", the first counts."""
    cues = [_Cue(*found.span(), found.lastgroup or "") for found in _CUE.finditer(low, begin, end)]
    done = begin
    for cue in sorted([*cues, *(_Cue(*span, ABSENT) for span in find_denials(low, begin, end))]):
        if cue.begin >= done:
            done = cue.end
            yield cue


def _governs(low: str, cue: _Cue, name: re.Match[str], own: re.Match[str]) -> bool:
    """Whether a denial or a doubt reaches the last word of "no necrosis or perineural invasion is identified"."""
    between = low[cue.end : name.start()]
    if ":" in own[0] or own.lastgroup == "plus" or own["below"]:
        return False
    is_one_list = " or " in between + name[0] + own[0] or " nor " in between + name[0] + own[0]
    return is_one_list or not ("," in between or " and " in between)


def _stands_as_finding(layout: Layout, name: re.Match[str]) -> bool:
    """A name alone is a finding where it has a degree or a place, or is an item that ends with a stop.

    Otherwise it may be a heading, or a line of a form whose ticks were lost.
    """
    if layout.before(_DEGREE, name.start(), 16) or _STATED_AFTER.match(layout.low, name.end()):
        return True
    item = layout.before(_ITEM_BEFORE, name.start(), 14)
    is_item = item and (item[0].strip() or layout.cased[name.start() + 1 : name.end()].islower())
    return bool(is_item and _ENDS_ITEM.match(layout.cased, name.end()))


def _vessels(name: str) -> str | None:
    """The detail "lymphatic" or "venous", where a name means only the one kind of vessel."""
    named = [detail for detail, pattern in _VESSELS if pattern.search(name)]
    return named[0] if len(named) == 1 and not _ALL_VESSELS.search(name.partition("(")[0]) else None
