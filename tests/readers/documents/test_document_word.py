import io

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from nexus.errors import BadInput, TooLarge
from nexus.readers.documents import read_document
from tests.readers.documents.views import blocks, clauses, rows, texts

SPACES = nsdecls("w") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
TURN = "<w:r><w:lastRenderedPageBreak/></w:r>"


def run(text, looks=""):
    return f'<w:r><w:rPr>{looks}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def add(file, inner, tag="p"):
    file.element.body.sectPr.addprevious(parse_xml(f"<w:{tag} {SPACES}>{inner}</w:{tag}>"))


def numbered(file, text, depth, style="Normal", instance=90):
    number = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{instance}"/></w:numPr>'
    add(file, f'<w:pPr><w:pStyle w:val="{style}"/>{number}</w:pPr>{run(text)}')


def read(file):
    content = io.BytesIO()
    file.save(content)
    return read_document(content.getvalue(), "file.docx")


@pytest.fixture
def file():
    made = docx.Document()
    forms = [("decimal", "%1"), ("decimal", "%1.%2"), ("decimal", "%1.%2.%3"), ("lowerLetter", "%4)")]
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:start w:val="1"/><w:numFmt w:val="{style}"/>'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
        for at, (style, text) in enumerate(forms)
    )
    restart = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="8"/></w:lvlOverride>'
    for part in (
        f'<w:abstractNum {SPACES} w:abstractNumId="90">{levels}</w:abstractNum>',
        f'<w:num {SPACES} w:numId="90"><w:abstractNumId w:val="90"/></w:num>',
        f'<w:num {SPACES} w:numId="91"><w:abstractNumId w:val="90"/>{restart}</w:num>',
    ):
        made.part.numbering_part.element.append(parse_xml(part))
    return made


def test_automatic_numbers_are_computed_as_word_prints_them(file):
    numbered(file, "Testing", 0, "Heading1")
    numbered(file, "Insulation", 1, "Heading2")
    numbered(file, "Measure between:", 2)
    numbered(file, "phases;", 3)
    numbered(file, "phase and earth.", 3)
    numbered(file, "Record it:", 2)
    numbered(file, "in ink.", 3)
    numbered(file, "Reports", 0, "Heading1", instance=91)
    numbered(file, "Keep them.", 1, instance=91)
    document = read(file)
    assert clauses(document) == [
        ("1.1.1", ["1.1.1 Measure between:", "a) phases;", "b) phase and earth."]),
        ("1.1.2", ["1.1.2 Record it:", "a) in ink."]),
        ("8.1", ["8.1 Keep them."]),
    ]
    assert document.sections[0].headings == ("1 Testing", "1.1 Insulation")


def test_numbering_may_come_from_a_style(file):
    file.add_paragraph("Isolate.", "List Number")
    file.add_paragraph("Lock out.", "List Number")
    assert clauses(read(file)) == [(None, ["1. Isolate.", "2. Lock out."])]


def test_bold_numbered_lines_and_outline_levels_are_headings(file):
    file.add_heading("Site rules", 0)
    add(file, run("3 Access", "<w:b/>"))
    add(file, run("Never work alone.", "<w:b/>"))
    add(file, '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>' + run("Keys"))
    file.add_paragraph("Sign for them.")
    file.sections[0].footer.paragraphs[0].text = "Revised: 2025-06-30"
    document = read(file)
    assert clauses(document) == [("3 Access", ["Never work alone."]), ("Keys", ["Sign for them."])]
    assert (document.title, str(document.dated)) == ("Site rules", "2025-06-30")


def test_insertions_are_kept_and_deletions_and_hidden_text_dropped(file):
    gone = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
    add(
        file,
        run("Pay in ") + gone + f"<w:ins>{run('14')}</w:ins>" + run(" or 7", "<w:vanish/>") + run(" days."),
    )
    assert texts(read(file)) == ["Pay in 14 days."]


def test_struck_out_text_is_dropped(file):
    add(file, run("Tighten to ") + run("45 Nm ", "<w:strike/>") + run("25 Nm."))
    assert texts(read(file)) == ["Tighten to 25 Nm."]


def test_symbols_and_superscripts_keep_their_meaning(file):
    ohm = '<w:r><w:sym w:font="Symbol" w:char="F057"/></w:r>'
    add(file, run("10") + run("6", '<w:vertAlign w:val="superscript"/>') + run(" ") + ohm)
    assert texts(read(file)) == ["10⁶ Ω"]


def test_a_text_box_and_a_footnote_follow_their_paragraph_once(file):
    box = f"<w:txbxContent><w:p>{run('Live parts inside.')}</w:p></w:txbxContent>"
    both = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<mc:AlternateContent>{both}</mc:AlternateContent>"
    add(file, run("Open the cover.") + f'<w:r>{both}</w:r><w:r><w:footnoteReference w:id="2"/></w:r>')
    note = f'<w:footnote w:id="2"><w:p>{run("Four screws.")}</w:p></w:footnote>'
    notes = f"<w:footnotes {SPACES}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode(), file.part.package)
    file.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    assert texts(read(file)) == ["Open the cover.", "Live parts inside.", "Four screws."]


def test_merged_cells_serve_each_row_and_column(file):
    table = file.add_table(4, 3)
    table.cell(0, 0).merge(table.cell(1, 0)).text = "Metal"
    table.cell(0, 1).merge(table.cell(0, 2)).text = "Rating"
    table.cell(2, 0).merge(table.cell(3, 0)).text = "Copper"
    for row, pair in enumerate((("Air", "Ground"), ("80", "91"), ("105", "119")), 1):
        table.cell(row, 1).text, table.cell(row, 2).text = pair
    header = "Metal | Rating Air | Rating Ground"
    assert rows(read(file)) == [(header, "Copper | 80 | 91"), (header, "Copper | 105 | 119")]


def test_pages_follow_the_breaks_that_word_recorded(file):
    add(file, run("One ") + TURN + run("two."))
    file.add_page_break()
    add(file, TURN + run("Three."))
    add(
        file,
        f"<w:tr><w:tc><w:p>{TURN}{run('Four')}</w:p></w:tc><w:tc><w:p>{TURN}{run('4')}</w:p></w:tc></w:tr>",
        "tbl",
    )
    file.add_paragraph("Still four.")
    assert [(block.page, block.text) for block in blocks(read(file))] == [
        (1, "One"), (2, "two."), (3, "Three."), (4, "Four | 4"), (4, "Still four.")
    ]  # fmt: skip


def test_pages_are_unknown_where_none_were_recorded(file):
    file.add_paragraph("One.")
    file.add_page_break()
    file.add_paragraph("Perhaps two.")
    assert [block.page for block in blocks(read(file))] == [None, None]


def test_the_table_of_contents_is_left_out(file):
    file.styles.add_style("toc 1", 1)
    file.add_paragraph("Contents")
    file.add_paragraph("Scope\t2", "toc 1")
    file.add_heading("Scope")
    file.add_paragraph("All sites.")
    assert clauses(read(file)) == [("Scope", ["All sites."])]


def test_nesting_past_the_limit_is_refused(file):
    add(file, "<w:smartTag>" * 220 + run("Deep") + "</w:smartTag>" * 220)
    with pytest.raises(TooLarge, match="nested"):
        read(file)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"\xd0\xcf\x11\xe0 old", "a.doc", "old format"),
        (b"\xd0\xcf\x11\xe0 old", "a.docx", "old format"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "a.docx", "password"),
        (b"PK\x03\x04 cut off", "a.docx", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(content, name, cause):
    with pytest.raises(BadInput, match=f"{name} .*{cause}"):
        read_document(content, name)
