import subprocess
import sys

import pytest

from nexus.errors import BadInput
from nexus.readers.documents import is_readable, read_document
from tests.readers.documents.views import clauses, rows, texts


def names(document):
    return [section.clause for section in document.sections]


@pytest.mark.parametrize(
    ("heading", "paragraphs", "expected"),
    [
        (
            "8.6.7 Insulation",
            ["Test it.", "8.6.7.2 The resistance is high."],
            ["8.6.7 Insulation", "8.6.7.2"],
        ),
        ("8.6.7 Insulation", ["4.1 The scope is quoted."], ["8.6.7 Insulation"]),
        ("2 Cables", ["2.5 mm² conductors are used.", "2.5 A fuses are not."], ["2 Cables"]),
        ("2 Cables", ["2.1 A cable is sized.", "2.2 kW motors differ."], ["2.1"]),
        ("2 Cables", ["1. Strip it.", "(2) Crimp it.", "a) Test it."], ["2 Cables"]),
        ("Annex B", ["B.1 Forms are kept."], ["B.1"]),
        ("Terms", ["1.1 We quote.", "1.2 You pay.", "7.5 Hours are long."], ["1.1", "1.2"]),
        ("Terms", ["3.4 Million were made."], ["Terms"]),
    ],
)
def test_a_number_opens_a_clause_only_where_it_belongs(read_text, heading, paragraphs, expected):
    document = read_text("\n\n".join((f"# {heading}", *paragraphs)))
    assert names(document) == expected
    assert texts(document) == paragraphs


def test_a_clause_without_a_heading_leaves_the_heading_of_the_one_before(read_text):
    document = read_text("# 4 Earthing\n## 4.1 General\nBond it.\n\n4.2 The electrode is tested.")
    assert (document.sections[-1].headings, document.sections[-1].clause) == (("4 Earthing",), "4.2")


def test_markdown_blocks_are_their_raw_source(read_text):
    document = read_text("""
        ---
        title: "Site rules"
        date: 2025-02-03
        ---
        # Access
        Use the **side** [gate](map.md),
        not the front.
        - Sign in
        - Sign out

        | Key | Opens |
        |---|---|
        | `A` | DB \\| meter |

        ```
        # not a heading
        ```
        """)
    assert clauses(document) == [
        (
            "Access",
            [
                "Use the **side** [gate](map.md),\nnot the front.",
                "- Sign in",
                "- Sign out",
                "`A` | DB \\| meter",
                "# not a heading",
            ],
        )
    ]
    assert rows(document)[0][0] == "Key | Opens"
    assert (document.title, str(document.dated)) == ("Site rules", "2025-02-03")


@pytest.mark.parametrize(
    "stray", ["#", "# of poles", "#\tName", "\t# tabbed", "Total\n---", "Sum\n=", "```", "<div>", "[a]: b"]
)
def test_stray_markup_neither_takes_a_passage_from_its_heading_nor_loses_it(read_text, stray):
    document = read_text(f"## 1.1\n\nBefore.\n\n{stray}\n\nAfter.\n\n## 1.2\n\nNext.\n")
    assert clauses(document) == [("1.1", ["Before.", stray.strip(), "After."]), ("1.2", ["Next."])]


def test_a_heading_with_nothing_under_it_is_kept(read_text):
    assert clauses(read_text("## Deleted\n## Kept\nText.")) == [("Deleted", []), ("Kept", ["Text."])]


def test_plain_text_has_underlined_and_numbered_headings_and_wrapped_lines(read_text):
    text = """
        Site rules
        ==========

        1. Access

        Visitors sign in at the gate and are taken to the office as set out in
        2.1 Permits, whatever their business may be on the site on that day.
        a) Bring boots.
        b) Bring a hat.

        2 Work
        2.1 Permits
        Client: Mokoena Holdings
        Site: Midrand
        """
    document = read_text(text, "rules.txt")
    assert clauses(document) == [
        (
            "1. Access",
            [
                "Visitors sign in at the gate and are taken to the office as set out in "
                "2.1 Permits, whatever their business may be on the site on that day.",
                "a) Bring boots.",
                "b) Bring a hat.",
            ],
        ),
        ("2.1 Permits", ["Client: Mokoena Holdings", "Site: Midrand"]),
    ]
    assert document.sections[1].headings == ("Site rules", "2 Work", "2.1 Permits")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_reads_alike_as_windows_saves_it(encoding):
    content = "# Cables\r\n\r\nUse 2,5 mm² at 30 °C.\r\n".encode(encoding)
    assert clauses(read_document(content, "a.md")) == [("Cables", ["Use 2,5 mm² at 30 °C."])]


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("Date of issue: 3 March 2024", "2024-03-03"),
        ("**Issued:** 2020-01-05\n\nRevised 25/06/2023", "2023-06-25"),
        ("Rev B, 06/25/2023", "2023-06-25"),
        ("Date: 4 May 2022", "2022-05-04"),
        ("Revision date: 01/02/2024", "None"),
        ("Published March 2024", "None"),
        ("The certificate was issued on 3 March 2024.", "None"),
        ("Closing date: 3 March 2024", "None"),
        ("Date: 4 May 2022\n\nFixed the gate.\n\nDate: 9 June 2023", "None"),
        ("Text.\n\n" * 50 + "Issued: 3 March 2024", "None"),
    ],
)
def test_a_document_is_dated_only_by_a_plain_statement(read_text, opening, expected):
    assert str(read_text(opening).dated) == expected


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b" \n", "a.txt", "has no text"),
        (b"<script>go()</script>", "a.html", "has no text"),
        (b"\x89PNG\0\0\0\r\xff", "a.txt", "not a text file"),
        (b"text", "a.dwg", "not a kind of file"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(content, name, cause):
    with pytest.raises(BadInput, match=f"{name} .*{cause}"):
        read_document(content, name)


def test_files_are_readable_by_suffix():
    assert [is_readable(name) for name in ("a.PDF", "b/c.docx", "d.doc", "e.png", "pdf")] == [
        True,
        True,
        False,
        False,
        False,
    ]


def test_importing_the_package_loads_no_library_of_any_format():
    code = "import sys, nexus.readers.documents; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()).isdisjoint({"cv2", "lxml", "markdown_it", "numpy", "pypdfium2", "rapidocr"})
