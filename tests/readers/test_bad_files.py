import random
import zipfile

import pytest

from nexus.errors import BadInput, TooLarge
from nexus.readers import limits
from nexus.readers.bill import read_bill
from nexus.readers.price_list import read_price_list

pytestmark = pytest.mark.parametrize("read", [read_bill, read_price_list])
TABLE = "Code|Description|Unit|Qty|Price\n1|Socket|each|2|5\n2|Switch|each|3|6"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"%PDF-1.7 and no more", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0", "not a workbook"),
        (b"<html><table></table></html>", "not a workbook"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"Dear Sir,\nplease find the bill attached.", "header row"),
    ],
)
def test_an_unusable_file_is_refused_by_name_and_cause(read, tmp_path, content, message):
    (tmp_path / "sent.xlsx").write_bytes(content)
    with pytest.raises(BadInput, match=f"sent.xlsx.*{message}"):
        read(tmp_path / "sent.xlsx")


def test_a_missing_file_is_refused(read, tmp_path):
    with pytest.raises(BadInput, match="is not a file"):
        read(tmp_path / "gone.csv")


def test_a_word_document_is_refused(read, tmp_path):
    with zipfile.ZipFile(tmp_path / "bill.docx", "w") as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(BadInput, match="not an Excel workbook"):
        read(tmp_path / "bill.docx")


def test_a_file_is_known_by_its_content_not_its_name(read, workbook, tmp_path):
    assert read(workbook(TABLE).rename(tmp_path / "export.csv")).source == "export.csv"


def test_a_value_in_the_far_corner_is_refused_before_the_sheet_is_built(read, workbook):
    with pytest.raises(TooLarge):
        read(workbook(TABLE, lambda book: book.active.cell(1_048_576, 16_384, "x")))


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES", "SHEETS", "ROWS", "COLUMNS", "CELLS"])
def test_each_limit_is_kept(read, workbook, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(TooLarge, match="more than 1 "):
        read(workbook({"One": TABLE, "Two": TABLE}))


def test_a_damaged_workbook_never_gives_a_traceback(read, workbook):
    path, chance = workbook(TABLE), random.Random(1)
    whole, refused = path.read_bytes(), 0
    for _ in range(40):
        at = chance.randrange(4, len(whole))
        path.write_bytes(whole[:at] + chance.randbytes(8) + whole[at + 8 :])
        try:
            read(path)
        except BadInput:
            refused += 1
    assert refused


def test_a_stray_quotation_mark_swallows_no_rows(read, text_file):
    with pytest.raises(BadInput, match=r"row 2.*quotation mark"):
        read(text_file(TABLE.replace("Socket", '"Socket')))
