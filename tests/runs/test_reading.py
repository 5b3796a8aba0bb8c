"""Files as people save them. No site is needed."""

import json
from datetime import datetime, time, timedelta

import pytest
from openpyxl import Workbook, load_workbook

from respira_tui.errors import RespiraError
from respira_tui.sheets import rows as rows_module
from respira_tui.sheets.options import Source
from respira_tui.sheets.rows import Rows
from tests.runs.scenes import PLACES

CLEAN = [{"city": "Zürich, Nord", "zip_code": "00501"}, {"city": "Austin", "zip_code": "73301"}]
CSV = 'city,zip_code\n"Zürich, Nord",00501\nAustin,73301\n'


def load(file, common=None, **options):
    return Rows(Source(file, **options), PLACES["input_schema"], common or {})


def read(file, **options):
    rows = load(file, **options)
    assert rows.problems == []
    return [row.args for row in rows.each()]


@pytest.fixture
def column(sheet):
    """The rows of a file in which one input has these cells."""
    return lambda name, *cells: sheet(f"city;{name}\n" + "".join(f"A;{cell}\n" for cell in cells))


@pytest.fixture
def workbook(tmp_path):
    def write(*lines, formats=None, also=None):
        book = Workbook()
        for title, content in {"Places": lines, **(also or {})}.items():
            page = book.create_sheet(title)
            for line in content:
                page.append(line)
        for cell, form in (formats or {}).items():
            book["Places"][cell].number_format = form
        book.save(tmp_path / "rows.xlsx")
        return tmp_path / "rows.xlsx"

    return write


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("a.csv", CSV.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", "sep=;\nCity;ZIP Code\nZürich, Nord;00501\nAustin;73301"),
        ("a.txt", "city\tpostcode\nZürich, Nord\t00501\nAustin\t73301\n".encode("utf-16")),
        ("a.csv", '\nCity,,\n,,\n Zip-Code , CITY ,\n00501, "Zürich, Nord",\n,,\n\n73301,Austin ,\n'),
        ("a.csv", 'city,zipCode,Notes\n"Zürich, Nord",="00501",x\ncity,zipCode,Notes\nAustin,73301,\n'),
        ("a.csv", f"```csv\n{CSV}```\n"),
        ("a.json", json.dumps(CLEAN).encode("utf-8-sig")),
        ("a.json", json.dumps({"count": 2, "data": CLEAN}).encode("utf-16")),
        ("a.json", "\n".join(map(json.dumps, CLEAN))),
        ("a.jsonl", '{"City": "Zürich, Nord", "zip code": "00501"}\n\n{"city": "Austin", "zip_code": 73301}'),
    ],
)
def test_every_way_to_save_it_gives_the_same_rows(sheet, name, content):
    assert read(sheet(content, name)) == CLEAN


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "", "it is empty"),
        ("a.csv", "city\n", "it has no rows"),
        ("a.csv", "Austin,73301\n", "no heading names an input"),
        ("a.csv", CSV.encode("cp1252"), "line 2 is not UTF-8"),
        ("a.csv", 'city\nA\n"B\nC\n', "line 3 cannot be read"),
        ("a.csv", "city,City\nA,B\n", "both stand for the input city"),
        ("a.csv", "city,prise\nA,1\n", '"prise" is not an input. Is it meant for price?'),
        ("a.json", '[{"city": "A"},\n{"city": "B",}]', "line 2, column"),
        ("a.json", '{"a": [{"city": "A"}], "b": [{"city": "B"}]}', "under a or b"),
        ("a.jsonl", '{"city": "A"}\n{"city"', "line 2 is not JSON"),
        ("a.xlsx", "city\nA\n", "cannot be read as a workbook"),
        ("a.ods", "", "Save it as .xlsx"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(sheet, name, content, words):
    with pytest.raises(RespiraError) as refusal:
        load(sheet(content, name))
    assert words in f"{refusal.value.message} {refusal.value.hint}"


def test_options_settle_what_the_file_leaves_open(sheet):
    assert read(sheet(CSV.encode("cp1252")), encoding="windows-1252") == CLEAN
    assert read(sheet("Town,prise\nA,1\n"), columns={"town": "city", "prise": ""}) == [{"city": "A"}]


def test_a_value_cannot_come_from_both_a_column_and_the_command(sheet):
    with pytest.raises(RespiraError, match="status has both a column and a value"):
        load(sheet("city,status\nA,publish\n"), {"status": "draft"})


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        (
            "opens",
            ["2030-02-01", "2030/2/1", "1 Feb 2030", "February 1st, 2030", "1-Feb-30"],
            ["2030-02-01"] * 5,
        ),
        ("opens", ["01/02/2030", "13/02/2030 0:00"], ["2030-02-01", "2030-02-13"]),
        ("opens", ["1/2/2030", "2/13/30 12:00 AM"], ["2030-01-02", "2030-02-13"]),
        ("price", ["1.234", "12,50 €"], [1234, 12.5]),
        ("price", ["1.234", "$1,234.50", "(3.5)", "1 000", "−2"], [1.234, 1234.5, -3.5, 1000, -2]),
        ("price", ["0.125", "1.234"], [0.125, 1.234]),
        ("price", ["１２．５", "250.75-"], [12.5, -250.75]),
        ("staff", ["1,234", "007"], [1234, 7]),
        ("status", ["Publish", "DRAFT"], ["publish", "draft"]),
        ("parking", ["x", "FALSCH", "TRUE"], [True, False, "TRUE"]),
        ("services", ["a, b", "a, b | c"], [["a", "b"], ["a, b", "c"]]),
    ],
)
def test_cells_are_read_as_their_input_wants(column, name, cells, values):
    assert [args[name] for args in read(column(name, *cells))] == values


