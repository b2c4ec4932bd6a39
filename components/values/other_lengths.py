"""Tells from the words next to a length that it is no present size, whatever tumour stands beside it."""

import re

from ocpipe.components.values.lengths import Length
from ocpipe.pipeline.layout import Layout

# " from the margin", " in depth", " or less", " FN" (from the nipple)
_DISTANCE_AFTER = re.compile(
    r"""[ )]*(?:\n[ ](?=from|away))?(?:\w+ly[ ])?
    (?: from(?![ ]\.?\d) | away | of[ ](?:\w+[ ])?(?:depth|thick|normal) | of[ ](?:the|a|an)\b
      | (?:to[ ](?:the[ ])?)?(?:\w+[ ]){0,2}margin | proximal | distal | above | below | beyond | into
      | (?:superior|inferior|medial|lateral|anterior|posterior|deep|adjacent|cranial|caudal|cephalad|caudad)[ ](?:to|of)
        (?![ ](?:superior|inferior|medial|lateral|anterior|posterior)(?:[,\n]|\Z))
      | to[ ]the[ ](?:left|right)\b | apart | cores?\b | f/?n\b | ab[ ]ano
      | or[ ](?:less|more|smaller|greater|larger) | and[ ](?:above|over|larger) | but\b | clear | free
      | (?:larger|smaller|bigger|increase|decrease|growth|reduction|threshold)\b
      | (?:previously|before|earlier|prior[ ]*[,)\n]|on[ ](?:the[ ])?(?:prior|previous|last|earlier|baseline)) )""",
    re.VERBOSE,
)
# A limit, a place, a change or an earlier measurement: "larger than", "located at", "grew by", "previously measuring"
_NOT_A_SIZE_BEFORE = re.compile(
    r"""(?<![a-z](?=[a-z]))(?: (?<![\-=])[<>]=?
          | \b(?:than|within|exceeds?|exceeding|over|above|under|below|less|n[ ]?\+
              |(?<!stable[ ])(?<!unchanged[ ])(?<!measured[ ])(?<!it[ ])at
              |located|by|from|versus|vs|against|(?:increase|decrease|growth|change)[ ]of
              |grew|grown|shrank|increased|decreased)
          | \b(?:previous(?:ly)?|prior|formerly|last|earlier|before|initially|baseline|nadir
              |compar(?:ed|ison)[ ](?:with|to))
              (?:[ :]+(?:exam\w*|study|scan|size|it|was|measur\w+|an?|the|prior|previous|of|on|seen|noted|described))*
          | \b(?:previous(?:ly)?|prior|formerly)\b(?:(?!now)[^\n;\d])*\b(?:measured|was) | [,(;][ ]?was
          | \bfor[ ](?:\w+[ ]){0,2}(?:nodules|lesions|masses|tumou?rs)(?:[ ]measuring|[ ]of)? )
    [ (:]*(?:or[ ]equal[ ]to[ ]|approximately[ ]|about[ ]|up[ ]to[ ])?\Z""",
    re.VERBOSE,
)
_DEPTH_AFTER = re.compile(r"[ )]*(?:deep\b|thick|depth|in (?:\w+ )?(?:depth|thickness))")
# The earlier length in "2.1 cm (3.4 cm on 3/1/2020)".
_DATED_ASIDE = re.compile(
    r"(?<=m \()[^()\n]{3,30}m (?:on|in) (?:\d|jan|feb|ma[ry]\b|march|apr|ju[nl]|aug|sep|oct|nov|dec)"
)
# A later length that is the present one: "and now measures 2 cm", "and measures 2 cm today", "-> 2 cm"
_NOW_AFTER = re.compile(
    r"[^\n;]{0,60}?(?:\b(?:now|currently|today)(?: (?:measur\w+|is|it|about|approximately))* \.?\d"
    r"|\d ?[cm]m (?:today|now|currently|on (?:the )?(?:current|this|today))\b)| ?(?:-+>|\?) ?\d"
)
_CLOCK_BEFORE = re.compile(r"(?:\d:[03]0|o'? ?clock)(?: position| axis)?[ ,]+\Z")
_DIMENSION_AFTER = re.compile(r" (?:in (?:\w+ ){0,2}?(?:diameter|dimension|size|extent|length)|diameter|across)")
# Clinicians name a melanoma by its thickness: "a 3.1 mm nodular melanoma".
_MELANOMA_THICKNESS = re.compile(r"\d?\.\d+[ \-]?mm,? (?:[a-z\-]+,? ){0,3}melanoma")


def is_distance(layout: Layout, length: Length) -> bool:
    """Whether the words after a length relate it to something else, as in "3 mm from the margin"."""
    return bool(_DISTANCE_AFTER.match(layout.low, length.end))


def is_no_size(layout: Layout, length: Length) -> bool:
    """Whether the words next to a length make it a depth, a place, a limit, a change or an earlier size."""
    low = layout.low
    if _NOW_AFTER.match(low, length.end) or _MELANOMA_THICKNESS.match(low, length.begin):
        return True
    if _DATED_ASIDE.match(low, length.begin) or (length.dimensions < 3 and _DEPTH_AFTER.match(low, length.end)):
        return True
    if length.dimensions == 1 and layout.before(_CLOCK_BEFORE, length.begin, 22):
        return not _DIMENSION_AFTER.match(low, length.end)
    return bool(_NOT_A_SIZE_BEFORE.search(low, layout.clause_start(length.begin, 50), length.begin))
