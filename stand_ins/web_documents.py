"""Small made-up PDFs, Office files, books and feeds, written without any library."""

import io
import zipfile

_OFFICE = "http://schemas.openxmlformats.org"
_RELATION = f"{_OFFICE}/officeDocument/2006/relationships"
_OPEN_DOCUMENT = "urn:oasis:names:tc:opendocument:xmlns"


def pdf(pages, title="A sample report", *, annotations=(), bookmarks=(), trailer=""):
    """A PDF. A page is a list of lines, or of (x, y, text) in the order in which they are drawn.

    `annotations` go on the first page. `bookmarks` are (title, index of a page).
    """
    page_refs = [f"{6 + 2 * index} 0 R" for index in range(len(pages))]
    first_annotation = 6 + 2 * len(pages)
    annotation_refs = " ".join(f"{first_annotation + n} 0 R" for n in range(len(annotations)))
    first_bookmark = first_annotation + len(annotations)
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R /Outlines 5 0 R "
        f"/AcroForm << /Fields [{annotation_refs}] >> >>",
        f"<< /Type /Pages /Kids [{' '.join(page_refs)}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        f"<< /Title ({title}) >>",
        f"<< /First {first_bookmark} 0 R >>" if bookmarks else "<< >>",
    ]
    for index, page in enumerate(pages):
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] "
            f"/Annots [{annotation_refs if index == 0 else ''}] "
            f"/Resources << /Font << /F1 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>"
        )
        drawing = _drawing(page)
        objects.append(f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream")
    objects += [f"<< /Type /Annot {annotation} >>" for annotation in annotations]
    for number, (name, index) in enumerate(bookmarks, start=1):
        following = f"/Next {first_bookmark + number} 0 R" if number < len(bookmarks) else ""
        objects.append(f"<< /Title ({name}) /Dest [{page_refs[index]} /Fit] {following} >>")
    return _pdf_file(objects, trailer)


def _drawing(page):
    placed = [
        (50, 736 - 14 * index, item) if isinstance(item, str) else item
        for index, item in enumerate(page)
    ]
    return "\n".join(f"BT /F1 10 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed)


def _pdf_file(objects, trailer):
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    table += f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R {trailer} >>\n"
    return f"{file}{table}startxref\n{len(file)}\n%%EOF\n".encode("cp1252")


def placed_table(rows, columns=(50, 150, 330, 410, 490), spacing=14):
    """The cells of a table as (x, y, text), row by row. An empty cell draws nothing."""
    return [
        (x, 740 - spacing * index, cell)
        for index, row in enumerate(rows)
        for x, cell in zip(columns, row, strict=False)
        if cell
    ]


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return file.getvalue()


def _relations(kind, target):
    return (
        f'<Relationships xmlns="{_OFFICE}/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{_RELATION}/{kind}" Target="{target}"/></Relationships>'
    )


def _office_file(main_part, main_type, parts):
    content_type = f"application/vnd.openxmlformats-officedocument.{main_type}.main+xml"
    types = (
        f'<Types xmlns="{_OFFICE}/package/2006/content-types">'
        f'<Override PartName="/{main_part}" ContentType="{content_type}"/></Types>'
    )
    root = _relations("officeDocument", main_part)
    return zipped({"[Content_Types].xml": types, "_rels/.rels": root, **parts})


def docx(paragraphs):
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in paragraphs)
    document = (
        f'<w:document xmlns:w="{_OFFICE}/wordprocessingml/2006/main">'
        f"<w:body>{body}</w:body></w:document>"
    )
    part = "word/document.xml"
    return _office_file(part, "wordprocessingml.document", {part: document})


def xlsx(rows):
    def row_xml(number, row):
        cells = [
            f'<c r="{letter}{number}" t="inlineStr"><is><t>{text}</t></is></c>'
            for letter, text in zip("ABCDEFGH", row, strict=False)
            if text
        ]
        return f'<row r="{number}">{"".join(cells)}</row>'

    namespaces = f'xmlns="{_OFFICE}/spreadsheetml/2006/main" xmlns:r="{_RELATION}"'
    data = "".join(row_xml(number, row) for number, row in enumerate(rows, start=1))
    sheets = '<sheets><sheet name="Sheet" sheetId="1" r:id="r1"/></sheets>'
    parts = {
        "xl/workbook.xml": f"<workbook {namespaces}>{sheets}</workbook>",
        "xl/_rels/workbook.xml.rels": _relations("worksheet", "sheet.xml"),
        "xl/sheet.xml": f"<worksheet {namespaces}><sheetData>{data}</sheetData></worksheet>",
    }
    return _office_file("xl/workbook.xml", "spreadsheetml.sheet", parts)


def pptx(text):
    namespaces = (
        f'xmlns:p="{_OFFICE}/presentationml/2006/main" xmlns:r="{_RELATION}" '
        f'xmlns:a="{_OFFICE}/drawingml/2006/main"'
    )
    slides = '<p:sldIdLst><p:sldId id="256" r:id="r1"/></p:sldIdLst>'
    shape = f"<p:sp><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
    slide = f"<p:cSld><p:spTree>{shape}</p:spTree></p:cSld>"
    parts = {
        "ppt/presentation.xml": f"<p:presentation {namespaces}>{slides}</p:presentation>",
        "ppt/_rels/presentation.xml.rels": _relations("slide", "slide.xml"),
        "ppt/slide.xml": f"<p:sld {namespaces}>{slide}</p:sld>",
    }
    return _office_file("ppt/presentation.xml", "presentationml.presentation", parts)


def odt(text):
    content = (
        f'<office:document-content xmlns:office="{_OPEN_DOCUMENT}:office:1.0" '
        f'xmlns:text="{_OPEN_DOCUMENT}:text:1.0"><office:body><office:text>'
        f"<text:p>{text}</text:p></office:text></office:body></office:document-content>"
    )
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub(html):
    container = (
        f'<container xmlns="{_OPEN_DOCUMENT}:container">'
        '<rootfiles><rootfile full-path="book.opf"/></rootfiles></container>'
    )
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><manifest>'
        '<item id="one" href="one.xhtml" media-type="application/xhtml+xml"/>'
        '</manifest><spine><itemref idref="one"/></spine></package>'
    )
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": container,
            "book.opf": package,
            "one.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{html}</body></html>',
        }
    )


def rss(descriptions):
    items = "".join(
        f"<item><title>Entry {number}</title><link>https://example.com/{number}</link>"
        "<pubDate>Sun, 01 Mar 2026 09:30:00 +0100</pubDate>"
        f"<description><![CDATA[{description}]]></description></item>"
        for number, description in enumerate(descriptions, start=1)
    )
    channel = f"<channel><title>A sample feed</title>{items}</channel>"
    return f'<?xml version="1.0"?>\n<rss version="2.0">{channel}</rss>'
