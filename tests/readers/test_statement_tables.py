from decimal import Decimal

import pytest

from nexus.errors import BadInput
from nexus.readers.statement import read_statement


@pytest.fixture
def read(text_file):
    return lambda text, **options: read_statement(text_file(text), **options)


def entries(statement):
    return [(str(line.date), str(line.amount), line.description) for line in statement.lines]


def amounts(statement):
    return [str(line.amount) for line in statement.lines]


def test_fnb_history_is_newest_first_with_the_balance_before_the_description(read):
    statement = read("""
        ACCOUNT TRANSACTION HISTORY

        Name:, Example Electrical, (Pty) Ltd
        Account:, 62000000009, [Business Account]
        Balance:, 1090.00, 1090.00

        Date, Amount, Balance, Description
        2026/03/02, -5.00, 1090.00, #FEE
        2026/03/02, -5.00, 1095.00, #FEE
        2026/03/02, 100.00, 1100.00, ACME INV-1
    """)
    assert entries(statement)[:2] == [("2026-03-02", "-5.00", "#FEE")] * 2
    assert [(line.place, line.balance) for line in statement.lines[:2]] == [("row 8", 1090), ("row 9", 1095)]
    (part,) = statement.parts
    assert (part.account, part.opening, part.closing, part.newest_first) == ("62000000009", 1000, 1090, True)
    assert statement.balanced is True


def test_an_fnb_statement_takes_its_years_from_its_period(read):
    statement = read("""
        2,62000000009,'EXAMPLE','CHEQUE ACCOUNT'
        3,'Statement Number','From Date','To Date','Opening Balance','Closing Balance'
        3,45,'20 December 2025','20 January 2026',100.00,130.00
        5,'Number','Date','Description1','Description2','Description3','Amount','Balance','Accrued Charges'
        5,1,'28 Dec',"Payment","ACME",,50.00,150.00,
        5,2,'03 Jan',"Purchase",,,-20.00,130.00,3.50
        6,'END'
    """)
    assert entries(statement) == [
        ("2025-12-28", "50.00", "Payment ACME"),
        ("2026-01-03", "-20.00", "Purchase"),
    ]
    assert (statement.balanced, statement.parts[0].account) == (True, "62000000009")


def test_fnb_business_signs_by_its_indicator_and_leaves_the_service_fee_out(read):
    statement = read("""
        Recreated Statement
        Opening Balance,100.00
        Closing Balance,130.00
        Effective Date,Description,Reference,Service Fee,Debit / Credit,Amount,Balance
        20260302,PAYMENT,ACME,0.00,C,50.00,150.00
        20260303,PURCHASE,SHOP,3.50,D,20.00,130.00
    """)
    assert (amounts(statement), statement.balanced) == (["50.00", "-20.00"], True)
    assert statement.lines[0].reference == "ACME"


@pytest.mark.parametrize(("closing", "balanced"), [("750.5", True), ("750.51", False)])
def test_standard_bank_is_proved_by_its_open_and_close_rows(read, closing, balanced):
    statement = read(f"""
        0,1234,BRANCH,0,,EXAMPLE,0,0
        ,012345678,ACC-NO,0,,,0,0
        ,0,OPEN,1000,OPEN BALANCE,,0,0
        HIST,20260302,,-249.5,IB PAYMENT TO,CABLE CO,377,0
        ,0,CLOSE,{closing},CLOSE BALANCE,,0,0
    """)
    assert entries(statement) == [("2026-03-02", "-249.50", "IB PAYMENT TO CABLE CO")]
    assert (statement.balanced, statement.parts[0].account) == (balanced, "012345678")


def test_standard_bank_s_printed_layout_has_two_rows_to_an_entry(read):
    statement = read("""
        Page,Details,Service Fee,Debit,Credit,Date,Balance
        1,BALANCE BROUGHT FORWARD,,0.00,0.00,20260228,100.00
        1,IB PAYMENT TO,##,-20.00,0.00,20260302,80.00
        1,CABLE CO,,0.00,0.00,,
        1,CREDIT TRANSFER,,0.00,5.00,20260303,85.00
        1,ACME,,,,,
    """)
    assert [entry[1:] for entry in entries(statement)] == [
        ("-20.00", "IB PAYMENT TO CABLE CO"),
        ("5.00", "CREDIT TRANSFER ACME"),
    ]
    assert (statement.balanced, statement.parts[0].opening) == (True, 100)


def test_accounts_under_one_another_are_proved_apart(read):
    block = "Account:,{}\nDate,Details,Amount,Balance\n2026-03-02,A,5,{}\n2026-03-03,B,1,{}\n"
    statement = read(block.format(1000001, 5, 6) + block.format(1000002, 70, 71))
    assert [(part.account, part.balanced) for part in statement.parts] == [
        ("1000001", True),
        ("1000002", True),
    ]


