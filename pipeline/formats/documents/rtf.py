"""Turns RTF into plain text."""

import re
from collections.abc import Iterator

from striprtf.striprtf import remove_pict_groups, rtf_to_text

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.text_files import encodable

# Struck once or twice, deleted as a tracked change, and hidden. With the parameter 0 each is turned off.
_WITHDRAWING = ("strike", "striked", "deleted", "v")
_HAS_WITHDRAWN = re.compile(rf"\\(?:{'|'.join(_WITHDRAWING)})(?![a-z])")
_TOKEN = re.compile(r"\\(?P<word>[a-zA-Z]+)(?P<parameter>-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_CHARACTER_WORDS = frozenset(("u", "emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote"))


def text_of_rtf(rtf: str) -> str:
    try:
        if _HAS_WITHDRAWN.search(rtf):
            rtf = "".join(_current_tokens(remove_pict_groups(rtf)))
        # The space means nothing in RTF. It keeps striprtf from seeking the targets of links, which takes cubic time.
        return encodable(rtf_to_text(rtf.replace(r"\fldinst{", r"\fldinst {"), errors="replace"))
    except (ValueError, LookupError, TypeError, OverflowError):  # striprtf has no error of its own
        raise OcpipeError("The RTF is damaged. Export the note as plain text.") from None


def _current_tokens(rtf: str) -> Iterator[str]:
    """Yields the RTF without its withdrawn characters, which striprtf would read like any others."""
    marks: list[frozenset[str]] = [frozenset()]  # those in force in each open group
    for token in _TOKEN.finditer(rtf):
        word = token["word"]
        if token[0] == "{":
            marks.append(marks[-1])
        elif token[0] == "}":
            marks[-1:] = [] if len(marks) > 1 else [frozenset()]
        elif word == "plain":
            marks[-1] = frozenset()
        elif word in _WITHDRAWING:
            mark = word.replace("striked", "strike")
            marks[-1] = marks[-1] - {mark} if token["parameter"] == "0" else marks[-1] | {mark}
        elif marks[-1] and (word in _CHARACTER_WORDS or (word is None and token[0] != "\\*")):
            continue
        yield token[0]
