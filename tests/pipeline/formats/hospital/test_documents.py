"""PDF, Word, HTML and CDA."""

import io
import random
import zipfile
import zlib

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

from tests.hospital import DIAGNOSIS, ROWS, STYLE, cda, encoded, html_table, outcome, pdf, read, word

TABLE = "\n".join(map("\t".join, ROWS))


def drawn(*pages):
    canvas = Canvas(file := io.BytesIO())
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def scan(canvas):
    canvas.drawImage(ImageReader(Image.new("L", (20, 20))), 0, 0, 595, 841)


def write(canvas):
    canvas.drawString(70, 700, DIAGNOSIS)


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE", "BOTTOM"])
@pytest.mark.parametrize("widths", [(200, 200), (100, 60)], ids=["wide", "wrapped"])
def test_a_pdf_table_keeps_its_rows(tmp_path, alignment, widths):
    style = [("VALIGN", (0, 0), (-1, -1), alignment), ("GRID", (0, 0), (-1, -1), 0.5, "black")]
    assert outcome(tmp_path, pdf(rows=ROWS, widths=widths, style=style)) == TABLE


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_pdf_table_that_is_drawn_by_column_keeps_its_rows(tmp_path, rotation):
    def draw(canvas):
        canvas.translate(300, 400)
        canvas.rotate(rotation)
        for column in (1, 0):
            for number, row in enumerate(ROWS):
                canvas.drawString(230 * column - 200, 100 - 14 * number, row[column])

    assert outcome(tmp_path, drawn(draw)) == TABLE


def test_columns_of_prose_in_a_pdf_are_not_interleaved(tmp_path):
    text = " ".join(f"there is no evidence of tumor in block number {n} of this specimen." for n in range(12))
    frames = [Frame(left, 600, 230, 130) for left in (50, 300)]
    BaseDocTemplate(file := io.BytesIO(), pageTemplates=[PageTemplate(frames=frames)]).build([Paragraph(text, STYLE)])
    assert outcome(tmp_path, file.getvalue()).split() == text.split()


def test_a_full_cell_of_a_pdf_is_parted_from_the_next(tmp_path):
    def draw(canvas):
        for number, (name, answer) in enumerate([("Ki-67", "20%"), ("Estrogen Receptor", "Positive")]):
            canvas.drawString(70, 700 - 14 * number, name)
            canvas.drawString(173, 700 - 14 * number, answer)

    assert outcome(tmp_path, drawn(draw)) == "Ki-67\t20%\nEstrogen Receptor\tPositive"


def test_a_sentence_goes_on_past_a_pdfs_footer_and_header(tmp_path):
    def page(number, text):
        lines = {800: "Doe, Jane", 400: text, 30: f"Page {number} of 2"}
        return lambda canvas: [canvas.drawString(70, height, line) for height, line in lines.items()]

    text = outcome(tmp_path, drawn(page(1, "There is no evidence of"), page(2, "metastatic carcinoma.")))
    assert text == "Doe, Jane\n\nThere is no evidence of\nmetastatic carcinoma.\n\nPage 2 of 2"


def test_a_list_beside_its_label_keeps_its_lines_in_a_pdf(tmp_path):
    rows = [("DIAGNOSIS:", "No necrosis<br/>Metastatic carcinoma")]
    assert outcome(tmp_path, pdf(rows=rows)) == "DIAGNOSIS:\tNo necrosis\nMetastatic carcinoma"


def test_struck_words_of_a_pdf_are_left_out_and_underlined_ones_stay(tmp_path):
    text = "<u>Colon</u>: <strike>invasive carcinoma</strike> adenoma, <strike>pT3</strike>pTis"
    assert outcome(tmp_path, pdf(text)) == "Colon: adenoma, pTis"


