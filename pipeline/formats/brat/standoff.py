"""The syntax of brat's .ann files."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import encodable

SPAN, EVENT, RELATION, EQUIVALENCE, ATTRIBUTE, NORMALISATION, COMMENT = KINDS = tuple("TER*AN#")
Pieces = tuple[tuple[int, int], ...]

# brat splits an .ann file wherever Python's splitlines does.
_BREAKS = "\n\r\x0b\x0c\x1c\x1d\x1e\x85\u2028\u2029"
_BREAK = re.compile(f"[{_BREAKS}]")
_LINE = re.compile(f"[^{_BREAKS}]+")

# Whenever brat opens a file, it adds a tab before an N line's name, and a space after an E line without arguments.
_ADDED_BY_VIEWING = re.compile(rb"^(N[^\t\n]*\t[^\t\n]*\t)\t+|^(E[^\t\n]*\t[^ \n]*) $", re.MULTILINE)


@dataclass(slots=True, eq=False)
class Line:
    """A line of an .ann file. An event's first target is its trigger, which has no entry in `roles`.

    `value` is an attribute's value or a normalisation's DATABASE:ID. `comment` is the last column.
    """

    kind: str
    label: str
    targets: list[Self] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    pieces: Pieces = ()
    value: str = ""
    comment: str = ""
    number: int = 0

    @property
    def span(self) -> Self:
        """Returns an event's trigger, or else the line itself."""
        return self.targets[0] if self.kind == EVENT else self

    @property
    def extent(self) -> tuple[int, int]:
        """Returns the first and last offsets of a span, or of an event's trigger."""
        pieces = self.span.pieces
        return pieces[0] if len(pieces) == 1 else (min(begin for begin, _ in pieces), max(end for _, end in pieces))


class MismatchError(OcpipeError):
    """A text column is not the text at its offsets."""


def attributes_by_line(lines: list[Line]) -> defaultdict[Line, list[Line]]:
    """Returns the attributes and normalisations of each line."""
    attached = defaultdict(list)
    for line in lines:
        if line.kind in (ATTRIBUTE, NORMALISATION):
            attached[line.targets[0]].append(line)
    return attached


def split_at_breaks(text: str, begin: int, end: int) -> Pieces:
    """Cuts a span at its line breaks, which brat does not allow, and drops the white space around each cut."""
    if not _BREAK.search(text, begin, end):
        return ((begin, end),)
    pieces = []
    for line in _LINE.finditer(text, begin, end):
        if line[0].strip():
            first = line.end() - len(line[0].lstrip()) if line.start() > begin else begin
            pieces.append((first, line.start() + len(line[0].rstrip()) if line.end() < end else end))
    return tuple(pieces) or ((begin, begin),)


@lru_cache(maxsize=4096)
def brat_name(label: str) -> str:
    """Spells a label in the characters that brat's configuration allows: A-Z, a-z, 0-9, _ and -."""
    letters = (each for each in unicodedata.normalize("NFKD", label) if not unicodedata.combining(each))
    name = "".join(f"u{ord(each):04x}" if each.isalnum() and not each.isascii() else each for each in letters)
    return re.sub(r"[^A-Za-z0-9_-]", "_", name) or "_"


def encode(text: str) -> bytes:
    """Returns the text in UTF-8. Half a surrogate pair is replaced by one character, which keeps offsets."""
    return encodable(text).encode()


def before_viewing(annotations: bytes) -> bytes:
    """Returns an .ann file without the white space that brat adds to it when a note is merely opened."""
    return _ADDED_BY_VIEWING.sub(rb"\1\2", annotations)


def in_order(lines: list[Line]) -> list[Line]:
    """Sorts spans by their place and then the other kinds in turn, so that equal content gives equal files."""
    by_kind: dict[str, list[Line]] = {kind: [] for kind in KINDS}
    for line in lines:
        by_kind[line.kind].append(line)
    ranks: dict[Line, int] = {}
    for kind, group in by_kind.items():
        if kind == SPAN:
            group.sort(key=lambda line: (line.pieces, line.label))
        elif kind not in (RELATION, EQUIVALENCE):
            group.sort(key=lambda line: (ranks.get(line.targets[0], -1), line.label))
        ranks.update(zip(group, range(len(ranks), len(lines)), strict=False))
    return list(ranks)


def format_lines(lines: list[Line], text: str) -> str:
    counts: Counter[str] = Counter()
    ids = {}
    for line in lines:
        counts[line.kind] += 1
        ids[line] = EQUIVALENCE if line.kind == EQUIVALENCE else f"{line.kind}{counts[line.kind]}"
    return "".join(f"{ids[line]}\t{_columns(line, ids, text)}\n" for line in lines)