def test_nedbank_has_no_header_and_its_forward_rows_are_not_entries(read):
    statement = read("""
        Statement Enquiry :
        Account Number :,1000000009
        Account Description :,CURRENT
        Statement Number :,412
        28Feb2026,BROUGHT FORWARD,,100.00
        02Mar2026,ACME,50.00,150.00
        3-Mar-26,FEE,-1.00,149.00
        03Mar2026,CARRIED FORWARD,,149.00
    """)
    assert entries(statement) == [("2026-03-02", "50.00", "ACME"), ("2026-03-03", "-1.00", "FEE")]
    assert (statement.balanced, statement.parts[0].opening) == (True, 100)


def test_capitec_fees_move_the_balance_and_pending_rows_are_left_out(read):
    statement = read("""
        Nr,Account,Posting Date,Transaction Date,Description,Category,Money In,Money Out,Fee,Balance
        1,1000000009,2026-03-02,2026-03-01 08:00,ACME,Income,500.00,,,600.00
        2,1000000009,2026-03-03,2026-03-03 09:00,Shop,Tools,,-100.00,-2.00,498.00
        3,1000000009,2026-03-03,2026-03-03 09:30,SMS fee,Fees,,,-0.35,497.65
        4,1000000009,2026-03-04,2026-03-04 09:00,Correction,Fees,,,0.35,498.00
        5,1000000009,2026-03-04,2026-03-04 10:00,Over the limit,,,,,
        6,1000000009,2026-03-05,2026-03-05 10:00,(Pending) Shop,Tools,,-9.00,,
    """)
    assert amounts(statement) == ["500.00", "-102.00", "-0.35", "0.35"]
    assert (str(statement.lines[0].date), statement.balanced) == ("2026-03-02", True)
    assert len(statement.warnings) == 2


def test_investec_writes_debits_without_a_sign(read):
    statement = read("""
        Account Name:Example Electrical  10010000009
        Transaction Date,Posting Date,Description,Debits,Credits,Balance
        2026/03/02,2026/03/03,SHOP,20.00,,130.00,
        2026/03/01,2026/03/02,ACME,,50.00,150.00,
    """)
    assert entries(statement) == [("2026-03-03", "-20.00", "SHOP"), ("2026-03-02", "50.00", "ACME")]
    assert (statement.balanced, statement.parts[0].account) == (True, "10010000009")


def test_a_missing_line_is_one_break_and_the_lines_are_still_given(read):
    statement = read("""
        Date,Description,Amount,Balance
        20260302,"NOTICE ( 1,50 )",0.00,100.00
        20260303,SHOP,-10.00,70.00
        20260304,SHOP,-10.00,60.00
    """)
    assert (amounts(statement), statement.balanced) == (["0.00", "-10.00", "-10.00"], False)
    assert [(found.place, found.stated, found.computed) for found in statement.breaks] == [("row 3", 70, 90)]


@pytest.mark.parametrize("balances", [("", "", ""), ("5", "", ""), ("5", "10", "")])
def test_too_few_balances_prove_nothing(read, balances):
    rows = "".join(f"2026-03-0{day},A,5,{balance}\n" for day, balance in enumerate(balances, 1))
    assert read("Date,Details,Amount,Balance\n" + rows).balanced is None


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("25,000", "R1,500.00", ["25000.00", "1500.00"]),
        ("7 000", "1\N{NO-BREAK SPACE}250,50", ["7000.00", "1250.50"]),
        ("(20.00)", "30.00-", ["-20.00", "-30.00"]),
        ("20.00 Cr", "30.00", ["20.00", "-30.00"]),
    ],
)
def test_amounts_are_read_as_banks_write_them(read, first, second, expected):
    statement = read(f'Date,Details,Amount\n2026-03-02,A,"{first}"\n2026-03-03,B,"{second}"')
    assert (amounts(statement), len(statement.parts)) == (expected, 1)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("01/02/2026,A,5.00", "row 2.*day or the month"),
        ('2026-03-02,A,"1,250"', "row 2.*may be 1250"),
        ("2026-03-02,A,five", "row 2.*not an amount"),
        ("2026-02-30,A,5.00", "row 2.*not a date"),
        ("26/03/02,A,5.00\n26/03/19,A,5.00", "may start with the year"),
        (",A,5.00", "row 2.*not a date"),
        ("25 Sep,A,5.00", "row 2.*no year"),
        ("2026-03-02,A,5,50", "row 2 has more cells"),
        ("2026-03-02,A,5.00\nDate,Amount,Details", "row 3.*other columns"),
    ],
)
def test_what_cannot_be_read_for_sure_is_refused_with_its_cause(read, rows, cause):
    with pytest.raises(BadInput, match=cause):
        read("Date,Details,Amount\n" + rows)


