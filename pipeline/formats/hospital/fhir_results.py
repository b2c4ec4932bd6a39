"""Writes the Observations of a FHIR DiagnosticReport as the lines of a printed report."""

from collections.abc import Callable, Iterator

from ocpipe.pipeline.formats.hospital.answers import ABOUT_THE_TEMPLATE, field_line, filled_in, question_name, with_unit
from ocpipe.pipeline.formats.hospital.fhir_files import Resource
from ocpipe.pipeline.formats.plain_text import without_markup

WITHDRAWN = ("entered-in-error", "superseded", "cancelled")


def concept_text(concept: Resource | None) -> str:
    """Returns the words of a CodeableConcept, or nothing if it has only codes."""
    concept = concept or {}
    texts = (concept.get("text"), *(coding.get("display") for coding in concept.get("coding", ())))
    return next((text.strip() for text in texts if text), "")


def result_lines(report: Resource, find: Callable[[str], Resource | None]) -> Iterator[str]:
    """Yields each result once, with the members of a panel after it."""
    waiting, seen = list(reversed(report.get("result", ()))), set()
    while waiting:
        reference = waiting.pop().get("reference", "")
        if reference in seen:
            continue
        seen.add(reference)
        observation = find(reference)
        if observation is None or observation.get("status") in WITHDRAWN:
            continue
        members = observation.get("hasMember", ())
        if not (line := _line(observation)) and (members or "component" in observation):
            line = f"\n{question_name('', concept_text(observation.get('code')))}\n"
        yield line
        yield from map(_line, observation.get("component", ()))
        yield from (field_line("", note.get("text", "")) for note in observation.get("note", ()))
        waiting += reversed(members)


def _line(observation: Resource) -> str:
    concept = observation.get("code", {})
    code = next((coding.get("code", "") for coding in concept.get("coding", ())), "")
    if code in ABOUT_THE_TEMPLATE:
        return ""
    meaning = ", ".join(filter(None, map(concept_text, observation.get("interpretation", ()))))
    value = _value(observation)
    return field_line(
        question_name(code, concept_text(concept)), f"{value} ({meaning})" if value and meaning else value or meaning
    )


def _value(observation: Resource) -> str:
    match {name: value for name, value in observation.items() if value is not None}:
        case {"valueQuantity": quantity}:
            return _quantity(quantity)
        case {"valueCodeableConcept": concept}:
            return filled_in(concept_text(concept), "")
        case {"valueString": text}:
            return without_markup(text)
        case {"valueBoolean": is_so}:
            return "Yes" if is_so else "No"
        case {"valueInteger": value} | {"valueDateTime": value}:
            return str(value)
        case {"valueRange": {"low": low, "high": high}}:
            return f"{low.get('value', '')}-{_quantity(high)}"
        case {"valueRange": {"low": low}}:
            return f"at least {_quantity(low)}"
        case {"valueRange": {"high": high}}:
            return f"at most {_quantity(high)}"
        case {"valueRatio": {"numerator": numerator, "denominator": denominator}}:
            return f"{_quantity(numerator)}/{_quantity(denominator)}"
    return ""


def _quantity(quantity: Resource) -> str:
    if quantity.get("value") is None:
        return ""
    return with_unit(
        f"{quantity.get('comparator', '')}{quantity['value']}", quantity.get("unit") or quantity.get("code", "")
    )
