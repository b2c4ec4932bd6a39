"""Reads the header and the narrative of a CDA document. Its coded entries repeat the narrative, and are not read."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ocpipe.pipeline.formats.documents.html import HtmlText
from ocpipe.pipeline.formats.hospital.versions import Status, first_date, version

_AS_HTML = {"paragraph": "p", "item": "li", "text": "div", "footnote": "div", "list": "ul"}
_SOCIAL_SECURITY = "2.16.840.1.113883.4.1"


@dataclass(frozen=True)
class Cda:
    root: Element

    def note_id(self) -> str:
        """Returns the setId, which all versions share, or else the id. An addendum always goes by its id."""
        is_addendum = self.root.find("relatedDocument[@typeCode='APND']") is not None
        return ("" if is_addendum else _identifier(self.root.find("setId"))) or self.document_id()

    def document_id(self) -> str:
        return _identifier(self.root.find("id"))

    def version(self) -> str:
        number = self._attribute("versionNumber", "value").zfill(6)
        return f"0{number} {version(Status.FINAL, self._attribute('effectiveTime', 'value'))}"

    def is_withdrawn(self) -> bool:
        return self._attribute("statusCode", "code") in ("nullified", "obsolete", "cancelled")

    def replaced_ids(self) -> list[str]:
        parents = self.root.iterfind("relatedDocument[@typeCode='RPLC']/parentDocument/*")
        ids = dict.fromkeys(_identifier(element) for element in parents if element.tag in ("id", "setId"))
        return [note_id for note_id in ids if note_id not in ("", self.note_id())]

    def appended_id(self) -> str:
        """Returns the id of the document to which this is an addendum, if it is one."""
        return _identifier(self.root.find("relatedDocument[@typeCode='APND']/parentDocument/id"))

    def patient_id(self) -> str | None:
        ids = [item for item in self.root.iterfind("recordTarget/patientRole/id") if "nullFlavor" not in item.attrib]
        found = (item.get("extension") or item.get("root") for item in ids if item.get("root") != _SOCIAL_SECURITY)
        return next(found, None)

    def date(self) -> str | None:
        return first_date(self._attribute("effectiveTime", "value"))

    def note_type(self) -> str | None:
        return self._attribute("code", "displayName") or self.root.findtext("title", "").strip() or None

    def attachment(self) -> Element | None:
        """Returns the element that holds the body, if that is a PDF or the like."""
        return self.root.find("component/nonXMLBody/text")

    def narrative(self) -> str:
        return "\n\n".join(filter(None, _sections(self.root.find("component/structuredBody"))))

    def _attribute(self, tag: str, name: str) -> str:
        element = self.root.find(tag)
        return "" if element is None else element.get(name, "").strip()


def _identifier(element: Element | None) -> str:
    if element is None or "nullFlavor" in element.attrib:
        return ""
    return "_".join(filter(None, (element.get("root"), element.get("extension"))))


def _sections(parent: Element | None) -> Iterator[str]:
    for section in () if parent is None else parent.iterfind("component/section"):
        page = HtmlText()
        for narrative in section.iterfind("text"):
            _feed(narrative, page)
        code = section.find("code")
        title = section.findtext("title", "").strip() or ("" if code is None else code.get("displayName", ""))
        yield f"{title.rstrip(':')}:\n{page.close()}".strip() if title else page.close()
        yield from _sections(section)


def _feed(element: Element, page: HtmlText) -> None:
    """Feeds the element to the HTML reader, since CDA's narrative is HTML under other names."""
    tag = "ol" if element.get("listType") == "ordered" else _AS_HTML.get(element.tag, element.tag)
    tag = "del" if element.get("revised") == "delete" else tag
    page.start(tag, element.attrib)
    page.data(element.text or "")
    for child in element:
        _feed(child, page)
        page.data(child.tail or "")
    page.end(tag)
