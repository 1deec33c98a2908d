from datetime import date

import pytest

from ingest.catalogue import remove_supplier
from nexus.errors import BadInput, NotFound
from nexus.store.catalogue import find_items

GOODS = ["Brass padlock", "Claw hammer", "Spirit level", "Hacksaw blade", "Step ladder"]
OTHER_GOODS = ["Green overall", "Safety boots", "Dust mask", "Ear muffs", "Rain jacket"]
DATED = "Code,Description,Price,Effective Date"


def rows(price, goods=GOODS, prefix="A", more=""):
    return [f"{prefix}{number},{name},{price}{more}" for number, name in enumerate(goods, 1)]


def at(price, count=5, prefix="A"):
    return [f"{prefix}{number} {price}" for number in range(1, count + 1)]


def test_unchanged_text_is_never_embedded_again(office):
    first = office.ingest("prices.csv", rows(10))
    version = office.open().version
    again = office.ingest("prices.csv", rows(10), today=date(2027, 2, 1))

    assert (first.documents, first.chunks, first.embedded, first.added) == (1, 5, 5, 5)
    assert (again.chunks, again.embedded, again.added, again.changed, again.removed) == (5, 0, 0, 0, 0)
    assert office.open().version == version


def test_a_new_price_embeds_nothing_and_takes_the_day_it_was_first_seen(office):
    office.ingest("prices.csv", rows(10))
    report = office.ingest("prices.csv", ["A1,Brass padlock,12", *rows(10)[1:]], today=date(2027, 2, 1))

    assert (report.embedded, report.changed) == (0, 1)
    assert [item.priced_on for item in office.items[:2]] == [date(2027, 2, 1), date(2027, 1, 4)]


def test_a_row_deleted_from_a_file_no_longer_answers(office):
    office.ingest("prices.csv", rows(10))
    report = office.ingest("prices.csv", rows(10)[:1])

    assert report.removed == 4
    assert office.codes("step ladder", k=5) == ["A1"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("jan.csv", "feb.csv"),
        ("catalogue.csv", "Price List 2027-02 (2).csv"),
        ("AcmeJan27.csv", "acme_prices_feb27.csv"),
        ("acme.csv", "latest.csv"),
    ],
)
def test_next_months_list_replaces_this_months(office, first, second):
    office.ingest(first, rows(10))
    office.ingest(second, [*rows(11)[:4], "A6,Tin snips,11"])

    assert office.prices == [*at(11, 4), "A6 11"]


@pytest.mark.parametrize("supplier", [None, "Acme"])
def test_short_updates_leave_the_rest_even_under_one_name(office, supplier):
    office.ingest("prices.csv", rows(10), supplier=supplier)
    office.ingest("update.csv", rows(11)[:1], supplier=supplier)
    office.ingest("update.csv", rows(12)[1:2], supplier=supplier)

    assert office.prices == ["A1 11", "A2 12", "A3 10", "A4 10", "A5 10"]


@pytest.mark.parametrize(
    ("first", "second", "prefix"),
    [("acme.csv", "bolt.csv", "A"), ("list1.csv", "list2.csv", "A"), ("list1.csv", "list2.csv", "B")],
)
def test_a_second_suppliers_list_leaves_the_first_alone(office, first, second, prefix):
    office.ingest(first, rows(10))
    office.ingest(second, rows(20, OTHER_GOODS, prefix))
    office.ingest("next month.csv", rows(21, OTHER_GOODS, prefix))

    assert office.prices == sorted(at(10) + at(21, prefix=prefix))


@pytest.mark.parametrize(
    ("first", "second", "goods"),
    [
        ("acme.csv", "bolt.csv", GOODS),
        ("supplier_1.csv", "supplier_2.csv", GOODS),
        ("prices.csv", "prices.csv", OTHER_GOODS),
        ("jan.csv", "feb.csv", [f"{name} heavy duty" for name in GOODS]),
    ],
)
def test_a_list_that_could_be_either_suppliers_is_refused_until_named(office, first, second, goods):
    office.ingest(first, rows(10))

    with pytest.raises(BadInput, match=f"{second}.*--supplier"):
        office.ingest(second, rows(20, goods))
    assert office.prices == at(10)

    office.ingest(second, rows(20, goods), supplier="Bolt")
    assert office.prices == sorted(at(10) + at(20))


