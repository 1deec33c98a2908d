import pytest

from nexus.errors import TooLarge
from tests.readers.documents.views import clauses, rows, texts


def test_only_what_a_visitor_reads_is_text(read_text):
    page = """<title>Help</title>
    <style>.draft { display: none } @media print { .wide { display: none } }</style>
    <nav>Home</nav><script>go()</script><h1>Reset<a class="headerlink">#</a></h1>
    <p class="wide">Hold <b>OK</b> for 10<sup>2</sup>&nbsp;ms<span hidden> or not</span>.<!-- later --></p>
    <p class="draft">Old.</p><p style="display:none">Older.</p><div>First<br><br>Second</div>
    <ol start="3"><li><p>Wait.</p><li>Start.</ol><footer>Last updated: 2 May 2024</footer>"""
    document = read_text(page, "help.html")
    assert clauses(document) == [
        ("Reset", ["Hold OK for 10² ms.", "First", "Second", "3. Wait.", "4. Start."])
    ]
    assert (document.title, str(document.dated)) == ("Help", "2024-05-02")


def test_spanning_cells_serve_each_row_and_column(read_text):
    page = """<table><tr><th rowspan=2>Metal<th colspan=2>Rating<tr><th>Air<th>Ground
    <tr><td rowspan=2>Copper<td>80<td>91<tr><td>105<td>119</table>"""
    header = "Metal | Rating Air | Rating Ground"
    assert rows(read_text(page, "a.html")) == [(header, "Copper | 80 | 91"), (header, "Copper | 105 | 119")]


def test_names_beside_their_values_have_no_header(read_text):
    page = "<table><tr><th>Client<td>Mokoena<tr><th>Supply<td>400 V</table>"
    assert rows(read_text(page, "a.html")) == [("", "Client | Mokoena"), ("", "Supply | 400 V")]


def test_a_table_that_lays_out_the_page_is_text(read_text):
    page = "<table><tr><td><h2>Fuses</h2><p>Use gG.</p><td><p>Call us.</table>"
    assert texts(read_text(page, "a.html")) == ["Use gG.", "Call us."]


@pytest.mark.parametrize("page", ["<div>" * 5000 + "Deep", "<table><tr><td colspan=99999999>Wide</table>"])
def test_a_page_past_a_limit_is_refused(read_text, page):
    with pytest.raises(TooLarge):
        read_text(page, "a.html")
