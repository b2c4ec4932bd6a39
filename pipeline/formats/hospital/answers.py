"""Writes the questions and answers of a structured report as the lines of a printed one."""

import re

# What a CAP checklist tells the pathologist, and a printed report leaves out.
_INSTRUCTION = re.compile(
    r" ?\((?:notes? [A-Z]\b|specify|explain|select all|required only)[^()]*\)|^[?+#]+|#{1,4}$", re.I
)
# A choice that only opens a box to fill in, such as "Exact number (specify)".
_MERE_PROMPT = re.compile(r"(?:exact|specify)\b|other$", re.IGNORECASE)
_BOUND = re.compile(r"(?:than|least|most)$", re.IGNORECASE)
_UCUM_MARKS = re.compile(r"\{[^{}]*\}|^1$|[\[\]]")  # a count is 1 or {nodes}, and some units stand in brackets
_LONGEST_INLINE_ANSWER = 200
_REPORT_PART = re.compile(r"path(?:ology)? report[. ]\s*", re.IGNORECASE)
# The parts of a pathology report in NAACCR's Volume V, by their LOINC codes.
_HEADINGS = {
    "22633-2": "Specimen submitted",
    "22634-0": "Gross description",
    "22635-7": "Microscopic description",
    "22636-5": "Clinical history",
    "22637-3": "Final diagnosis",
    "22638-1": "Comment",
    "22639-9": "Supplemental report",
    "35265-8": "Addendum",
}
ABOUT_THE_TEMPLATE = ("60573-3", "60574-1")  # LOINC's codes for a checklist's source and version


def question_name(code: str, name: str) -> str:
    return _HEADINGS.get(code) or _REPORT_PART.sub("", _plain(name)).rstrip(": ")


def filled_in(choice: str, value: str) -> str:
    """Returns a choice together with what was written in its box: "At least" and "2" give "At least 2"."""
    choice = _plain(choice).rstrip(": ")
    if not value or not choice or _MERE_PROMPT.match(choice):
        return value or choice
    return f"{choice}{' ' if _BOUND.search(choice) else ': '}{value}"


def with_unit(value: str, unit: str) -> str:
    unit = _UCUM_MARKS.sub("", unit).strip()
    return f"{value} {unit}" if value and unit else value


def field_line(name: str, answer: str) -> str:
    """Returns "name: answer" with its line end, or a section under that name if the answer is a narrative."""
    answer = answer.rstrip().lstrip("\n")
    if not answer:
        return ""
    if "\n" in answer or len(answer) > _LONGEST_INLINE_ANSWER or name in _HEADINGS.values():
        return f"\n{name}:\n{answer}\n\n" if name else f"{answer}\n"
    return f"{name}: {answer.lstrip()}\n" if name else f"{answer}\n"


def _plain(title: str) -> str:
    return _INSTRUCTION.sub("", title).strip()
