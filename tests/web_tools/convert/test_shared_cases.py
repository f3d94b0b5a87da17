"""The PDFs among the shared cases."""

import pytest

from quartet_web_tools.convert.documents import Download
from quartet_web_tools.convert.pdf import convert
from tests.support import SHARED_DATA

CASES = SHARED_DATA.parent / "cases" / "web"


@pytest.mark.skipif(not CASES.exists(), reason="needs the shared cases")
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pdf-table-and-hyphen", "|Clay|40||\n|Refund||40|"),
        ("pdf-table-empty-cell-lost", "|A1|30||\n|B2||30|"),
        ("pdf-form-values-missing", "Sample Person"),
        ("pdf-form-values-missing", "|Rent agreed:|[rent: 48.50]|"),
        ("pdf-link-address-lost", "(https://example.org/renew)"),
        ("pdf-broken-title", "word0\nword1"),
    ],
)
def test_a_pdf_case(name, expected):
    file = (CASES / f"{name}.pdf").read_bytes()
    assert expected in convert(Download("http://a.test/", "pdf", "", file)).text