@pytest.mark.parametrize(
    ("name", "cells", "message", "fix"),
    [
        ("opens", ["01/02/2030"], '"01/02/2030" could be 2030-02-01 or 2030-01-02.', "--dates day-first"),
        ("opens", ["01/02/2030", "13/02/2030", "02/13/2030"], "could be", "--dates"),
        ("opens", ["30/02/01"], "is not a date", "2030-12-31"),
        ("opens", ["24/02/01"], "which part is the year", "--dates"),
        ("opens", ["47515"], "is not a date", "Format the column"),
        ("price", ["1.234"], '"1.234" could be 1.234 or 1234.', "--decimal point"),
        ("price", ["15%"], "is not a number", "15 or 0.15"),
        ("staff", ["2.5"], "is not a whole number", ""),
        ("zip_code", ["1.23457E+11"], "has lost digits", "as text"),
        ("zip_code", ["#N/A"], "a spreadsheet's error", ""),
    ],
)
def test_a_doubtful_cell_is_named_with_its_fix(column, name, cells, message, fix):
    problem = load(column(name, *cells)).problems[0]
    assert (problem.row, problem.column) == (2, name)
    assert message in problem.message
    assert fix in problem.hint


def test_options_settle_doubtful_cells(column):
    assert read(column("opens", "01/02/2030"), dates="month-first")[0]["opens"] == "2030-01-02"
    assert read(column("price", "1.234"), decimal="comma")[0]["price"] == 1234


def test_an_amount_that_may_be_text_is_read_as_a_number(column, workbook):
    price = {"type": ["string", "number"], "x-amount": True}
    schema = {"type": "object", "properties": {"city": {"type": "string"}, "price": price}}

    def prices(file):
        rows = Rows(Source(file), schema, {})
        return [problem.message for problem in rows.problems] or [row.args["price"] for row in rows.each()]

    assert prices(column("price", "21,50 €", "1.234", "5")) == [21.5, 1234, "5"]
    assert prices(column("price", "19.90", "1.234")) == ["19.90", "1.234"]
    assert prices(column("price", "0.125")) == ["0.125"]
    assert prices(column("price", "1.234")) == ['"1.234" could be 1.234 or 1234.']
    assert prices(workbook(["city", "price"], ["A", 1234.5], formats={"B2": '#,##0.00 "€"'})) == [1234.5]


def test_rows_that_would_be_misread_are_problems(sheet):
    rows = load(sheet('city,staff\n"Two\nlines",1\nParis, TX,2\nTotal,3\n'))
    assert [(problem.row, problem.message[:9]) for problem in rows.problems] == [
        (4, "It has a "),
        (5, '"Total" m'),
    ]
    note, cut = load(sheet("city,staff,price\n# Texas,,\nAustin,1,2\nBoston,1")).problems
    assert ("looks like a note" in note.message, "may be cut off" in cut.message) == (True, True)
    assert len(read(sheet("city,staff\nAustin\nBoston\n"))) == 2
    (twice,) = load(sheet('[{"city": "A", "city": "B"}]', "a.json")).problems
    assert 'the key "city" twice' in twice.message


def test_a_workbook_gives_what_its_cells_show(workbook):
    file = workbook(
        ["Our offices"],
        [],
        ["City", "Zip code", "Opens", "Price", "Parking"],
        [1984, 501, datetime(2030, 2, 1), 1.234, True],
        [0.15, 5550100, "2030-02-13", 0.1 + 0.2, None],
        formats={"B4": "00000", "B5": "000\\-0000", "A5": "0%"},
        also={"Notes": [["Ask the client"]]},
    )
    assert read(file) == [
        {"city": "1984", "zip_code": "00501", "opens": "2030-02-01", "price": 1.234, "parking": True},
        {"city": "15%", "zip_code": "555-0100", "opens": "2030-02-13", "price": pytest.approx(0.3)},
    ]


