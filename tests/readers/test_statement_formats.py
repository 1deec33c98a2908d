import json

import pytest
from typer.testing import CliRunner

from cli.reading import app
from nexus.errors import BadInput
from nexus.readers.statement import read_statement

OFX = """OFXHEADER:100

<OFX><STMTRS><CURDEF>ZAR<BANKACCTFROM><ACCTID>1009</BANKACCTFROM><BANKTRANLIST>
<STMTTRN><DTPOSTED>20260302230000[+2:SAST]<TRNAMT>-100.00<FITID>1<NAME>A&amp;B<MEMO>R&D < 5</STMTTRN>
<STMTTRN><DTPOSTED>20260302<TRNAMT>-7,50<FITID>1<NAME>FEE<MEMO></STMTTRN>
<STMTTRN><DTPOSTED>20260302<TRNAMT>+900<FITID>1<NAME><![CDATA[<ACME>]]></NAME>{}</STMTTRN>
</BANKTRANLIST><BANKTRANLISTP><STMTTRNP><DTTRAN>20260303<TRNAMT>-1.00</STMTTRNP></BANKTRANLISTP>
<AVAILBAL><BALAMT>1.00</AVAILBAL><LEDGERBAL><BALAMT>792.50</LEDGERBAL></STMTRS></OFX>"""
MT940 = """:20:1
:25:1009
:60F:C251230ZAR100,
:61:2512310102C50,5NTRFINV-1//B77
:86:/NAME/ACME/REMI/INV-1
:61:260103RC50,50NTRFNONREF
:61:260104RDR1,NCHGNONREF
:86:166?00REFUND?20FE
E?32BANK
:62F:C260104ZAR101,
-
"""
CAMT = """<?xml version="1.0"?>{}<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">
<BkToCstmrStmt><Stmt><Acct><Id><Othr><Id>1009</Id></Othr></Id></Acct>
<Bal><Tp><CdOrPrtry><Cd>OPBD</Cd></CdOrPrtry></Tp><Amt Ccy="ZAR">10</Amt><CdtDbtInd>DBIT</CdtDbtInd></Bal>
<Bal><Tp><CdOrPrtry><Cd>CLBD</Cd></CdOrPrtry></Tp><Amt Ccy="ZAR">40</Amt><CdtDbtInd>CRDT</CdtDbtInd></Bal>
<Ntry><Amt Ccy="ZAR">50.000</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>
<BookgDt><DtTm>2026-03-02T10:00:00</DtTm></BookgDt><AcctSvcrRef>B77</AcctSvcrRef><NtryDtls>
<TxDtls><RltdPties><Dbtr><Pty><Nm>ACME</Nm></Pty></Dbtr></RltdPties><RmtInf><Ustrd>INV-10</Ustrd></RmtInf></TxDtls>
<TxDtls><RmtInf><Ustrd>INV-101</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>
<Ntry><Amt Ccy="ZAR">9</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts><Cd>PDNG</Cd></Sts></Ntry>
</Stmt></BkToCstmrStmt></Document>"""


@pytest.fixture
def read(text_file):
    return lambda text: read_statement(text_file(text))


def test_ofx_keeps_entries_that_share_an_id_and_leaves_pending_ones_out(read):
    statement = read(OFX.format(""))
    assert [(str(line.amount), line.description) for line in statement.lines] == [
        ("-100.00", "A&B R&D < 5"),
        ("-7.50", "FEE"),
        ("900.00", "<ACME>"),
    ]
    (part,) = statement.parts
    assert (part.account, part.currency, str(part.closing), part.balanced) == ("1009", "ZAR", "792.50", None)


@pytest.mark.parametrize(("tag", "currencies"), [("CURRENCY", ["ZAR", "USD"]), ("ORIGCURRENCY", ["ZAR"])])
def test_an_ofx_entry_is_set_apart_only_if_its_amount_is_in_another_currency(read, tag, currencies):
    statement = read(OFX.format(f"<{tag}><CURRATE>18<CURSYM>USD</{tag}>"))
    assert [part.currency for part in statement.parts] == currencies


def test_mt940_signs_reversals_and_dates_by_the_booking(read):
    statement = read(MT940)
    assert [(str(line.date), str(line.amount), line.counterparty) for line in statement.lines] == [
        ("2026-01-02", "50.50", "ACME"),
        ("2026-01-03", "-50.50", None),
        ("2026-01-04", "1.00", "BANK"),
    ]
    assert (statement.lines[0].reference, statement.lines[2].description) == ("B77", "REFUND BANK FEE")
    assert statement.balanced is True


def test_a_gap_between_statements_is_named(read):
    assert "opens at 100.00, but account 1009 last closed at 101.00" in read(MT940 * 2).warnings[0]


def test_mt940_that_is_cut_short_is_not_called_balanced(read):
    statement = read(MT940 + MT940.partition(":62F:")[0])
    assert statement.balanced is None
    assert "cut short" in statement.warnings[0]


def test_camt_gives_a_batch_as_one_line_and_leaves_pending_entries_out(read):
    statement = read(CAMT.format(""))
    (line,) = statement.lines
    assert (str(line.date), str(line.amount), line.reference) == ("2026-03-02", "50.00", "B77")
    assert line.description == "ACME INV-10 INV-101"
    assert (statement.balanced, statement.parts[0].opening) == (True, -10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OFX[:300], "cut short"),
        ("<OFX></OFX>", "no bank statement"),
        (CAMT.format("")[:500], "damaged XML"),
        (CAMT.format('<!DOCTYPE Document [<!ENTITY name "ACME">]>'), "DOCTYPE"),
        (MT940.replace("RC50", "X50"), "line 6.*not an MT940 entry"),
        ("Code,Price\nA,5.00", "no header"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def test_the_command_shows_a_statement_that_does_not_balance(text_file):
    path = text_file("Date,Details,Amount,Balance\n01/02/2026,A,5,10\n02/02/2026,B,-1,8")
    command = ["statement", str(path), "--day-first"]
    shown = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)
    assert [(line["date"], line["amount"]) for line in shown["lines"]] == [
        ("2026-02-01", "5.00"),
        ("2026-02-02", "-1.00"),
    ]
    assert shown["balanced"] is False
    for_people = CliRunner().invoke(app, command)
    assert "does not balance" in for_people.stdout
    assert "At row 3 the file states 8.00, but its lines give 9.00." in for_people.stderr
