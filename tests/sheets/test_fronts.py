"""`export`, `import` and `call --each`, on the command line and by keyboard."""

import json

from respira_tui.site.proposals import approve, listed
from tests.sheets import saving

TITLES = (
    "return array_column( get_posts( 'numberposts=20&post_status=any&orderby=ID&order=asc' ), 'post_title' );"
)


def test_export_preview_and_import(wordpress, cli, file):
    wordpress.php("foreach ( range( 1, 5 ) as $n ) { wp_insert_post( [ 'post_title' => \"Draft $n\" ] ); }")
    before = wordpress.dump()
    assert 'Did you mean "title"' in cli("export", file, "--fields", "titel", on=wordpress, expect=1).stderr
    assert not file.exists()
    done = cli(
        "export", file, "--fields", "title,meta.price", "--status", "draft", "--json", on=wordpress, expect=0
    )
    assert (done.json["rows"], done.json["fields"]) == (5, ["id", "title", "meta.price"])
    assert "Nothing to write" in cli("import", file, on=wordpress, kind="local", expect=0).stdout
    ids = [int(row[0]) for row in saving.read_csv(file)[1:]]
    cells = {(number, "meta.price"): f"9.{number}" for number in ids} | {(ids[-1], "title"): "First"}
    saving.edit(file, cells, add=[{"title": "Fresh"}])

    short = cli("import", file, "--preview", on=wordpress, expect=0).stdout
    whole = cli("import", file, "--preview", "--diff", "--json", on=wordpress, expect=0).json

    assert "In all: 5 × meta price, 1 × title, 1 × new post" in short
    assert "--diff shows every row's diff" in short
    assert whole["summary"] == {
        "fields": {"meta price": 5, "title": 1},
        "created": {"post": 1},
        "deleted": 0,
        "unchanged": 0,
    }
    assert [row["row"] for row in whole["rows"]] == [2, 3, 4, 5, 6, 7]
    assert whole["rows"][3]["changes"][0]["fields"][0]["after"] == f"9.{ids[3]}"
    assert wordpress.dump() == before
    done = cli("import", "-", "--json", on=wordpress, stdin=file.read_text(), expect=0)
    assert wordpress.php(TITLES) == ["Hello world!", "First", *(f"Draft {n}" for n in range(2, 6)), "Fresh"]
    cli("restore", done.json["session_id"], on=wordpress, expect=0)
    assert wordpress.dump() == before


def test_a_tool_is_called_for_each_row(wordpress, site, cli, file):
    upsert = ("call", "respira_upsert_post", "--arg", "type=post", "--each")
    file.write_text("Title;Status;meta.zip\nOne;publish;007\nTwo;never;\n")
    assert "line 3" in cli(*upsert, file, on=wordpress, expect=1).stderr
    assert wordpress.php(TITLES) == ["Hello world!"]

    rows = "title,meta.zip\nOne,007\nTwo,\nOne,008\n"
    done = cli(*upsert, "-", "--json", stdin=rows, on=wordpress, expect=1)
    assert "line 2 both write" in done.json["error"]["data"]["problems"][0]["message"]
    again = cli(*upsert, "-", "--json", stdin=rows, on=wordpress, expect=1)
    assert again.json["session_id"] == done.json["session_id"]
    assert wordpress.php(TITLES) == ["Hello world!", "One", "Two"]
    assert wordpress.php("return get_posts( 's=One&post_status=draft' )[0]->zip;") == "007"

    exported = cli("export", "-", "--status", "draft", on=wordpress, expect=0).stdout
    piped = "".join(json.dumps({"id": json.loads(line)["id"]}) + "\n" for line in exported.splitlines())
    cli(
        "call",
        "respira_update_post",
        "--arg",
        "status=publish",
        "--each",
        "-",
        stdin=piped,
        on=wordpress,
        expect=0,
    )
    assert wordpress.php("return count( get_posts() );") == 3


