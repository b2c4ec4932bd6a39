"""Reads the answers of a form in IHE's Structured Data Capture XML, in which CAP's checklists are filled in."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.hospital.answers import field_line, filled_in, question_name, with_unit

_NOT_PRINTED = "{no text}"


def text_of_form(root: Element) -> str:
    """Returns the form's answers. It lists every choice, and only the selected ones count."""
    forms = [(form.get("formTitle", ""), "".join(_lines(form))) for form in root.iter("FormDesign")]
    if not any(answers for _, answers in forms):
        raise OcpipeError("The SDC form has no answers.")
    return "\n".join(f"Synoptic report: {title}\n{answers}" for title, answers in forms if answers).strip()


def _lines(parent: Element, question: str = "") -> Iterator[str]:
    """Yields a line for each answer. A question without a title goes by that of the one that holds it."""
    for element in parent:
        if element.tag == "Section":
            if lines := "".join(_lines(element)):
                yield f"\n{title}\n{lines}" if (title := question_name("", _title(element))) else lines
        elif element.tag == "Question":
            name = question_name("", _title(element)) or question
            yield field_line(name, _response(element.find("ResponseField")))
            yield from _lines(element, name)
        elif element.tag != "ListItem":
            yield from _lines(element, question)
        elif element.get("selected") in ("true", "1"):
            value = _response(element.find("ListItemResponseField"))
            yield field_line(question, filled_in(_title(element) or ("" if value else element.get("title", "")), value))
            yield from _lines(element, question)
        elif element.get("selectionDisablesChildren") in ("true", "1"):  # such as "No lymph nodes submitted"
            yield from _lines(element, question)


def _title(element: Element) -> str:
    printed = element.find("Property[@propName='reportText']")
    title = element.get("title", "") if printed is None else printed.get("val", "")
    return "" if title == _NOT_PRINTED else title


def _response(field: Element | None) -> str:
    value = None if field is None else field.find("Response/*[@val]")
    if field is None or value is None or not value.get("val", "").strip():
        return ""
    unit = field.find("ResponseUnits")
    return with_unit(value.get("val", "").strip(), "" if unit is None else unit.get("val", ""))
