"""Writes reports as hospitals send them. The documents are made by other libraries than those that read them."""

import base64
import io
import json
from collections import Counter
from xml.sax.saxutils import escape

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from ocpipe import OcpipeError, ReadOptions
from ocpipe.pipeline.formats.hospital_reader import HospitalReader

DIAGNOSIS = "Left breast, lumpectomy: invasive ductal carcinoma."
ROWS = [
    ("Tumor Size", "2.3 cm"),
    ("Histologic Grade", "Grade 2"),
    ("Lymphovascular Invasion", "Not identified"),
    ("Number of Lymph Nodes Examined", "12"),
    ("Number of Lymph Nodes with Tumor", "3"),
    ("Estrogen Receptor", "Positive"),
    ("Progesterone Receptor", "Negative"),
]
STYLE = getSampleStyleSheet()["Normal"]


def read(folder, content, name="report.txt", notices=None, **options):
    """Returns all that the reader yields for a file, withdrawals and failures too."""
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    reader = HospitalReader(ReadOptions(**options), Counter() if notices is None else notices)
    assert reader.claims(path)
    return list(reader.read(path, path.stem))


def outcome(folder, content, name="report.txt", **options):
    """Returns the text of a file's one note, or why it has none."""
    try:
        (note,) = read(folder, content, name, **options)
        return note.open().text
    except OcpipeError as error:
        return f"FAILED {error}"


def encoded(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def segment(name, **fields):
    """Takes fields as f3="...". MSH counts its own separator as its first field."""
    numbered = {int(key[1:]) - (name == "MSH"): value for key, value in fields.items()}
    return "|".join([name, *(numbered.get(at, "") for at in range(1, max(numbered) + 1))])


def message(kind, *segments, patient="P1", sent="20240305120000", **header):
    start = segment("MSH", f2="^~\\&", f4="LAB", f7=sent, f9=kind, f10="1", f12="2.5.1", **header)
    return "\r".join([start, segment("PID", f3=f"{patient}^^^H^MR"), *segments]) + "\r"


def obx(value, kind="TX", question="22637-3^Path report.final diagnosis^LN", status="F", **more):
    return segment("OBX", f2=kind, f3=question, f5=value, f11=status, **more)


def obr(accession="S1", status="F", test="11529-5^Surgical pathology^LN", **more):
    return segment("OBR", **{"f3": accession, "f4": test, "f7": "20240301", "f25": status} | more)


def oru(*results, accession="S1", status="F", **header):
    return message("ORU^R01", obr(accession, status), *results, **header)


def mdm(event, number, *results, parent="", availability="AV", **header):
    document = segment("TXA", f2="PR", f4="20240301", f12=number, f13=parent, f17="AU", f19=availability)
    return message(f"MDM^{event}", document, *results, **header)


def document_reference(data=DIAGNOSIS, media_type="text/plain", **more):
    return {
        "resourceType": "DocumentReference",
        "id": "d1",
        "status": "current",
        "type": {"text": "Surgical pathology"},
        "subject": {"reference": "Patient/P1"},
        "date": "2024-03-01T23:30:00-08:00",
        "content": [{"attachment": {"contentType": media_type, "data": encoded(data)}}],
    } | more


def diagnostic_report(**more):
    return {
        "resourceType": "DiagnosticReport",
        "id": "r1",
        "status": "final",
        "code": {"coding": [{"display": "Surgical pathology"}]},
        "subject": {"reference": "Patient/P1"},
        "effectiveDateTime": "2024-03-01",
    } | more


def observation(name, question, **value):
    return {"resourceType": "Observation", "id": name, "status": "final", "code": {"text": question}} | value


def bundle(*resources):
    return json.dumps({"resourceType": "Bundle", "entry": [{"resource": item} for item in resources]}, indent=1)


def ndjson(*resources):
    return "".join(json.dumps(resource) + "\n" for resource in resources)


def cda(narrative="", number="1", header="", body=None, patient="P1"):
    section = f"<section><title>Final diagnosis</title><text>{narrative}</text></section>"
    return (
        f'<?xml version="1.0"?>\n<ClinicalDocument xmlns="urn:hl7-org:v3"><id root="1.2" extension="{number}"/>'
        f'<code displayName="Surgical pathology"/><effectiveTime value="202403011200-0500"/>{header}'
        f'<recordTarget><patientRole><id root="2.16.840.1.113883.4.1" extension="999"/>'
        f'<id root="1.3" extension="{patient}"/></patientRole></recordTarget><component>'
        f"{body or f'<structuredBody><component>{section}</component></structuredBody>'}</component></ClinicalDocument>"
    )


def html_table(rows):
    cells = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in rows)
    return f"<table><tbody>{''.join(f'<tr>{row}</tr>' for row in cells)}</tbody></table>"


def pdf(*paragraphs, rows=(), widths=None, style=None, **options):
    story = [Paragraph(text, STYLE) for text in paragraphs]
    if rows:
        story.append(Table([[Paragraph(cell, STYLE) for cell in row] for row in rows], widths, style=style))
    SimpleDocTemplate(file := io.BytesIO(), **options).build(story)
    return file.getvalue()


def word(*paragraphs, rows=(), xml="", change=lambda document: None):
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    if rows:
        for cells, texts in zip(document.add_table(len(rows), len(rows[0])).rows, rows, strict=True):
            for cell, text in zip(cells.cells, texts, strict=True):
                cell.text = text
    document.element.body.extend(docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{xml}</w:body>"))
    change(document)
    document.save(file := io.BytesIO())
    return file.getvalue()


def report_in_every_format():
    """Returns one pathology report by the name of its file."""
    paragraphs = ("Final diagnosis:", DIAGNOSIS)
    as_pdf, as_word = pdf(*paragraphs, rows=ROWS), word(*paragraphs, rows=ROWS)
    as_html = f"<html><p>Final diagnosis:</p><p>{DIAGNOSIS}</p>{html_table(ROWS)}</html>"
    synoptic = [obx("2.3", "NM", "1^Tumor Size", f6="cm^Centimeter^UCUM")]
    synoptic += [obx(f"0^{answer}", "CWE", f"0^{name}") for name, answer in ROWS[1:]]
    results = [observation("o0", "Tumor Size", valueQuantity={"value": 2.3, "unit": "cm"})]
    results += [observation(f"o{n}", name, valueString=answer) for n, (name, answer) in enumerate(ROWS[1:], 1)]
    references = [{"reference": f"Observation/{result['id']}"} for result in results]
    return {
        "text.txt": "\n".join([*paragraphs, "", *map(": ".join, ROWS)]),
        "pdf.pdf": as_pdf,
        "word.docx": as_word,
        "html.html": as_html,
        "cda.xml": cda(f"<paragraph>{DIAGNOSIS}</paragraph>{html_table(ROWS)}"),
        "oru.hl7": oru(obx(DIAGNOSIS), *synoptic),
        "mdm.hl7": mdm("T02", "D1", obx(f"^application^pdf^Base64^{encoded(as_pdf)}", "ED")),
        "bundle.json": bundle(diagnostic_report(conclusion=DIAGNOSIS, result=references), *results),
        "bulk.ndjson": ndjson(document_reference(as_word, "application/octet-stream")),
    }
