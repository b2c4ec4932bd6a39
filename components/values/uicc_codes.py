"""The codes that stand beside a TNM formula: R for residual tumour, L and V for vessels, and Pn for nerves."""

import re
from collections.abc import Iterator

from ocpipe.components.values.value import Value
from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout

_CODES = {
    "r0": ("margins", "negative", "R0"),
    "r1": ("margins", "positive", "R1"),
    "r2": ("margins", "positive", "R2"),
    "l0": ("lymphovascular_invasion", "absent", "lymphatic"),
    "l1": ("lymphovascular_invasion", "present", "lymphatic"),
    "v0": ("lymphovascular_invasion", "absent", "venous"),
    "v1": ("lymphovascular_invasion", "present", "venous"),
    "v2": ("lymphovascular_invasion", "present", "venous"),
    "pn0": ("perineural_invasion", "absent", None),
    "pn1": ("perineural_invasion", "present", None),
}
_ANCHORS = Anchors(*(f"{before}{code}" for code in _CODES for before in " 01x"))
_CODE = re.compile(r"(?P<code>[rlv][012]|pn[01])(?:(?P<named> (?:resection|excision))|(?=[rlvg][0-4x]|pn)|\b(?!-\w))")
# Only other codes and punctuation may stand between a formula and an L or a V, which are also vertebrae and nerves.
_FORMULA_BEFORE = re.compile(
    r"(?:\b|(?<=\d))(?:y?p[tn] ?[0-4xo]|[tn] ?[0-4x])[a-c]?(?:\b|(?=[a-z]{1,2}[\dx])).{0,30}\Z", re.DOTALL
)
_CODES_BEFORE = re.compile(r"n ?[0-3xo][a-c]?(?:[\s,;/()]|\d+/\d+|(?:[cp]?m|[lvrg]|pn) ?[0-4xo][a-c]?|sn|mi)*\Z")
_R_LABEL = re.compile(r"(?:(?:resection|residual tumou?r) (?:status|classification)|\br[ \-]status)(?: \(r\))?: ?\Z")
_FORMULA_AFTER = re.compile(r"(?:[\s,;]|[lvrg][0-4xo])+y?p[tn] ?[0-4xo]")


def find_codes(layout: Layout) -> Iterator[Value]:
    """A code counts only beside a formula, since "R1" is also a tissue block. Only its letter case tells Pn from pN."""
    for anchor in layout.starts(_ANCHORS):
        start = anchor + (layout.low[anchor] in "01x")
        found = _CODE.match(layout.low, start)
        if not found or found["code"] not in _CODES or (found[0][0] == "p" and layout.cased[start : start + 2] != "Pn"):
            continue
        kind, value, detail = _CODES[found["code"]]
        before = _FORMULA_BEFORE if kind == "margins" else _CODES_BEFORE
        is_named = kind == "margins" and (found["named"] or layout.before(_R_LABEL, start, 36))
        if is_named or layout.before(before, start, 40) or _FORMULA_AFTER.match(layout.low, found.end()):
            yield Value(kind, value, *found.span("code"), detail)
