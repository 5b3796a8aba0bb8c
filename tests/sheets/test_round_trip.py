"""An export that has been through a spreadsheet changes only what a person has edited."""

import json
from pathlib import Path

from respira_tui.sheets.options import Source
from respira_tui.sheets.rows import Rows
from tests.sheets import saving
from tests.sheets.both_ways import export, failures, take_back

FIELDS = "title,content,date,status,categories,tags,sticky,meta.code,meta.price,meta.colour,meta.settings"
TITLES = [
    '=HYPERLINK("http://example.com")',
    "+44 20 7946 0958",
    '\'Tis "quoted", with; marks',
    "Łódź 日本 😀",
    " Café & crème ",
    "TRUE",
    "1-2",
    "''=1",
    "@home\t-5",
    "_x0041_ back\\slash",
    "2030",
]
CODES = ["007", "4111111111111111", "123456789012", "1E5", "2030-01-02", "51.507350912345", "-3", "true", ""]
CONTENT = (
    '<!-- wp:embed {"url":"https://example.com/v?a=1\\u0026b=2"} -->\r\n<figure>\nhttps://example.com/v\n</figure>'
    '<!-- /wp:embed --><iframe src="https://example.com/map"></iframe>&nbsp;-1\n\n- a\x0blist\n'
)
SEED = Path(__file__).with_name("awkward-posts.txt").read_text()


def test_2000_posts_come_back_unchanged_and_three_edits_change_three_fields(make_wordpress, file, tmp_path):
    wordpress = make_wordpress("mariadb")
    wordpress.php(SEED, titles=TITLES, codes=CODES, content=CONTENT)
    site, before = wordpress.connect(), wordpress.dump()
    rows = saving.read_csv(export(site, file, fields=FIELDS))
    assert len(rows) == 2002
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]
    english, german = saving.through_excel(rows), saving.through_excel(rows, german=True)
    sorted_and_moved = [row[::-1] for row in [rows[0], *sorted(rows[1:], key=lambda row: row[1])]]
    workbook = export(site, tmp_path / "posts.xlsx", fields=FIELDS)
    saving.edit_workbook(workbook, {})
    saved = [
        (file, {}),
        (saving.write_csv(tmp_path / "english.csv", english), {}),
        (saving.write_csv(tmp_path / "german.csv", german, "cp1252", delimiter=";"), {"encoding": "cp1252"}),
        (
            saving.write_csv(
                tmp_path / "unicode.txt", [["Posts"], *sorted_and_moved], "utf-16", delimiter="\t"
            ),
            {},
        ),
        (saving.csv_as_workbook(rows, tmp_path / "from-csv.xlsx"), {}),
        (workbook, {}),
        (export(site, tmp_path / "posts.jsonl", fields=FIELDS), {}),
    ]
    for path, options in saved:
        job = take_back(site, path, source=options)
        assert (job.rows.total, job.rows.unedited) == (0, 2001), path.name
    assert wordpress.dump() == before

    # Each of these has, beside the edit, cells that Excel has respelt.
    cells = {(1000, "meta.price"): "24,50", (1010, "title"): "'=1+1", (1007, "meta.code"): "A-7"}
    path = saving.edit(saving.write_csv(tmp_path / "edited.csv", german), cells)
    job = take_back(site, path)

    assert failures(job) == []
    changed = {
        (change.object, field.name): field.after
        for change in site.changes(job.session_id).changes
        for field in change.fields
    }
    assert changed == {
        ("post:1000", "meta price"): "24.50",
        ("post:1010", "title"): "=1+1",
        ("post:1007", "meta code"): "A-7",
    }
    assert (
        wordpress.php("return get_post_meta( 1000 )['code'][0] . get_post( 1010 )->post_content;")
        == f"007{CONTENT}"
    )
    assert wordpress.php("return strlen( get_post( 1007 )->post_content );") == 50_000
    site.restore(job.session_id)
    assert wordpress.dump() == before
    # The unedited dates show that the day comes first.
    take_back(site, saving.edit(saving.write_csv(path, german[:40]), {(2999, "date"): "03.04.2021 9:30"}))
    assert wordpress.php("return get_post( 2999 )->post_date;") == "2021-04-03 09:30:00"


def test_a_text_that_looks_like_a_workbooks_escape_is_read_once(tmp_path):
    path = saving.with_shared_text(tmp_path / "book.xlsx", "_x005F_x0041_ _x0042_")

    assert Rows(Source(path), {"properties": {"text": {}}}, {}).at(2).args == {"text": "_x0041_ B"}


def test_json_lines_keep_their_types(wordpress, site, tmp_path):
    wordpress.php(
        "add_post_meta( 1, 'size', 'S' ); add_post_meta( 1, 'size', 'M' ); add_post_meta( 1, 'zip', '007' );"
    )
    path = export(site, tmp_path / "posts.jsonl", fields="categories,sticky,meta.size,meta.zip,meta.none")
    row = json.loads(path.read_text())
    stamp = {"_exported": row.pop("_exported")}
    expected = {"categories": ["Uncategorized"], "sticky": False, "meta.size": ["S", "M"], "meta.zip": "007"}
    assert row == {"id": 1, "meta.none": None} | expected

    path.write_text(
        json.dumps({"id": 1, "meta.size": ["S", "M", "L"], "meta.zip": "7", "sticky": True} | stamp)
    )

    assert failures(take_back(site, path)) == []
    stored = "return [ get_post_meta( 1, 'size' ), get_post_meta( 1, 'zip' ), is_sticky( 1 ) ];"
    assert wordpress.php(stored) == [["S", "M", "L"], ["7"], True]
