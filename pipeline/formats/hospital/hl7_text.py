"""Writes the OBX and NTE segments of an HL7 v2 report as its text."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import Kind, kind_of
from ocpipe.pipeline.formats.hospital.answers import ABOUT_THE_TEMPLATE, field_line, filled_in, question_name, with_unit
from ocpipe.pipeline.formats.hospital.content import ONLY_A_URL, Content, from_base64
from ocpipe.pipeline.formats.hospital.hl7_messages import Segment
from ocpipe.pipeline.formats.plain_text import without_markup

WITHDRAWN_RESULTS = ("D", "W")  # in OBX-11: deleted, and posted as wrong
_CODED = ("CE", "CWE", "CNE", "CF")
_NARRATIVE = ("TX", "FT", "ST", "")
_SUFFIXES = {"IMP": "Impression", "ADT": "Addendum", "REC": "Recommendation", "GDT": ""}  # the standard's, in OBX-3
_NAMES_NO_PART = re.compile(
    r"(?:report|rpt|text|txt|note|doc|document|body|result|results|narrative|line|[ _.-])*", re.I
)
_SHORTEST_REPORT = 200  # less is a line such as "See the attached report"


class ReportText:
    """`text` is what the segments themselves say; attachments are decoded only by `add_to`."""

    def __init__(self, segments: list[Segment]) -> None:
        self._attachments: list[list[Segment]] = []
        self._has_link = False
        self.text = re.sub(r"\n{3,}", "\n\n", "".join(self._lines(segments))).strip("\n")

    def __bool__(self) -> bool:
        return bool(self.text.strip() or self._attachments or self._has_link)

    def add_to(self, content: Content, notices: Counter[str]) -> None:
        """Adds the text and the attachments. A picture or a link fails the note if nothing else can be read."""
        content.add_text(self.text)
        documents = [document for pieces in self._attachments for document in _documents(pieces)]
        readable = [document for document in documents if kind_of(document[0]) is not Kind.IMAGE]
        if len(self.text) < _SHORTEST_REPORT and not readable:
            if self._has_link:
                raise OcpipeError(ONLY_A_URL)
            readable = documents
        if self._has_link or len(readable) < len(documents):
            notices["HL7 reports that were read without a picture or a link that they hold"] += 1
        for data, media_type in readable:
            content.add_document(data, media_type)

    def _lines(self, segments: list[Segment]) -> Iterator[str]:
        order = Segment()
        for (name, code, label), group in groupby(_current_segments(segments), _question):
            run = list(group)
            if name == "OBR":
                order = run[-1]
                yield "\nSynoptic report:\n" if "synoptic" in order.get(4, 2).lower() else "\n"
            elif name == "NTE":
                yield without_markup("\n".join(note.lines(3) for note in run)) + "\n"
            elif code not in ABOUT_THE_TEMPLATE:
                question = _name(code, label)
                # A report that is sent a line at a time names itself on each.
                names_report = label == order.get(4, 2) and all(result.get(2) in ("TX", "FT") for result in run)
                for answer in self._answers(run):
                    yield (
                        f"\n{question}\n"
                        if answer == "SECTION"
                        else field_line("" if names_report else question, answer)
                    )

    def _answers(self, results: list[Segment]) -> list[str]:
        """Takes the results that answer one question. A value right after a choice fills in that choice's box."""
        answers: list[str] = []
        has_choice = False
        for value_type, group in groupby(results, lambda result: result.get(2).upper()):
            run = list(group)
            if value_type == "ED":
                self._attachments.append(run)
            elif value_type == "RP":
                self._has_link = True
            elif value_type in _CODED:
                answers += [filled_in(_choice(choice), "") for result in run for choice in result.repetitions(5)]
            else:
                values = [_value(result) for result in run]
                values = [_narrative(values)] if value_type in _NARRATIVE else values
                answers += [filled_in(answers.pop(), values[0]), *values[1:]] if has_choice else values
            has_choice = value_type in _CODED and bool(answers)
        return answers


def _current_segments(segments: list[Segment]) -> Iterator[Segment]:
    """Yields the segments that have text, less withdrawn results and the comments on them."""
    is_withdrawn = False
    for segment in segments:
        if segment.name != "NTE":
            is_withdrawn = segment.name == "OBX" and segment.get(11).upper() in WITHDRAWN_RESULTS
        if segment.name in ("OBR", "OBX", "NTE") and not is_withdrawn:
            yield segment


def _question(segment: Segment) -> tuple[str, str, str]:
    return (segment.name, segment.get(3), segment.get(3, 2)) if segment.name == "OBX" else (segment.name, "", "")


def _name(code: str, label: str) -> str:
    suffix = code.rpartition("&")[2]
    if suffix in _SUFFIXES and (suffix != code or not label):
        return _SUFFIXES[suffix]
    is_word = not re.search(r"\d{3}|^\d", code)  # such as ER, HER2 or IMPRESSION
    name = question_name(code, label or (code if is_word else ""))
    return "" if _NAMES_NO_PART.fullmatch(name) else name


def _choice(components: list[str]) -> str:
    """Returns a coded value's text, its original or alternate text, or else its code."""
    return next((components[at] for at in (1, 8, 4, 0) if at < len(components) and components[at]), "")


def _value(result: Segment) -> str:
    if result.get(2).upper() == "SN":  # a comparator, a number, a separator and a number
        value = ", ".join("".join(parts).removeprefix("=") for parts in result.repetitions(5))
    else:
        value = result.lines(5)
    unit = result.get(6) or result.get(6, 2)
    if result.get(2).upper() in ("TX", "FT") and unit and len(result.get(11)) != 1:
        raise OcpipeError("The text of an OBX segment holds a field separator, which its sender must write as \\F\\.")
    return with_unit(value, unit)


def _narrative(lines: list[str]) -> str:
    # Markup that is cut into pieces of one length is cut anywhere, even inside a word.
    is_cut = len(lines) > 1 and len(set(map(len, lines[:-1]))) == 1 and lines[0].startswith(("{\\rtf", "<html"))
    return without_markup(("" if is_cut else "\n").join(lines))


def _documents(pieces: list[Segment]) -> Iterator[tuple[bytes, str]]:
    """Yields the data and the media type of each attachment. A long one comes in several segments."""
    documents: list[tuple[list[str], str, str]] = []
    for components in (components for piece in pieces for components in piece.repetitions(5) if components[-1]):
        *about, data = components[:5] if len(components) > 1 else ["", "", "", "base64", components[0]]
        scheme = about[-1].lower()
        if not documents or _starts_document(data, scheme):
            documents.append(([], scheme, "/".join(about[1:-1])))
        # Text that is not encoded may hold the mark between components.
        documents[-1][0].append("^".join([data, *components[5:]]))
    for chunks, scheme, media_type in documents:
        yield _decoded(chunks, scheme), media_type


def _starts_document(data: str, scheme: str) -> bool:
    return scheme == "base64" and data.startswith(("JVBERi0", "UEsDB", "e1xydGY", "/9j/", "iVBORw0", "SUkq", "PD94bWw"))


def _decoded(chunks: list[str], scheme: str) -> bytes:
    if scheme == "hex":
        try:
            return bytes.fromhex("".join(chunks))
        except ValueError:
            raise OcpipeError("The attachment's hexadecimal is damaged or cut short. Export it again.") from None
    if scheme == "base64" or _starts_document(chunks[0], "base64"):
        return b"".join(map(from_base64, re.split("=+", "".join(chunks))))  # each chunk may have its own padding
    return "\n".join(chunks).encode("utf-8-sig", errors="replace")
