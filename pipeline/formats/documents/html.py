"""Turns HTML into plain text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.rows import list_label, row_text

_MOST_NESTED_CELLS = 100
_WIDEST_SPAN = 20
# Next to a tag, or within a line. A line end amid words stays, since plain text is often just wrapped in a tag.
_LAYOUT_SPACE = re.compile(r"\A\s+|(?<=\S)\s+\Z|[^\S\n]+")
_BREAKS = {
    **dict.fromkeys(("br", "hr", "div", "li", "tr", "dt", "dd", "pre", "caption", "center", "header", "footer"), 1),
    **dict.fromkeys(("p", "table", "ul", "ol", "blockquote", "section", "h1", "h2", "h3", "h4", "h5", "h6"), 2),
}
_STRIKE_TAG = re.compile(r"<(/?)s(?:trike)?(?=[\s>])", re.IGNORECASE)
_UNREAD_TAGS = frozenset(("del", "script", "style", "title", "xml", "template"))
_UNREAD_STYLE = re.compile(r"text-decoration[^;:]{0,9}:[^;]{0,60}line-through|display\s*:\s*none", re.IGNORECASE)
_CSS_COMMENT = re.compile(r"/\*[^*]*\*/|<!--")
_CSS_CONDITION = re.compile(r"@media[^{}@]*\{(?:[^{}@]*\{[^{}]*\})*")  # such as what is hidden in print alone
_STATED_BY_TICK = ("checkbox", "radio")


def text_of_html(html: str) -> str:
    from lxml import etree

    if not html.strip():
        return ""
    # libxml2 would end <s> and <strike> at a paragraph that they hold, as no browser does. It leaves <del> open.
    html = _STRIKE_TAG.sub(r"<\1del", html)
    parser = etree.HTMLParser(target=HtmlText(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring(html.encode(errors="replace"), parser))


@dataclass
class _Flow:
    """The text of the page or of one cell, with the row of a table that is being read in it."""

    pieces: list[str] = field(default_factory=list)
    breaks: int = 0  # due before the next word
    label: str = ""  # of a list's item, also due before the next word
    cells: list[str] = field(default_factory=list)
    rows_spanned: dict[int, int] = field(default_factory=dict)  # by column, the rows that an upper cell still fills

    def add(self, text: str) -> None:
        if text:
            self.pieces.append("\n" * self.breaks + self.label + text)
            self.breaks, self.label = 0, ""

    def begin_cell(self, columns: int, rows: int) -> None:
        while self.rows_spanned.get(len(self.cells)):
            self.cells.append("")
        self.rows_spanned[len(self.cells)] = rows
        self.cells += [""] * columns

    def end_row(self) -> None:
        self.add(row_text(self.cells))
        self.cells = []
        self.rows_spanned = {column: rows - 1 for column, rows in self.rows_spanned.items() if rows > 1}


class HtmlText:
    """Takes a parser's events. Libraries that lay the text out would interleave the lines of a table's cells."""

    def __init__(self) -> None:
        self._flows = [_Flow()]
        self._columns: list[int] = []  # of the open cells
        self._lists: list[tuple[str, int]] = []  # the style and next number of each open list
        self._unread_depth = self._preformatted = 0
        self._css: list[str] | None = None
        self._unread_selectors: set[str] = set()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "style":
            self._css = []
        if self._unread_depth or self._is_unread(tag, attributes):
            self._unread_depth += 1
            return
        flow = self._flows[-1]
        flow.breaks = max(flow.breaks + (tag == "br"), _BREAKS.get(tag, 0))
        self._preformatted += tag == "pre"
        if tag in ("td", "th"):
            self._begin_cell(attributes)
        elif tag in ("ol", "ul"):
            self._lists.append((attributes.get("type", "1") if tag == "ol" else "", _number(attributes, "start")))
        elif tag == "li" and self._lists:
            style, number = self._lists.pop()
            self._lists.append((style, number + 1))
            flow.label = f"{list_label(number, style)}. " if style else ""
        elif tag == "input" and attributes.get("type", "").lower() in _STATED_BY_TICK:
            flow.add("☒ " if "checked" in attributes else "☐ ")

    def end(self, tag: str) -> None:
        if tag == "style" and self._css is not None:
            self._unread_selectors.update(_unread_selectors("".join(self._css)))
            self._css = None
        if self._unread_depth:
            self._unread_depth -= 1
            # A struck cell keeps its column, or the next answer would come under the wrong heading.
            if tag in ("td", "th") and not self._unread_depth:
                self._flows[-1].begin_cell(1, 1)
            return
        self._preformatted -= tag == "pre"
        if tag in ("td", "th"):
            self._end_cell()
        elif tag in ("ol", "ul"):
            self._lists.pop()
        flow = self._flows[-1]
        if tag in ("tr", "table") and flow.cells:
            flow.end_row()
        if tag == "li":
            flow.label = ""
        flow.breaks = max(flow.breaks, _BREAKS.get(tag, 0))

    def data(self, data: str) -> None:
        if self._css is not None:
            self._css.append(data)
        if self._unread_depth:
            return
        flow = self._flows[-1]
        if not self._preformatted:
            data = _LAYOUT_SPACE.sub(" ", data)
            data = data.lstrip() if flow.breaks or (flow.pieces and flow.pieces[-1][-1] == " ") else data
        flow.add(data)

    def close(self) -> str:
        while self._columns:
            self._end_cell()
        return self._end_flow(self._flows[0])

    def _is_unread(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in _UNREAD_TAGS or "hidden" in attributes or _UNREAD_STYLE.search(attributes.get("style", "")):
            return True
        if not self._unread_selectors:
            return False
        names = [f"#{attributes.get('id', '')}", *(f".{name}" for name in attributes.get("class", "").split())]
        return not self._unread_selectors.isdisjoint((*names, *(tag + name for name in names)))

    def _begin_cell(self, attributes: Mapping[str, str]) -> None:
        if len(self._columns) == _MOST_NESTED_CELLS:
            raise OcpipeError(f"Its tables are nested deeper than the limit of {_MOST_NESTED_CELLS} levels.")
        flow = self._flows[-1]
        columns = min(_number(attributes, "colspan"), _WIDEST_SPAN)
        flow.begin_cell(columns, min(_number(attributes, "rowspan"), _WIDEST_SPAN))
        self._columns.append(len(flow.cells) - columns)
        self._flows.append(_Flow())

    def _end_cell(self) -> None:
        text = self._end_flow(self._flows.pop())
        self._flows[-1].cells[self._columns.pop()] = text

    @staticmethod
    def _end_flow(flow: _Flow) -> str:
        flow.end_row()
        return "".join(flow.pieces).strip()


def _number(attributes: Mapping[str, str], name: str) -> int:
    value = attributes.get(name, "")
    return max(int(value), 1) if value.isdecimal() and len(value) < 6 else 1


def _unread_selectors(css: str) -> list[str]:
    """Returns those, such as "span.msoDel", whose text is struck through or hidden."""
    rules = (rule.rpartition("{") for rule in _CSS_CONDITION.sub("", _CSS_COMMENT.sub("", css)).split("}"))
    return [name.strip() for names, _, style in rules if _UNREAD_STYLE.search(style) for name in names.split(",")]
