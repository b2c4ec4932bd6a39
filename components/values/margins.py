"""Whether tumour reaches a surgical margin."""

import re
from collections.abc import Iterator

from ocpipe.components.values.names import find_names
from ocpipe.components.values.value import Value
from ocpipe.components.values.wording import Wording
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.fields import answers_in_turn
from ocpipe.pipeline.invasion import IN_SITU, is_in_situ
from ocpipe.pipeline.layout import Layout

_STATUSES = ("negative", "positive", "close")
_LINKS = (
    r"[ ,:;=\"\[\-]|(?<=[\-=])>|(?<=:)\s|\n(?=\s*(?:-|free|neg|pos|un|inv))|\([^()]{0,40}\)"
    r"|(?:of|resection|excision|status|for|tumou?r|are|is|was|were|all|the|examined|appears?"
    r"|remains?|microscopically|histologically|widely|technically|focally|extensively|surgical|final|specimen|also"
    r"|both|again|now|show|well|comfortably)\b"
)
_WHICH = r"(?:(?!with|and[ ](?!deep)|but|from|node|for)[a-z\-/]+,?[ ]+)"
_BEFORE = re.compile(
    rf"""\b(?: (?P<negative>(?:negative|(?<!not[ ])(?:clear|clean|free)|uninvolved)[ ]+{_WHICH}{{0,2}}
                 | (?<!not[ ])clear[ ]of[ ]{_WHICH}{{0,4}}
                 | negative[ ]for[ ][a-z]+[ ]at[ ](?:the[ ])?{_WHICH}{{0,3}}
                 | (?:no|not)[ ][a-z ]{{0,40}}?\b(?:at|involv\w+|reach\w*|extend\w*[ ]to)[ ]+(?:the[ ])?{_WHICH}{{0,3}})
             | (?P<positive>(?:positive|involved)[ ]+{_WHICH}{{0,2}} | not[ ]clear[ ]of[ ]{_WHICH}{{0,4}}
                 | (?:(?:present|identified|seen|tumou?r|carcinoma|is|dcis|situ)[ ](?:focally[ ])?at|extend(?:s|ing)?[ ]
                       (?:focally[ ])?to|involv(?:es|ing)|reach(?:es|ing))
                   [ ]+(?!within|less|about|approx)(?:the[ ])?{_WHICH}{{0,3}})
             | (?P<close>close[ ]+(?!to){_WHICH}{{0,2}}) )\Z""",
    re.VERBOSE,
)
_LEAD_WORDS = re.compile(r"negative|clear|clean|free|involv|positive| at |extend|reach|close ")
_NONE_OF = re.compile(r"\b(?:none of|neither(?: of)?|no) (?:(?:the|surgical|resection|inked|examined) ){0,3}\Z")
_EXCEPTION = (
    r"\b(?:except|excluding|apart from|aside from|other than|with the exception|(?:save|bar|barring|besides)\b)"
)
_EXCEPTION_AFTER = re.compile(rf"[a-z ,(]{{0,45}}{_EXCEPTION}")
_EXCEPTION_BEFORE = re.compile(rf"{_EXCEPTION}[^;]*\Z|\b(?:all but|not all)\b[^;]{{0,30}}\Z")
_DISTANCE = re.compile(r"(?:minimum|closest|nearest|distance)[a-z \-]*\Z")
_TUMOUR_STEMS = r"tumou?r|carcinom|oma\b|dysplas|invasi|disease|neoplas|malig"
_REACHES = re.compile(r"present|identified|seen|is |extend|involv(?:es|ing)|reach")
_NO_SUBJECT = re.compile(r"(?:(?<![^\n])|:|\b(?:it|this)\b)(?:[ \-]|is|to|focally|also)*\Z")
_NO = re.compile(r" ?no(?= ?(?:\n|\Z))")
_FINAL = re.compile(r"\bfinal (?:\w+ )?\Z")
_NAMES_A_MARGIN = ("yes", "present", "anter", "poster", "later", "medial", "deep", "super", "infer")
# British reports say "completely excised", "excision appears complete" and "the excision is incomplete".
_EXCISION_ANCHORS = Anchors(
    " completely exc", " incompletely exc", " fully excised", " excision ", " excised ", " transected "
)
_EXCISION = re.compile(
    r"(?:(?P<partly>in)?completely|fully) excised|excised (?:completely|in its entirety)"
    r"|(?P<cut>transected at the (?:deep )?(?:base|edge|margin))"
    r"|excision(?:[ :\-]|is\b|would|appears?|to be|seems|margins?|status){1,8}(?P<short>in|not )?complete\b"
)
_EXCISION_DENIED = re.compile(r"\bnot (?:been |appear )?\Z")
_EXCISION_UNREAL = re.compile(r"\b(?:be|if|once|when|until|unless|whether|ensure|was|were|then)\b[^\n,;]{0,25}\Z")
_CANCER = re.compile(r"carcinoma|melanoma|sarcoma|\b(?:[bs]cc|dcis)\b")
_CANCER_ITSELF = re.compile(rf"(?:{_CANCER.pattern}|tumou?r),? (?:is )?(?:broadly |focally )?\Z")


