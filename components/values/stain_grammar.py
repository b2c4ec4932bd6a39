"""The ways in which the result of a stain or of FISH is written."""

import re

from ocpipe.components.values.quantities import BOUND
from ocpipe.components.values.results import Grammar
from ocpipe.components.values.wording import Wording

# "<1", "10-20", "more than 90"
AMOUNT = (
    rf"(?P<bound>{BOUND})?[ ]*"
    r"(?P<lower>\d{1,3}(?:\.\d+)?)(?:[ ]?%?[ ]?(?:-|to)[ ]?(?P<upper>\d{1,3}))?"
)
PERCENT = re.compile(AMOUNT + r"[ ]?(?:%|percent)")
# "0", "0 or 1+", "3+"
SCORE = r"(?<![\w.])(?P<score>(?:0|zero)(?:[ ]?(?:or|to|-|/)[ ]?1[ ]?\+|\+)?(?![\w%]|[ ]%|\.\d)|[123][ ]?\+|\+[123])"

_BRACKETED_ASIDE = r"\((?![<> ]*[\d.\-]+[ ]?%|[+\-]\)|pos|neg|[0-3]\+|score|allred|[0-8]/8|\+)[^()]{0,45}\)"
# An antibody's clone, in the column before the result: "PR  1294  Negative"
_CLONE = r"(?<=\w[ ])(?:[a-z]{1,3}\d{1,4}|\d[a-z]\d\d?|\d{3,4})(?=[ ](?:pos|neg|equiv))"
_MARKS = r"[\-=]> | [\s:=,?)~_`\x22] | \[(?=[\w ]+\]) | [;^](?=[a-z]) | -(?![ ]?[,/;)]) | /[ ]?cep[ \-]?17"
# A hyphen is a minus in "ER-, PR-" and in "HER2- breast cancer", but not in "ER-positive".
_MINUS = r"""
    [ ]?\(-(?:\)|(?=,)) | [ ]?-ve\b | [ ]?-(?=[ ]?[,/;)]) | (?<=her2)[ ]-(?=\n?\Z)
    | -(?=\n(?!\s*(?:pos|neg)) | [ ]*\Z
          | [ ](?:and|breast|invasive|idc|ilc|tumou?r|cancer|disease|dcis|left|right|stage|with|metastatic|grade
                  |s/p|status[ ]post|on|who|treated|diagnosed|dx)\b)
"""
_NEW_CLAUSE = r"(?:(?<=[,;)+\n][ ])|(?<=but[ ])|(?<=and[ ]))"  # "HER2 2+, amplified by FISH"
_OTHER_STAIN = r"(?:[a-z]{1,4}-?\d[\d/]{0,3}|mammaglobin|e-cadherin|napsin(?:[ ]a)?|vimentin)"  # "GATA3", "CK5/6"
# This names a share, and is no result: "ER positive cells: 0%".
_SHARE = r"(?:positive[ ](?:tumou?r[ ])?(?:cells|nuclei)|positivity)(?=[ ]?(?:[:=]|is\b|of\b)?[ ]*[<>]?[ ]?\d)"
_EXPRESSION = r"(?:over-?)?expression"

_SCALE = r"(?:allred|quick|q(?=[ \-]?score|[ ]?\d)|qs|h(?:isto)?(?=[ \-]?score))"
# A number that is positive on every scale: "ER score 8", "ER 7, HER2 negative", or one of several answers in turn.
_UNSCALED = r"(?<=score[ ])[4-8](?![\w%+/]|[ .\-][\d%])|(?<=r[ ])[4-8](?=,[ ]|[ ]?\Z)|\A(?:[3-9]|[1-9]\d\d?)\Z"
# "8/8", "Allred score 5+2=7", "H-score 280"
_SCORED = rf"""(?P<scoring>{_SCALE})(?:[ :=\-]|total|score|of\b|is\b)*+(?:\d[ ]?\+[ ]?\d[ ]?=[ ]?)?
        (?P<points>\d{{1,3}})(?:[ ]?/[ ]?(?:8|300)\b)?(?![\d%+]|[ ]?[+\-][ ]?\d)
    | (?P<eighths>[0-8])[ ]?(?:/|out[ ]of)[ ]?8\b(?![/.]\d)
    | (?P<unscaled>{_UNSCALED})"""


def stain_grammar(wording: Wording) -> Grammar:
    """Only a few things may stand between a name and its result, so that the next field's result is never taken."""
    passed = rf"""(?: {_MARKS} | {_BRACKETED_ASIDE} | {wording.words["stain_links"]}(?!\d) | {_CLONE} | {_SHARE}
        | (?:{_EXPRESSION}|amplification)\b(?![ ]in\b) )"""
    lead = rf"""\b(?: (?P<negative>negative[ ]for(?:[ ]{_EXPRESSION}[ ]of)? | not[ ]express
                | not[ ](?:amplified|positive)[ ]for
                | no[ ](?:(?:immuno)?reactivity|{_EXPRESSION}|amplification|staining)[ ](?:for|of)
                | {_NEW_CLAUSE}(?:negative|no[nt][ \-]amplified)[ ](?:by|on))
            | (?P<equivocal>(?:equivocal|indeterminate)[ ]for)
            | (?P<positive>positive[ ]for(?:[ ]{_EXPRESSION}[ ]of)? | (?<=cells[ ])express
                | {_NEW_CLAUSE}(?:positive|amplified)[ ](?:by|on)
                | (?:(?<![a-z][ \-])|(?:strong|weak|moderate)[ ]){_EXPRESSION}[ ]of) )
        [ ](?:(?:both|the)[ ]|(?:{_OTHER_STAIN}(?:,[ ]and|,|[ ]and|[ ]or)[ ]){{1,6}})?\Z"""
    result = rf"""(?: [ ]?(?P<plus>\(\+{{1,3}}(?:\)|(?=,))|\+(?![123])\+*(?:ve\b)?)
        | (?P<minus>{_MINUS})
        | {passed}{{0,60}}?(?:\({passed}{{0,12}}?)?
          (?: (?P<negative>{wording.words["negative"]}|-ve\b) | (?P<equivocal>{wording.words["equivocal"]})
            | (?!{_SHARE})(?P<positive>{wording.words["positive"]}|(?:found|detected|expression)(?=[ ]in)|\+ve\b)
            | (?P<low>low|high|intermediate)\b
            | (?:(?P<scale>tps|cps)[ :=]*(?:of[ ]|is[ ])?)?{AMOUNT}[ ]?(?:%|percent|(?(scale)|(?!)))
            | ratio[ :=]*(?:of[ ]|is[ ])?(?P<ratio>\d+\.\d+)
            | {_SCORED} | {SCORE} )
          (?![ ]for[ ](?!her|amplif|gene|protein|over-?expr|expression|staining)) )"""
    return Grammar(re.compile(lead, re.VERBOSE), re.compile(result, re.VERBOSE))