def test_an_import_and_calls_are_proposed(wordpress, site, cli, file):
    cli("export", file, "--fields", "title,tags,meta.api_key", on=wordpress, expect=0)
    edits = {(1, "title"): "Mine", (1, "tags"): "Red", (1, "meta.api_key"): "hunter2-hunter2"}
    saving.edit(file, edits, add=[{"title": "{{now}}", "tags": "Red"}])
    refused = cli("import", file, "--propose", on=wordpress, expect=1)
    assert "since line 2 would fail" in refused.stdout + refused.stderr
    made = cli("import", file, "--propose", "--create-terms", "--json", on=wordpress, expect=0).json
    shown = cli("proposals", made["proposal_id"], "--json", on=wordpress, expect=0)
    assert (shown.json["label"], len(made["changes"])) == ("Import a sheet (2 rows)", 3)
    assert "hunter2" not in shown.stdout
    assert wordpress.php(TITLES) == ["Hello world!"]
    before = wordpress.dump()
    run = approve(site, made["proposal_id"])
    assert wordpress.php(TITLES) == ["Mine", "{{now}}"]
    assert wordpress.php("return count( get_posts( 'tag=red&post_status=any' ) );") == 2
    site.restore(run.session_id)
    assert wordpress.dump() == before

    call = ("call", "respira_upsert_post", "--arg", "type=post", "--propose", "--json", "--each", "-")
    twice = cli(*call, stdin="title,meta.zip\nOne,1\nOne,2\n", on=wordpress, expect=1).json
    assert "line 3 would fail" in twice["error"]["message"]
    made = cli(*call, stdin="title\nOne\nTwo\n", on=wordpress, expect=0).json
    assert approve(site, made["proposal_id"]).error is None
    assert wordpress.php(TITLES) == ["Hello world!", "One", "Two"]


async def test_by_keyboard(wordpress, site, open_ui, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with open_ui(site) as ui:
        await ui.press("X")
        await ui.see("Export a sheet of", "Categories")
        await ui.press("enter")
        await ui.see("Export Posts", "id, title, slug")
        await ui.press("ctrl+s")
        await ui.see("1 row.", "post.xlsx")
        await ui.press("enter")
        await ui.see("Wrote 1 row")
        saving.edit_workbook(tmp_path / "post.xlsx", {(1, "title"): "Mine"})
        wordpress.php("wp_update_post( [ 'ID' => 1, 'post_title' => 'Theirs' ] );")

        await ui.press("I")
        await ui.see("Import a sheet")
        await ui.type("post.xlsx\n")
        await ui.see("1 row checked")
        await ui.press("p")
        await ui.see("1 Mine · title", "title was changed on the site too", "Press o")
        await ui.press("o")
        await ui.see("How to read the file")
        await ui.press("space", "ctrl+s")
        await ui.see("1 row checked")
        await ui.press("p")
        await ui.see("1 × title")
        await ui.press("r")
        await ui.see("Run 1 row")
        await ui.press("tab", "enter")
        await ui.see("1 done")
        assert wordpress.php(TITLES) == ["Mine"]

        (tmp_path / "tags.csv").write_text("taxonomy,name\npost_tag,Red\npost_tag,Blue\n")
        await ui.press("escape", "B")
        await ui.see("Call a tool for each row")
        await ui.type("Create a term\n")
        await ui.see("A CSV, TSV")
        await ui.type("tags.csv\n")
        await ui.see("2 rows checked")
        await ui.press("v")
        await ui.see("Propose 2 rows")
        await ui.type("Colours\n")
        await ui.see("Nothing is written until someone approves it")
        assert [(one.reason, one.change_count) for one in listed(site)] == [("Colours", 2)]
        await ui.press("R")
        await ui.see("2 rows checked")
        await ui.press("r")
        await ui.see("Run 2 rows")
        await ui.press("tab", "enter")
        await ui.see("2 done")
    assert wordpress.php("return array_column( get_tags( 'hide_empty=0' ), 'name' );") == ["Blue", "Red"]