DAY = datetime(2030, 3, 5, 14, 7)
SHOWN = [
    (15, '0"%"', "15%"),
    (0.155, "0.0%", "15.5%"),
    (2125550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "(212) 555-0100"),
    (5550100, r"[<=9999999]###\-####;\(###\)\ ###\-####", "555-0100"),
    (42, '"SKU-"0000', "SKU-0042"),
    (123456, '"SKU-"0000', "SKU-123456"),
    ("a1", '"SKU-"@', "SKU-a1"),
    (1234567.005, "#,##0.00", "1,234,567.01"),
    (-1234.5, '"$"#,##0.00_);[Red]\\("$"#,##0.00\\)', "($1,234.50)"),
    (-5, "[$€-407] 0.0#", "-€ 5.0"),
    (-0.001, "0.00", "0.00"),
    (0.5, "#.00", ".50"),
    (0, '0;-0;"none"', "none"),
    (2500000, '0.0,," M"', "2.5 M"),
    (7.5, 'General" kg"', "7.5 kg"),
    (123456789012345, "General", "123456789012345"),
    (timedelta(hours=37, minutes=5), "[h]:mm", "37:05"),
    (timedelta(seconds=125), "[mm]:ss", "02:05"),
    (time(14, 7), "h:mm AM/PM", "2:07 PM"),
    (DAY, "mmmm yyyy", "March 2030"),
    (DAY, "[$-809]ddd d mmm yy hh:mm", "Tue 5 Mar 30 14:07"),
    (DAY, "dd/mm/yyyy hh:mm", "2030-03-05 14:07:00"),
]


def test_text_is_what_the_format_shows(workbook):
    formats = {f"A{row}": form for row, (_, form, _) in enumerate(SHOWN, 2)}
    file = workbook(["city"], *([value] for value, _, _ in SHOWN), formats=formats)
    assert [row["city"] for row in read(file)] == [shown for _, _, shown in SHOWN]


def test_a_format_that_is_not_known_is_a_problem_only_for_text(workbook):
    formats = {"A2": "# ?/?", "A3": "[$-407]d. mmmm yyyy", "B4": "# ?/?", "C4": "[$-407]d. mmmm yyyy"}
    rows = load(workbook(["city", "price", "opens"], [1.5], [DAY], ["A", 1.5, DAY.date()], formats=formats))
    assert [(problem.row, "format" in problem.message) for problem in rows.problems] == [(2, True), (3, True)]
    assert [row.args for row in rows.each()] == [{"city": "A", "price": 1.5, "opens": "2030-03-05"}]


def test_a_merged_cell_holds_for_each_of_its_rows(workbook):
    file = workbook(["staff", "city"], [1, "A"], [2], [3, "B"], [], [4, "C"], formats={"A9": "0", "B9": "0"})
    book = load_workbook(file)
    for cells in ("B2:B3", "A4:A5", "B4:B5"):
        book["Places"].merge_cells(cells)
    book.save(file)
    rows = [(row.line, row.args["staff"], row.args["city"]) for row in load(file).each()]
    assert rows == [(2, 1, "A"), (3, 2, "A"), (4, 3, "B"), (6, 4, "C")]


@pytest.mark.parametrize("name", ["rows.json", "rows.jsonl"])
def test_deep_json_is_refused_but_brackets_in_text_are_not(tmp_path, name):
    file, text = tmp_path / name, '\\"[{' * 40_000
    file.write_text(json.dumps({"city": text}))
    assert read(file) == [{"city": text}]
    file.write_text('{"city":' + "[" * 200_000 + "]" * 200_000 + "}")
    with pytest.raises(RespiraError, match="nest more than 64 deep"):
        load(file)


def test_a_workbook_with_two_likely_sheets_asks_which(workbook):
    file = workbook(["city"], ["A"], also={"Closed": [["city"], ["B"]]})
    with pytest.raises(RespiraError, match="Places, Closed"):
        load(file)
    assert read(file, sheet="closed") == [{"city": "B"}]


def test_a_hidden_row_is_neither_run_nor_dropped_silently(workbook):
    file = workbook(["city"], ["A"], ["B"])
    book = load_workbook(file)
    book["Places"].row_dimensions[3].hidden = True
    book.save(file)
    (problem,) = load(file).problems
    assert (problem.row, "hidden" in problem.message) == (3, True)


def test_a_formula_without_a_value_is_not_taken_for_empty(workbook):
    (problem,) = load(workbook(["city", "staff"], ["A", "=1+1"])).problems
    assert (problem.row, problem.column, problem.message) == (2, "staff", "Its formula has no saved value.")


def test_a_file_past_the_limit_is_refused(sheet, monkeypatch):
    monkeypatch.setattr(rows_module, "MAX_ROWS", 2)
    with pytest.raises(RespiraError, match="past the limit of 2 rows"):
        load(sheet("city\nA\nB\nC\n"))
