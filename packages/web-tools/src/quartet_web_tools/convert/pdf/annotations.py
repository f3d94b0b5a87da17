"""What lies on top of a page and is not part of its text: links, form values and comments."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

import pypdfium2  # type: ignore[import-untyped]
import pypdfium2.raw as pdfium  # type: ignore[import-untyped]

from quartet_web_tools.convert.pdf.words import Line, PageText, Word, gap, read_string

Handle = Any
"""A pointer to one of PDFium's objects."""

_URL_SIGNS = "%/:?#@!$&'*+,;=~"  # without the brackets that would end a Markdown link
_TICKED_FIELDS = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)


def add_annotations(
    lines: list[Line], page: pypdfium2.PdfPage, text: PageText, keep_links: bool
) -> None:
    for annotation in _annotations_of(page):
        subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
        if subtype == pdfium.FPDF_ANNOT_LINK:
            if keep_links and (address := _address(page.pdf, annotation)):
                _add_link(lines, _placed(address, annotation, text))
        elif subtype == pdfium.FPDF_ANNOT_WIDGET:
            if value := _field(page.pdf, annotation):
                _insert(lines, _placed(f"[{value}]", annotation, text))
        elif subtype != pdfium.FPDF_ANNOT_POPUP and (comment := _comment(annotation)):
            _insert(lines, _placed(f"[comment: {comment}]", annotation, text))


def _annotations_of(page: pypdfium2.PdfPage) -> Iterator[Handle]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if annotation := pdfium.FPDFPage_GetAnnot(page, index):
            try:
                if not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
                    yield annotation
            finally:
                pdfium.FPDFPage_CloseAnnot(annotation)


def _placed(content: str, annotation: Handle, text: PageText) -> Word:
    box = pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, box)
    left, right = sorted([box.left, box.right])
    bottom, top = sorted([box.bottom, box.top])
    return text.placed(" ".join(content.split()), left, bottom, right, top)


def _address(pdf: pypdfium2.PdfDocument, annotation: Handle) -> str:
    """Where a link leads. Empty for one that stays inside the file."""
    action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
    if not action or pdfium.FPDFAction_GetType(action) != pdfium.PDFACTION_URI:
        return ""
    address = read_string(pdfium.FPDFAction_GetURIPath, pdf, action, encoding="utf-8")
    return quote(address.strip(), safe=_URL_SIGNS)


def _field(pdf: pypdfium2.PdfDocument, annotation: Handle) -> str:
    """A form field's name and value. Empty if nobody filled it in."""
    form = pdf.formenv
    if form is None:  # a merged file can have fields, and no form that lists them
        return read_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V")
    value = _value(form, annotation)
    if not value.strip():
        return ""
    label = read_string(pdfium.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    full_name = read_string(pdfium.FPDFAnnot_GetFormFieldName, form, annotation)
    name = label or full_name.rpartition(".")[2]
    return f"{name}: {value}" if name else value


def _value(form: Handle, annotation: Handle) -> str:
    value = read_string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
    if pdfium.FPDFAnnot_GetFormFieldType(form, annotation) in _TICKED_FIELDS:
        return f"ticked ({value})" if pdfium.FPDFAnnot_IsChecked(form, annotation) else ""
    # The value of a list is a code, and the reader sees its label.
    chosen = [
        read_string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, index)
        for index in range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
        if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, index)
    ]
    return ", ".join(chosen) or value


def _comment(annotation: Handle) -> str:
    """A sticky note, or text that someone typed onto the page."""
    return read_string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents").strip()


def _add_link(lines: list[Line], link: Word) -> None:
    near = [line for line in lines if line[0].bottom <= link.top and line[0].top >= link.bottom]
    covered = [word for line in near for word in line if _is_mostly_under(word, link)]
    if link.text.rstrip("/") in "".join(word.text for word in covered):
        return  # the page prints the address itself
    if not covered:  # a picture
        link.text, link.right = f"<{link.text}>", link.left
        _insert(lines, link)
    elif any("](" in word.text for word in covered):  # links cannot overlap in Markdown
        covered[-1].text += f" <{link.text}>"
    else:
        covered[0].text = f"[{covered[0].text}"
        covered[-1].text += f"]({link.text})"


def _is_mostly_under(word: Word, link: Word) -> bool:
    narrower = min(word.right - word.left, link.right - link.left)
    return link.bottom <= word.middle <= link.top and -gap(word, link) > narrower / 2


def _insert(lines: list[Line], added: Word) -> None:
    """Put a word into the nearest line at its height, or else on a line of its own."""
    beside = [line for line in lines if added.bottom <= line[0].middle <= added.top]
    if beside:
        line = min(beside, key=lambda line: min(gap(word, added) for word in line))
        added.bottom, added.top = line[0].bottom, line[0].top
        line.insert(sum(word.left <= added.left for word in line), added)
        return
    above = [index for index, line in enumerate(lines) if line[0].middle > added.middle]
    nearest_above = min(above, key=lambda index: lines[index][0].middle, default=-1)
    lines.insert(nearest_above + 1, [added])