def test_words_that_were_struck_out_in_a_viewer_are_left_out(tmp_path):
    def draw(canvas):
        canvas.drawString(70, 700, "Carcinoma Adenoma")
        canvas.highlightAnnotation("", (70, 697, 129, 711))

    assert outcome(tmp_path, drawn(draw)) == "Carcinoma Adenoma"
    assert outcome(tmp_path, drawn(draw).replace(b"/Highlight", b"/StrikeOut")) == "Adenoma"


def test_a_watermark_splits_no_sentence_and_a_form_keeps_its_answers(tmp_path):
    def draw(canvas):
        canvas.drawString(70, 700, "Margins")
        canvas.acroForm.textfield(value="Negative", x=200, y=694, width=100, height=18, borderWidth=0)
        canvas.translate(130, 700)
        canvas.rotate(45)
        canvas.drawString(0, 0, "COPY")

    assert outcome(tmp_path, drawn(draw)) == "Margins\tNegative\n\nCOPY"


def test_a_scan_with_ocr_is_read(tmp_path):
    def draw(canvas):
        scan(canvas)
        canvas.drawString(70, 700, DIAGNOSIS, mode=3)

    assert outcome(tmp_path, drawn(draw, scan)) == DIAGNOSIS


def pdf_of_stream(stream):
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter[/FlateDecode/FlateDecode]/Length %d>>stream\n%s\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>\n%%%%EOF" % (len(stream), stream)
    )


def test_a_pdf_that_unpacks_past_the_cap_fails_and_the_next_is_read(tmp_path):
    packer = zlib.compressobj()
    start = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    more = packer.compress(b" " * 10_000_000) + packer.flush(zlib.Z_FULL_FLUSH)
    assert "1 GB of memory" in outcome(tmp_path, pdf_of_stream(zlib.compress(start + more * 300)))
    assert outcome(tmp_path, pdf(DIAGNOSIS)) == DIAGNOSIS


def rezipped(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == "word/document.xml" else source.read(name))
    return file.getvalue()


def with_entity(xml):
    return xml.replace(b"?>", b'?><!DOCTYPE a [<!ENTITY e "Secret">]>', 1).replace(b"Secret<", b"&e;<")


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", lambda: drawn(scan), "no text layer"),
        ("a.pdf", lambda: drawn(write, scan), "Page 2 of the PDF is a scan"),
        ("a.txt", lambda: pdf("Secret", encrypt="password"), "locked"),
        ("a.pdf", lambda: pdf("Secret")[:-200], "cut short"),
        ("a.pdf", lambda: b"", "damaged"),
        ("a.pdf", lambda: b"%PDF-1.4 Secret %%EOF", "damaged"),
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "locked"),
        ("a.docx", lambda: word("Secret")[:-900], "cut short"),
        ("a.docx", lambda: word(), "no text"),
        ("a.txt", lambda: rezipped(word("Secret"), lambda xml: xml + b" " * 60_000_000), "unpacks to more"),
        ("a.docx", lambda: rezipped(word("Secret"), with_entity), "DOCTYPE"),
        ("a.xml", lambda: with_entity(cda("Secret").encode()), "DOCTYPE"),
        ("a.xml", lambda: cda("Secret")[:-30], "XML"),
        ("a.xml", lambda: cda("<content>" * 5000 + "Secret" + "</content>" * 5000), "nested deeper"),
        ("a.xml", lambda: cda(body='<nonXMLBody><text><reference value="a.pdf"/></text></nonXMLBody>'), "only a URL"),
        ("a.xml", lambda: '<Bundle xmlns="http://hl7.org/fhir"><id value="Secret"/></Bundle>', "as JSON"),
        ("a.html", lambda: "<html>" + "<table><tr><td>Secret" * 200, "nested deeper"),
        ("a.html", lambda: "<html><img src='scan.png'></html>", "no text"),
    ],
)
def test_what_cannot_be_read_fails_with_its_cause(tmp_path, name, make, cause):
    message = outcome(tmp_path, make(), name)
    assert message.startswith("FAILED") and name in message and cause in message and "Secret" not in message


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        (f"<w:del><w:r><w:delText>carcinoma</w:delText></w:r></w:del><w:ins>{run('adenoma')}</w:ins>", "adenoma"),
        (f"<w:moveFrom>{run('one')}</w:moveFrom><w:moveTo>{run('two')}</w:moveTo>", "two"),
        (run("a", "<w:strike/>") + run("b", "<w:dstrike/>") + run("c", "<w:vanish/>") + run("d"), "d"),
        (run("stays", '<w:strike w:val="false"/>'), "stays"),
        (run("stays", "<w:rPrChange><w:rPr><w:strike/></w:rPr></w:rPrChange>"), "stays"),
        (f"<w:sdt><w:sdtContent>{run('control')}</w:sdtContent></w:sdt>", "control"),
        (f"<w:r><w:instrText>DATE</w:instrText></w:r><w:hyperlink>{run('link')}</w:hyperlink>", "link"),
        (f'{run("2")}<w:r><w:sym w:font="Symbol" w:char="F0B4"/></w:r>{run("3")}', "2×3"),
        (f'<w:r><w:checkBox><w:default w:val="0"/></w:checkBox></w:r>{run(" Yes")}', "☐ Yes"),
        (f"<w:r><w:checkBox><w:checked/></w:checkBox></w:r>{run(' Yes')}", "☒ Yes"),
    ],
    ids=range(10),
)
def test_word_is_read_as_it_shows_with_changes_accepted(tmp_path, xml, text):
    assert outcome(tmp_path, word(xml=f"<w:p>{xml}</w:p>")) == text