class Margins:
    """Negative, positive or close. The detail is "in situ" where only the in-situ part is meant, or else "final"."""

    def __init__(self, wording: Wording) -> None:
        entry = wording.entries["margins"]
        self._anchors = entry.names.anchors()
        self._name = re.compile(rf"{entry.names}(?:\(s\))?")
        self._tumour = re.compile(rf"\b{wording.words['tumours']}|{IN_SITU}|{_TUMOUR_STEMS}")
        answers = "|".join(f"(?P<{status}>{entry.answers[status]})" for status in _STATUSES)
        self._answer = re.compile(rf"(?:{_LINKS}){{0,20}}?(?!close to)(?:{answers})(?P<rest>[^\n:;]{{0,45}}:?)")

    def find(self, layout: Layout) -> Iterator[Value]:
        done = 0
        for name in find_names(layout, self._anchors, self._name):
            if name.start() < done:
                continue
            if "respectively" in layout.low[name.end() : name.end() + 70] and (
                in_turn := list(self._in_turn(layout, name))
            ):
                yield from in_turn
                continue
            answer = self._answer.match(layout.low, name.end())
            value = _answered(layout, name, answer) if answer and not _is_question(answer) else _led(layout, name)
            if answer and answer["positive"] and answer["rest"].endswith(":"):
                value = _denied(layout, name, answer) or value
            if value and self._holds(layout, value):
                done = value.end
                is_final = name[0].endswith("s") and layout.before(_FINAL, name.start(), 24)
                yield value._replace(detail="final") if is_final and not value.detail else value
        yield from _excisions(layout)

    def _in_turn(self, layout: Layout, name: re.Match[str]) -> Iterator[Value]:
        """Each answer of "the proximal and distal margins are negative and positive, respectively"."""
        for span in answers_in_turn(layout, name.end()):
            if answer := self._answer.match(layout.low, *span):
                yield Value("margins", next(status for status in _STATUSES if answer[status]), *span)

    def _holds(self, layout: Layout, value: Value) -> bool:
        """A clear margin must have no exception, and what reaches a margin must be tumour, and not a stitch."""
        low = layout.low
        if value.value == "negative":
            clause = layout.clause_start(value.begin, 80)
            return not (_EXCEPTION_AFTER.match(low, value.end) or _EXCEPTION_BEFORE.search(low, clause, value.begin))
        if not _REACHES.match(low, value.begin):
            return True
        sentence = layout.clause_start(value.begin, 300), layout.clause_end(value.end, 60)
        return bool(self._tumour.search(low, *sentence) or _NO_SUBJECT.search(low, sentence[0], value.begin))


def _is_question(answer: re.Match[str]) -> bool:
    """Whether it is the name of a field such as "Margins involved by carcinoma: No"."""
    if not answer["positive"] or not answer["rest"].endswith(":"):
        return False
    return not answer.string[answer.end() : answer.end() + 12].strip(" -\n").startswith(_NAMES_A_MARGIN)


def _denied(layout: Layout, name: re.Match[str], question: re.Match[str]) -> Value | None:
    """The value of "Margins involved by carcinoma: No"."""
    no = _NO.match(layout.low, question.end())
    return no and Value("margins", "negative", name.start(), no.end(), _part(question["rest"]))


def _answered(layout: Layout, name: re.Match[str], answer: re.Match[str]) -> Value:
    """The value of "margins are free of tumour"."""
    status = next(status for status in _STATUSES if answer[status])
    begin, end = name.start(), answer.end(status)
    if status == "positive" and (denial := layout.before(_NONE_OF, begin, 40)):
        status, begin = "negative", denial.start()
    label = layout.low[layout.clause_start(begin, 18) : begin].rpartition(",")[2] + layout.low[begin:end]
    return Value("margins", status, begin, end, _part(label + answer["rest"]))


def _led(layout: Layout, name: re.Match[str]) -> Value | None:
    """The value of "carcinoma extends to the deep margin"."""
    low, clause = layout.low, layout.clause_start(name.start(), 90)
    found = _LEAD_WORDS.search(low, clause, name.start()) and _BEFORE.search(low, clause, name.start())
    if not found or _DISTANCE.search(low, clause, found.start()):
        return None
    return Value("margins", found.lastgroup or "", found.start(), name.end(), _part(low[clause : name.start()]))


def _part(words: str) -> str | None:
    return "in situ" if is_in_situ(words) or ("dysplasia" in words and "invasive" not in words) else None


def _excisions(layout: Layout) -> Iterator[Value]:
    for found in find_names(layout, _EXCISION_ANCHORS, _EXCISION):
        begin, end = found.span()
        is_of_cancer = _CANCER.search(layout.low, max(0, begin - 300), layout.clause_end(end, 40))
        if found["cut"]:
            is_of_cancer = layout.before(_CANCER_ITSELF, begin, 30)
        if is_of_cancer and not layout.before(_EXCISION_UNREAL, begin, 35):
            denial = layout.before(_EXCISION_DENIED, begin, 12)
            status = "positive" if bool(denial) != any(found.group("partly", "short", "cut")) else "negative"
            words = layout.low[layout.clause_start(begin, 90) : begin]
            yield Value("margins", status, denial.start() if denial else begin, end, _part(words))