def _columns(line: Line, ids: dict[Line, str], text: str) -> str:
    if line.kind == SPAN:
        offsets = ";".join([f"{begin} {end}" for begin, end in line.pieces])
        return f"{line.label} {offsets}\t{_covered(line, text)}"
    targets = [ids[target] for target in line.targets]
    if line.kind in (EVENT, RELATION):
        roles = [line.label, *line.roles] if line.kind == EVENT else line.roles
        arguments = " ".join(f"{role}:{target}" for role, target in zip(roles, targets, strict=True))
        return arguments if line.kind == EVENT else f"{line.label} {arguments}"
    middle = " ".join([line.label, *targets, *line.value.split()])
    return f"{middle}\t{_BREAK.sub(' ', line.comment)}" if line.kind in (NORMALISATION, COMMENT) else middle


def _covered(line: Line, text: str) -> str:
    return " ".join([text[begin:end] for begin, end in line.pieces])


def parse_lines(annotations: str, text: str) -> list[Line]:
    """Parses an .ann file, even with blank lines or spaces in a name. An error's message begins "line N"."""
    rows: list[tuple[Line, list[str]]] = []
    by_id: dict[str, Line] = {}
    for number, row in enumerate(re.split(r"\r\n?|\n", annotations), 1):
        if not row.strip():
            continue
        name, _, rest = row.lstrip().partition("\t")
        middle, _, comment = rest.partition("\t")
        kind = ATTRIBUTE if name[0] == "M" else name[0]
        if kind not in KINDS or not middle.strip():
            raise OcpipeError(f"line {number}: It is not a brat line: an id such as T1, a tab, and an annotation.")
        line = Line(kind, "", comment=comment, number=number)
        if by_id.setdefault(name.strip(), line) is not line and kind in (SPAN, EVENT, RELATION):
            raise OcpipeError(f"line {number}: Its id is that of line {by_id[name.strip()].number}.")
        rows.append((line, middle.split()))
    for line, words in rows:
        try:
            if line.kind == SPAN:
                _read_span(line, words, text)
            elif line.kind in (EVENT, RELATION):
                _read_arguments(line, words, by_id)
            else:
                _read_targets(line, words, by_id)
        except KeyError:
            raise OcpipeError(f"line {line.number}: It refers to an id that the file does not define.") from None
        except ValueError:
            raise OcpipeError(f"line {line.number}: It does not have the form of a {line.kind} line.") from None
    return [line for line, _ in rows]


def _read_span(line: Line, words: list[str], text: str) -> None:
    """Reads the columns of a T line, such as "Site 0 4;9 12"."""
    first, *others = " ".join(words).split(";")
    line.label, begin, end = first.strip().rsplit(" ", 2)
    pieces = [(int(begin), int(end)) for begin, end in [(begin, end), *map(str.split, others)]]
    # brat stores a selected line of nothing but white space as a piece that ends before it begins.
    line.pieces = tuple((begin, end) for begin, end in pieces if begin <= end) or ((pieces[0][1], pieces[0][1]),)
    inside = all(0 <= begin <= end <= len(text) for begin, end in line.pieces)
    # Editors and other tools change white space, but then the words must stand exactly at the offsets.
    if not inside or ((covered := _covered(line, text)) != line.comment and covered.split() != line.comment.split()):
        raise MismatchError(f"line {line.number}: Its text column does not match the text at its offsets.{_hint(text)}")
    line.comment = ""


def _hint(text: str) -> str:
    if "\r\n" in text:
        return " The .txt file has CRLF line ends, which count as two characters."
    if not text.isascii():
        return " Offsets must count characters, not bytes or UTF-16 units."
    return " Has the .txt file changed, or its line ends?"


def _read_arguments(line: Line, words: list[str], by_id: dict[str, Line]) -> None:
    """Reads an R line such as "Near Arg1:T1 Arg2:T2", or an E line such as "Toxicity:T3 Drug:T1"."""
    start = next((place for place, word in enumerate(words) if ":" in word), len(words))
    line.roles = [word.rpartition(":")[0] for word in words[start:]]
    line.targets = [by_id[word.rpartition(":")[2]] for word in words[start:]]
    if not line.targets or not all(line.roles) or any(each.kind not in (SPAN, EVENT) for each in line.targets):
        raise ValueError
    if line.kind == EVENT and line.span.kind != SPAN:
        raise ValueError
    line.label = " ".join(words[:start] + ([line.roles.pop(0)] if line.kind == EVENT else []))


def _read_targets(line: Line, words: list[str], by_id: dict[str, Line]) -> None:
    """Reads a line such as "Subject T1 other" or "Equiv T1 T2 T3". Its name ends at the first id."""
    if len(words) < 2:
        raise ValueError
    start = next((place for place in range(1, len(words)) if words[place] in by_id), 1)
    end = len(words) if line.kind == EQUIVALENCE else start + 1
    line.label, line.value = " ".join(words[:start]), " ".join(words[end:])
    line.targets = [by_id[word] for word in words[start:end]]
    if any(each.kind not in (SPAN, EVENT, RELATION) for each in line.targets):
        raise ValueError
    if line.kind == NORMALISATION:
        line.comment = line.comment.strip()
        if ":" not in line.value:
            raise ValueError