def test_word_keeps_its_header_numbers_and_rows(tmp_path):
    def change(document):
        document.sections[0].header.paragraphs[0].text = "Collected: 3/1/2024"
        document.styles["Quote"].font.strike = True
        document.add_paragraph("Struck by its style", "Quote")
        for part in ("Colon", "Liver"):
            document.add_paragraph(part, "List Number")

    text = outcome(tmp_path, word(rows=ROWS, change=change))
    assert [line for line in text.splitlines() if line] == [
        "Collected: 3/1/2024",
        *TABLE.splitlines(),
        "1. Colon",
        "2. Liver",
    ]


def test_an_html_file_is_read_in_the_encoding_that_it_declares(tmp_path):
    page = '<meta charset="windows-1252"><b>4.5 × 2 cm</b>'
    assert outcome(tmp_path, page.encode("cp1252"), "a.htm") == outcome(tmp_path, page, "a.htm") == "4.5 × 2 cm"


def test_cda_gives_its_header_and_narrative(tmp_path):
    narrative = f'<paragraph><content revised="delete">Carcinoma</content>Adenoma</paragraph>{html_table(ROWS)}'
    (note,) = read(tmp_path, cda(narrative + "<list><item>one</item><item>two</item></list>"))
    assert (note.note_id, note.patient_id, note.date) == ("1.2_1", "P1", "2024-03-01")
    assert (note.note_type, note.text) == ("Surgical pathology", f"Final diagnosis:\nAdenoma\n\n{TABLE}\n\none\ntwo")


def test_cda_may_hold_a_pdf(tmp_path):
    body = f'<nonXMLBody><text mediaType="application/pdf" representation="B64">{encoded(pdf(DIAGNOSIS))}</text>'
    assert outcome(tmp_path, cda(body=body + "</nonXMLBody>")) == DIAGNOSIS


@pytest.mark.parametrize("make", [lambda: pdf(rows=ROWS), lambda: word(rows=ROWS), lambda: cda(html_table(ROWS))])
def test_a_damaged_document_gives_text_or_a_message(tmp_path, make):
    rng, data = random.Random(1), make()
    data = data if isinstance(data, bytes) else data.encode()
    outcomes = set()
    for _ in range(40):
        at = rng.randrange(100, len(data))
        damaged = data[:at] + rng.randbytes(rng.randrange(2)) + data[at + rng.randrange(2) :]
        outcomes.add(outcome(tmp_path, damaged, "a.docx").startswith("FAILED"))
    assert outcomes == {True, False}
