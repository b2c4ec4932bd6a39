"""The fields of a note, each as a name, a unit and an answer. Offsets are those of the note's layout.

A field such as "Margins: negative" is looked up from a word of its name. Forms and tables also part an answer from
its name or its unit, and `parted_fields` finds all of those.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ocpipe.pipeline.anchors import Anchors
from ocpipe.pipeline.layout import Layout
from ocpipe.pipeline.spans import Span
from ocpipe.pipeline.text_tables import Table, find_tables


class Field(NamedTuple):
    """`name` and `answer` are in lower case. `unit` is the one that the name gives, and is no part of `name`.

    `heading` is the text above the field, which may say what it is about.
    """

    name: str
    unit: str
    answer: str
    name_span: Span
    answer_span: Span
    heading: str = ""


_LONGEST_NAME = 130
_LONGEST_ANSWER = 200
# The rest of a name, and what leads from it to the answer. A colon inside brackets belongs to the name, and a number
# alone on the next line needs no colon.
_TO_ANSWER = re.compile(
    r"(?P<name>(?:[^\n:;=()]++|\((?:[^()\n]|\([^()\n]*\))*\)|[()])*+)"
    r"(?:\n\s*:|[:=;]|(?=\n ?\d+ ?(?:\n|\Z)))[\s:\-]{0,9}"
)
_UNITS = {"mm": "mm", "mil": "mm", "cm": "cm", "cen": "cm", "%": "%", "per": "%", "ng/": "ng/ml"}
_UNIT = r"(?:[cm]m\b|(?:cent|mill)imet(?:er|re)s?|%|percent(?:age)?|ng/ml)"
_UNIT_ANCHORS = Anchors(" mm ", " cm ", " millimet", " centimet", " percent", " ng ml ")
_PERCENT_SIGN = re.compile(r"%(?<![^(\[ \n]%)(?<![ (<>]\d %)(?<![ (<>]\d\d %)")
_UNIT_IN_NAME = re.compile(rf"(?:[(\[] ?(?:in )?|,? (?:in )?|/)(?P<unit>{_UNIT})")
# "% Ki-67 positive cells: 15"
_PERCENT_OPENS_NAME = re.compile(
    r"(?:%|percent(?:age)?) (?:of )?(?P<name>[a-z][^\n:%]{1,50}): ?(?P<answer>[<>]?\d{1,3})(?= ?(?:[\n,;]|\Z))"
)
# From a unit to a bare number: " positive): 0", " (mm)): 2.1 x 1.5", ") 23"
_BARE_NUMBER = re.compile(
    rf"""(?:[a-z ]{{0,24}}\.?[)\]]|[ ]?\({_UNIT}\)|(?=[a-z ]{{0,24}}[:=])|(?<=%))
    [)\] ]*+(?:[a-z ]{{1,30}}(?=:))?(?:[\s:=]|-[ ])*+
    (?P<answer>(?:[<>]=?[ ]?)?\d{{1,4}}(?:[.,]\d+)?(?:[ ]?(?:x|-|by)[ ]?\d{{1,3}}(?:[.,]\d+)?){{0,2}})
    (?![\w/+]|[.,]\d|[ ]?(?:{_UNIT}|x\b)|\)[ ]\w)""",
    re.VERBOSE,
)
_AFTER_ITEM_NUMBER = re.compile(r"[.)]\s?[A-Za-z]")
_RESULT_COLUMN = re.compile(r"\b(?:results?|interpretation|status|findings?|value|outcome)\b")
_MEASURE_COLUMN = re.compile(r"(?:percent(?:age)?|%|score)(?: [a-z]+)*|")
_METHOD_COLUMN = re.compile(r"control|reference|range|normal|cut-? ?off|clone|vendor|dilution|prior|previous")
_UNIT_IN_CELL = re.compile(rf"[(\[] ?(?:in )?(?P<unit>{_UNIT})[^()]*[)\]]|^(?P<percent>%|percent\w*)")

_TOP_SCORES = ("3", "8", "12", "100", "300")
_SIGNS = {"+": "positive", "-": "negative"}
# One of several answers in a row, with its remark: "positive (90%)", "-", "1+".
_LISTED_ANSWER = re.compile(
    r"""(?: (?P<word>(?:(?:strongly|weakly|low)[ ])?(?:pos(?:itive)?|neg(?:ative)?|equivocal|borderline|pending|[+\-]ve
                |mutated|wild[ \-]?type|wt|intact|retained|lost|present|absent|yes|no(?![ ][a-z])
                |(?:not[ ]|non-?)?(?:amplified|detected|identified|seen))\b)
          | (?P<sign>\([+\-]\)|\+{1,3}|-(?!\w))
          | (?P<figure>[0-8]/8(?=,|[ ]and|[ ]resp|[ ]&)
                | [<>]?[ ]?\d{1,3}(?:\.\d)?(?:[ ]?%|\+)?(?!\w|\.\d)) )
        (?:[ ]?\([^()]{1,20}\))?""",
    re.VERBOSE,
)
_SIGNS_IN_A_ROW = re.compile(r"(?=\++-|-+\+)[+\-]{2,4}(?![\w+\-])")  # "++-"
_ENDS_LIST = re.compile(r" ?(?:[\n,;()]|\Z|(?:[a-z]+,? ){0,4}respectively|in (?:that|this) order)")
_TO_LIST = re.compile(
    r"(?:\((?=\w*\d|allred|ihc)\w+\)|\((?![+\-]\))|[\s:=),]|-(?= [a-z\d])"
    r"|(?:receptors?|status(?:es)?|results?|stains?|stained|staining|express(?:ion|ed)|are|were|is|was|respectively|show(?:s|ed)?|in)\b){0,14}+"
)
_IN_LIST = re.compile(r" ?(?P<slash>/) ?|,? and | & |[,;] ?|(?<=[a-z])-(?=pos|neg)| ?: ?|\s{1,4}")


def field_named_at(layout: Layout, position: int) -> Field | None:
    """The field whose name holds the position. Its answer runs to the end of its sentence."""
    low = layout.low
    found = _TO_ANSWER.match(low, position, position + _LONGEST_NAME)
    if not found:
        return None
    floor = layout.clause_start(position, _LONGEST_NAME)
    begin = max(floor, low.rfind(":", floor, position) + 1, low.rfind(";", floor, position) + 1)
    name = low[begin : found.end("name")].lstrip(" -")
    begin = found.end("name") - len(name)
    answer_span = found.end(), layout.clause_end(found.end(), _LONGEST_ANSWER)
    return Field(name.rstrip(), "", low[slice(*answer_span)], (begin, begin + len(name.rstrip())), answer_span)


def is_item_number(layout: Layout, name_end: int, begin: int, end: int) -> bool:
    """Whether a number that follows a name opens the next item of a list, below a field that was left empty."""
    return "\n" in layout.written(name_end, begin) and bool(_AFTER_ITEM_NUMBER.match(layout.cased, end))


def parted_fields(layout: Layout) -> list[Field]:
    """The cells of tables, and the fields whose unit stands in their name, as in "Tumour size (mm): 23"."""
    fields = [field for table in find_tables(layout) for field in _with_signs_spelt(list(_table_fields(layout, table)))]
    taken = {field.answer_span[0] for field in fields}
    return fields + [field for field in _with_unit_in_name(layout) if field.answer_span[0] not in taken]


def answers_in_turn(layout: Layout, position: int) -> list[Span]:
    """The answers that follow a list of names which ends at `position`, if there are several.

    "positive/positive/negative" and "90% and 0%" are several. "positive, 90%" is one answer with its detail.
    """
    low, answers = layout.low, list[re.Match[str]]()
    lead = _TO_LIST.match(low, position)
    first = lead.end() if lead else position
    if signs := _SIGNS_IN_A_ROW.match(low, first):
        return [(sign, sign + 1) for sign in range(*signs.span())]
    answer = _LISTED_ANSWER.match(low, first)
    while answer:
        answers.append(answer)
        joint = _IN_LIST.match(low, answer.end())
        following = _LISTED_ANSWER.match(low, joint.end()) if joint else None
        is_alike = following and joint and (following.lastgroup == answer.lastgroup or joint["slash"])
        answer = following if is_alike else None
    if answers and "/" not in low[position : answers[-1].start()] and not _ENDS_LIST.match(low, answers[-1].end()):
        answers.pop()  # It opens the next finding, as in "negative margins".
    is_fraction = len(answers) == 2 and answers[0][0].isdigit() and answers[1][0] in _TOP_SCORES
    return [each.span() for each in answers] if len(answers) > 1 and not is_fraction else []


def _with_unit_in_name(layout: Layout) -> Iterator[Field]:
    low, done = layout.low, 0
    for start in sorted([*layout.starts(_UNIT_ANCHORS), *(sign.start() for sign in _PERCENT_SIGN.finditer(low))]):
        if low[start - 1 : start] in ("", "\n") and (opened := _PERCENT_OPENS_NAME.match(low, start)):
            yield Field(opened["name"], "%", opened["answer"], opened.span("name"), opened.span("answer"))
        follows_number = low[start] != "%" and low[start - 1] == " " and low[start - 2 : start - 1].isdigit()
        unit = None if follows_number else _UNIT_IN_NAME.search(low, max(done, start - 5), start + 12)
        if unit and unit.start("unit") == start and (found := _BARE_NUMBER.match(low, unit.end())):
            if is_item_number(layout, unit.end(), *found.span("answer")):
                continue
            begin, done = layout.clause_start(unit.start(), _LONGEST_NAME), found.end()
            if begin == unit.start():  # the unit opens a line, below its name
                begin = layout.clause_before(begin, _LONGEST_NAME)
            heading = low[layout.clause_before(begin, _LONGEST_NAME) : begin].strip()
            name, span = low[begin : unit.start()].strip(), (begin, unit.start())
            yield Field(name, _standard(unit["unit"]), found["answer"], span, found.span("answer"), heading)


def _standard(unit: str) -> str:
    return _UNITS[unit[:3]]


def _table_fields(layout: Layout, table: Table) -> Iterator[Field]:
    """A cell is named by its row and its column. A column of results speaks for its whole row."""
    low = layout.low
    columns = [low[begin:end] for begin, end in table.header]
    used = [index for index, column in enumerate(columns) if not _METHOD_COLUMN.search(column)]
    result = next((index for index in used if index and _RESULT_COLUMN.search(columns[index])), None)
    for row in table.rows:
        label = low[slice(*row[0])] if table.has_row_names else ""
        if _METHOD_COLUMN.search(label):
            continue
        label = label and f"{columns[0]} {label}"
        if label and result:
            last = next(index for index in range(result, len(row)) if index + 1 not in used)
            yield _cell(layout, label, "", row[0], (row[result][0], row[last][1]))
            continue
        for index in used:
            if index or not label:
                name_span = row[0] if label else table.header[index]
                yield _cell(layout, label, columns[index], name_span, row[index])


def _with_signs_spelt(cells: list[Field]) -> list[Field]:
    """A dash is a minus only in a table that has a plus. Elsewhere it marks an empty cell."""
    if not any(cell.answer == "+" for cell in cells):
        return cells
    return [cell._replace(answer=_SIGNS.get(cell.answer, cell.answer)) for cell in cells]


def _cell(layout: Layout, label: str, column: str, name_span: Span, answer_span: Span) -> Field:
    answer = layout.low[slice(*answer_span)]
    unit = _UNIT_IN_CELL.search(column) or _UNIT_IN_CELL.search(label)
    words = [_UNIT_IN_CELL.sub("", label), "" if _MEASURE_COLUMN.fullmatch(column) else _UNIT_IN_CELL.sub("", column)]
    given = _standard(unit["unit"] or unit["percent"]) if unit and answer[-1:].isdigit() else ""
    return Field(" ".join(" ".join(words).split()), given, answer, name_span, answer_span)