def test_an_update_that_fits_two_suppliers_is_refused(office):
    office.ingest("a.csv", rows(10), supplier="Acme")
    office.ingest("b.csv", rows(20), supplier="Bolt")

    with pytest.raises(BadInput, match="'Acme' or 'Bolt'"):
        office.ingest("update.csv", rows(30)[:1])
    assert office.ingest("bolt update.csv", rows(30)[:1]).suppliers == ("Bolt",)


def test_naming_the_supplier_later_leaves_no_twins(office):
    office.ingest("prices.csv", rows(10))
    office.ingest("prices.csv", rows(10), supplier="Acme")
    office.ingest("feb.csv", rows(11), supplier="ACME")

    assert office.prices == at(11)
    assert {item.supplier for item in office.items} == {"Acme"}


def test_an_older_list_never_replaces_a_newer_one(office):
    office.write("lists/feb.csv", rows(11, more=",2026-02-15")[:4], DATED)
    january = office.write("lists/jan.csv", rows(10, more=",2026-01-15"), DATED)

    office.load(office.folder / "lists")
    assert office.prices == at(11, 4)
    assert "passed over" in office.load(january).warnings[-1]
    assert office.prices == at(11, 4)


def test_undated_lists_that_disagree_in_one_ingest_are_refused(office):
    office.write("lists/feb.csv", rows(11))
    office.write("lists/jan.csv", rows(10))

    with pytest.raises(BadInput, match=r"feb\.csv and jan\.csv give different prices for A1"):
        office.load(office.folder / "lists")


def test_a_bad_file_is_named_and_the_rest_go_on(office):
    office.write("lists/acme.csv", rows(10))
    (office.folder / "lists/broken.xlsx").write_bytes(b"PK nonsense")
    (office.folder / "lists/~$acme.xlsx").write_bytes(b"lock")

    report = office.load(office.folder / "lists")

    assert (report.documents, [failure.source for failure in report.failed]) == (1, ["broken.xlsx"])


def test_a_missing_path_is_refused(office):
    with pytest.raises(BadInput, match=r"absent\.csv"):
        office.load(office.folder / "absent.csv")


@pytest.mark.parametrize("hook", ["progress", "record"])
def test_an_interrupted_ingest_leaves_the_old_catalogue(office, hook):
    def interrupt(*_):
        raise KeyboardInterrupt

    office.ingest("prices.csv", rows(10))
    with pytest.raises(KeyboardInterrupt):
        office.ingest("prices.csv", [*rows(11)[:4], "A6,Tin snips,11"], **{hook: interrupt})

    assert office.prices == at(10)
    assert office.codes("something to climb")[0] == "A5"


def test_a_supplier_can_be_removed(office):
    office.ingest("acme.csv", rows(10))
    office.ingest("bolt.csv", rows(20, OTHER_GOODS))

    assert remove_supplier(office.workspace, "firm", "Bolt").removed == 5
    assert office.prices == at(10)
    with pytest.raises(NotFound, match="It has: acme"):
        remove_supplier(office.workspace, "firm", "Bolt")


def test_tenants_are_apart_and_codes_are_found_in_any_case(office):
    office.ingest("acme.csv", rows(10, prefix="É"))
    office.ingest("bolt.csv", rows(20, OTHER_GOODS, prefix="é"))
    with pytest.raises(NotFound, match="nexus ingest catalogue"):
        office.open("other")
    office.ingest("acme.csv", rows(30, prefix="É"), tenant="other")

    with office.workspace.read() as connection:
        found = find_items(connection, "firm", ["é1", "absent"])

    assert [(each.item.supplier, each.item.price) for each in found] == [("acme", 10), ("bolt", 20)]


def test_a_codes_case_matters_only_where_the_list_has_both(office):
    office.ingest("prices.csv", [*rows(10), "a5,Tin snips,10"])
    office.ingest("update.csv", ["a1,Brass padlock,11"])

    assert office.prices == ["A1 11", *at(10)[1:], "a5 10"]
