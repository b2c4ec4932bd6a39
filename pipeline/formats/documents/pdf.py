"""Reads the text layer of a PDF, through PDFium."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.pdf_layout import Box, Piece, join_pages, lay_out
from ocpipe.pipeline.text_files import encodable

_MOST_PAGES = 2000
_STAMP_CHARACTERS = 200  # a fax header or a page number, printed on a scan
_DAMAGED = "The PDF is damaged or cut short. Copy it again, or save it anew."
_LINE_END_HYPHEN = "\x02"  # as PDFium marks it
_WORD = re.compile(r"[^\s\0\x02]+\x02?|\x02")
_NO_LETTER = re.compile("[\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", _LINE_END_HYPHEN: "-"})


class _Page(NamedTuple):
    text: str
    is_picture: bool
    has_ocr: bool


class _Drawings(NamedTuple):
    """What a page shows besides its text. `strokes` are the flat lines, which may strike words through."""

    strokes: list[Box]
    picture_area: float


def text_of_pdf(data: bytes, on_pages: Callable[[int], None]) -> str:
    """Returns the text. `on_pages` is called with the number of pages before they are read."""
    # PDFium would mend a file that was cut, and quietly lose its last pages.
    if b"%%EOF" not in data.rstrip(b"\0")[-2048:]:
        raise OcpipeError(_DAMAGED)
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > _MOST_PAGES:
                raise OcpipeError(f"The PDF has more than the limit of {_MOST_PAGES:,} pages. Split it.")
            on_pages(len(pdf))
            pdf.init_forms()
            pages = [_read_page(pdf, number) for number in range(len(pdf))]
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise OcpipeError("The PDF is locked with a password. Save a copy without one.") from None
        raise OcpipeError(_DAMAGED) from None
    text = join_pages([page.text for page in pages])
    _refuse_unreadable(text, pages)
    return encodable(text)


def _refuse_unreadable(text: str, pages: list[_Page]) -> None:
    if not text:
        raise OcpipeError("The PDF has no text layer: it is a scan or a picture. Run OCR on it first.")
    scans = [n for n, page in enumerate(pages, 1) if page.is_picture and len(page.text) < _STAMP_CHARACTERS]
    if scans and not any(page.has_ocr for page in pages):
        raise OcpipeError(f"Page {scans[0]} of the PDF is a scan without a text layer. Run OCR on it first.")
    if len(_NO_LETTER.findall(text)) > len(text) / 5:
        raise OcpipeError("The PDF's fonts do not say which letters they draw. Run OCR on it first.")


def _read_page(pdf: pypdfium2.PdfDocument, number: int) -> _Page:
    if pdf.formenv:  # the answers of a form become text of the page
        with closing(pdf[number]) as page:
            page.flatten()
    with closing(pdf[number]) as page, closing(page.get_textpage()) as text_page:
        drawings = _drawings(page)
        is_picture = drawings.picture_area > 0.7 * page.get_width() * page.get_height()
        has_ocr = is_picture and any(
            pdfium.FPDFTextObj_GetTextRenderMode(item) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
            for item in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT])
        )
        return _Page(_page_text(text_page.raw, [*drawings.strokes, *_strike_marks(page)]), is_picture, has_ocr)


def _page_text(text_page: object, strokes: list[Box]) -> str:
    """Returns a page's text. Words that run another way, such as a watermark, come last and split no sentence."""
    count = pdfium.FPDFText_CountChars(text_page)
    characters = "".join([chr(min(pdfium.FPDFText_GetUnicode(text_page, i), 0x10FFFF)) for i in range(count)])
    spans = [word.span() for word in _WORD.finditer(characters)]
    angles = [round(math.degrees(pdfium.FPDFText_GetCharAngle(text_page, begin))) % 360 for begin, _ in spans]
    turns = [(angle + 20) // 90 % 4 if (angle + 20) % 90 <= 40 else None for angle in angles]  # italics lean a little
    usual = next((turn for turn, _ in Counter(turns).most_common() if turn is not None), 0)
    strokes = [stroke.turned(usual) for stroke in strokes]
    strokes = [stroke for stroke in strokes if stroke.height < min(2.5, stroke.width)]
    rectangle = pdfium.FS_RECTF()

    def box_of(index: int) -> Box:
        pdfium.FPDFText_GetLooseCharBox(text_page, index, rectangle)
        return Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top).turned(usual)

    words, aslant = [], []
    for (begin, end), turn in zip(spans, turns, strict=True):
        text = characters[begin:end]
        if turn != usual:
            aslant.append(text)
            continue
        box = box_of(begin).joined(box_of(end - 1))
        if through := [stroke for stroke in strokes if stroke.runs_through(box)]:
            text = "".join(characters[i] for i in range(begin, end) if not _is_struck(box_of(i), through))
        words.append(Piece(text.translate(_LIGATURES), box))
    return f"{lay_out(words)}\n\n{' '.join(aslant)}".strip()


def _is_struck(character: Box, strokes: list[Box]) -> bool:
    return any(stroke.left <= character.centre <= stroke.right for stroke in strokes)


def _drawings(page: pypdfium2.PdfPage) -> _Drawings:
    strokes, picture_area = [], 0.0
    for item in page.get_objects([pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE]):
        bounds, form = item.get_bounds(), item.container
        while form is not None:  # whose content has coordinates of its own
            bounds, form = form.get_matrix().on_rect(*bounds), form.container
        box = Box(*bounds)
        if item.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            picture_area += box.width * box.height
        else:
            strokes.append(box)
    return _Drawings(strokes, picture_area)


def _strike_marks(page: pypdfium2.PdfPage) -> Iterator[Box]:
    """Yields a line for each piece of text that was struck out in a PDF viewer."""
    corners = pdfium.FS_QUADPOINTSF()
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation = pdfium.FPDFPage_GetAnnot(page, index)
        if pdfium.FPDFAnnot_GetSubtype(annotation) == pdfium.FPDF_ANNOT_STRIKEOUT:
            for quad in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
                pdfium.FPDFAnnot_GetAttachmentPoints(annotation, quad, ctypes.byref(corners))
                across = (corners.x1, corners.x2, corners.x3, corners.x4)
                middle = (corners.y1 + corners.y2 + corners.y3 + corners.y4) / 4
                yield Box(min(across), middle, max(across), middle)
        pdfium.FPDFPage_CloseAnnot(annotation)