def test_the_order_of_day_and_month_comes_from_the_file_or_the_caller(read):
    def first(rows, **options):
        return str(read("Date,Details,Amount\n" + rows, **options).lines[0].date)

    assert first("01/02/2026,A,5\n01/13/2026,A,5") == "2026-01-02"
    assert first("05/02/2026,A,5\n09/02/2026,A,5\n01/03/2026,A,5") == "2026-02-05"
    assert first("01/02/2026,A,5", month_first=False) == "2026-02-01"


def test_a_fee_beside_an_amount_is_settled_by_the_balances_or_refused(read):
    table = "Date,Details,Fee,Amount,Balance\n2026-03-02,A,0,5,{}\n2026-03-03,B,1,-2,{}"
    assert amounts(read(table.format(10, 7))) == ["5.00", "-3.00"]
    assert amounts(read(table.format(10, 8))) == ["5.00", "-2.00"]
    with pytest.raises(BadInput, match=r"row 3.*fee"):
        read(table.format("", ""))


def test_which_debits_are_refunds_is_settled_by_the_balances_or_refused(read):
    table = "Date,Details,Debit,Credit,Balance\n2026-03-02,A,5,,{}\n2026-03-03,B,-2,,{}"
    assert amounts(read(table.format(10, 12))) == ["-5.00", "2.00"]
    assert amounts(read(table.format(10, 8))) == ["5.00", "-2.00"]
    with pytest.raises(BadInput, match="refunds"):
        read(table.format("", ""))


def test_a_last_row_that_lost_its_amount_breaks_the_proof(read):
    statement = read("Date,Details,Amount,Balance\n2026-03-02,A,5,5\n2026-03-03,B,1,6\n2026-03-04,C,,9")
    assert (amounts(statement), statement.balanced) == (["5.00", "1.00"], False)


def test_a_column_of_remarks_is_not_added_to_the_description(read):
    assert read("Date,Details,Amount,Remarks\n2026-03-02,A,5,checked").lines[0].description == "A"


def test_currencies_are_kept_apart(read):
    statement = read("""
        Date,Details,Amount,Currency,Balance
        2026-03-02,A,5.00,ZAR,105.00
        2026-03-02,B,7.00,USD,7.00
        2026-03-03,C,1.00,ZAR,106.00
        2026-03-03,D,1.00,USD,8.00
    """)
    assert [(part.currency, part.closing) for part in statement.parts] == [("ZAR", 106), ("USD", 8)]
    assert statement.balanced is True


def test_totals_repeated_headers_and_pending_sections_are_not_entries(read):
    statement = read("""
        Date,Details,Debit,Credit
        2026-03-02,PAYMENT TO,5.00,
        ,CABLE CO,,
        Date,Details,Debit,Credit
        2026-03-03,TOTAL GARAGE,7.00,
        ,Total,12.00,0.00
        Pending transactions
        2026-03-04,SHOP,9.00,
    """)
    assert [line.description for line in statement.lines] == ["PAYMENT TO CABLE CO", "TOTAL GARAGE"]


def test_a_workbook_gives_exact_cents_and_names_the_sheet(workbook):
    table = "Date|Description|Amount|Balance\n2026-03-02|A|0.1|0.1\n2026-03-03|B|0.2|0.30000000000000004"
    statement = read_statement(workbook({"Cover": "Printed\n2026-03-31|Pages|2", "March": table}))
    assert [line.amount for line in statement.lines] == [Decimal("0.10"), Decimal("0.20")]
    assert (statement.balanced, statement.lines[0].place) == (True, "sheet 'March', row 2")


def test_a_file_without_a_header_is_read_only_if_its_balances_bear_it_out(read):
    assert read("2026-03-02,A,5.00,105.00\n2026-03-03,B,-1.00,104.00").balanced is True
    with pytest.raises(BadInput, match="no header"):
        read("2026-03-02,A,5.00,\n2026-03-03,B,,104.00")


@pytest.mark.parametrize(("last", "count"), [("60.00", 2), ("-350.00", 3)])
def test_a_dated_total_is_left_out_and_a_filling_station_is_not(read, last, count):
    rows = f"2026-03-14,ACME,100.00\n2026-03-15,FEE,-40.00\n2026-03-15,Total,{last}"
    assert len(read(f"Date,Description,Amount\n{rows}").lines) == count
