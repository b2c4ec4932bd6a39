"""Whether tumour reaches a surgical margin."""

import re
from collections.abc import Iterator

from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_ANCHORS = Anchors(" margin ", " margins ")
_LINKS = (
    r"[ ,:;\-]|(?<=:)\s|\n(?=\s*(?:-|free|neg|pos|un|inv))|\([^()]{0,40}\)"
    r"|(?:of|resection|excision|status|for|tumou?r|are|is|was|were|all|the|examined|appears?"
    r"|remains?|microscopically|histologically|widely|technically|focally|extensively|surgical|final|specimen|also"
    r"|both|again|now|show)\b"
)
_AFTER = re.compile(
    rf"""margin(?:s|\(s\))?(?:{_LINKS}){{0,20}}?
         (?: (?P<negative>neg(?:ative)?|free|clear|clean|uninvolved|not[ ](?:involved|positive)|benign
                 |without[ ](?:tumou?r|carcinoma)|r0
                         |no[ ](?:evidence[ ]of[ ])?(?:tumou?r|carcinoma|malignancy))
           | (?P<positive>pos(?:itive)?|involved|compromised|not[ ](?:free|clear|negative)|r[12])
           | (?P<close>close(?![ ]to)) )\b(?P<rest>[^\n:;]{{0,45}}:?)""",
    re.VERBOSE,
)
_WHICH = r"(?:(?!with|and|but|from|node|for)[a-z\-/]+,?[ ]+)"
_BEFORE = re.compile(
    rf"""\b(?: (?P<negative>(?:negative|clear|clean|free|uninvolved)[ ]+{_WHICH}{{0,2}}
                 | negative[ ]for[ ][a-z]+[ ]at[ ](?:the[ ])?{_WHICH}{{0,3}}
                 | (?:no|not)[ ][a-z ]{{0,40}}?\b(?:at|involv\w+|reach\w*|extend\w*[ ]to)[ ]+(?:the[ ])?{_WHICH}{{0,3}})
             | (?P<positive>(?:positive|involved)[ ]+{_WHICH}{{0,2}}
                 | (?:(?:present|identified|seen|tumou?r|carcinoma|is)[ ](?:focally[ ])?at|extend(?:s|ing)?[ ]
                       (?:focally[ ])?to|involv(?:es|ing)|reach(?:es|ing))
                   [ ]+(?!within|less|about|approx)(?:the[ ])?{_WHICH}{{0,3}})
             | (?P<close>close[ ]+(?!to){_WHICH}{{0,2}}) )\Z""",
    re.VERBOSE,
)
_LEAD_WORDS = re.compile(r"negative|clear|clean|free|involv|positive| at |extend|reach|close ")
_NONE_OF = re.compile(r"\b(?:none of|neither(?: of)?|no) (?:(?:the|surgical|resection|inked|examined) ){0,3}\Z")
_EXCEPTION = re.compile(r"[a-z ,]{0,25}\b(?:except|apart from|other than|with the exception)")
_DISTANCE = re.compile(r"(?:minimum|closest|nearest|distance)[a-z \-]*\Z")
_IN_SITU = re.compile(r"in[ \-]+situ|dcis|lcis|intraductal|dysplasia")
_RESIDUAL_ANCHORS = Anchors(" r0 ", " r1 ", " r2 ")
_RESIDUAL = re.compile(r"r([012]) (?:resection|excision)|r([012])\b(?!-\w)")
_STAGING_BEFORE = re.compile(r"(?:\b|(?<=\d))y?p?[tn] ?[0-4xo][a-c]?\b.{0,30}[ ,;]\Z", re.DOTALL)
_STAGING_AFTER = re.compile(r"[\s,;]+y?p[tn] ?[0-4xo]")


def find_margins(layout: Layout) -> Iterator[Value]:
    """Negative, positive or close. The detail is "in situ" where only the in-situ part is meant."""
    done = 0
    for start in layout.starts(_ANCHORS):
        if start < done:
            continue
        clause = layout.clause_start(start, 90)
        if (found := _AFTER.match(layout.low, start)) and not _is_field_name(found):
            status = next(name for name in ("negative", "positive", "close") if found[name])
            begin, done, words = start, found.end(status), found["rest"]
            if status == "negative" and _EXCEPTION.match(words):
                continue
            if status == "positive" and (denial := layout.before(_NONE_OF, start, 40)):
                status, begin = "negative", denial.start()
        elif _LEAD_WORDS.search(layout.low, clause, start) and (found := _BEFORE.search(layout.low, clause, start)):
            if _DISTANCE.search(layout.low, clause, found.start()):
                continue
            status = found.lastgroup or ""
            begin, done = found.start(), start + (7 if layout.low.startswith("margins", start) else 6)
            words = layout.low[clause:start]
        else:
            continue
        in_situ = _IN_SITU.search(words) and "invasive" not in words
        yield Value("margins", status, begin, done, "in situ" if in_situ else None)
    yield from _residual_tumour(layout)


def _is_field_name(found: re.Match[str]) -> bool:
    """ "Margins involved by carcinoma: No" asks a question."""
    if not found["positive"] or not found["rest"].endswith(":"):
        return False
    answer = found.string[found.end() : found.end() + 12].strip(" -\n")
    return not answer.startswith(("yes", "present", "anter", "poster", "later", "medial", "deep", "super", "infer"))


def _residual_tumour(layout: Layout) -> Iterator[Value]:
    """The R classification. "R1" is also a tissue block and a nodal station."""
    for start in layout.starts(_RESIDUAL_ANCHORS):
        found = _RESIDUAL.match(layout.low, start)
        if found and (
            found[1] or layout.before(_STAGING_BEFORE, start, 40) or _STAGING_AFTER.match(layout.low, found.end())
        ):
            level = found[1] or found[2]
            yield Value("margins", "negative" if level == "0" else "positive", start, start + 2, f"R{level}")
