"""`run --each` against real sites."""

import csv
import json
import signal
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from respira_tui.errors import RespiraError
from respira_tui.jobs.batch import Batch
from respira_tui.sheets import chunks
from respira_tui.sheets.options import Source
from tests.runs.scenes import PLACES, cities
from tests.support.cli import COMMAND
from tests.support.terminal import Terminal
from tests.support.waiting import wait_for_cancel, wait_until
from tests.ui.scenes import add_gate

FOUR = "city\nAustin\nAustin\nBoston\nDenver\n"
ONE_FAILS = "city,parent\nAustin,\nBoston,999\nDenver,\n"


def run(site, file, **plan):
    batch = Batch(site, site.playbook("places"), Source(file), {})
    batch.check()
    batch.plan(**plan)
    batch.run(lambda rows: None)
    return batch


def wait_until_held(site):
    """Until the batch is inside its third row."""
    wait_until(lambda: (sessions := site.sessions()) and len(site.session(sessions[0].id).runs) >= 2)


@pytest.mark.parametrize(("database", "kind"), [("sqlite", "rest"), ("mariadb", "ssh")])
def test_a_sheet_is_one_session_that_restores_exactly(make_wordpress, cli, sheet, database, kind):
    wordpress = make_wordpress(database)
    site = wordpress.connect()
    site.create(PLACES)
    before = wordpress.dump()
    names = [f"City {number}" for number in range(60)]
    file = sheet("City;Zip code;Notes\n" + "".join(f"{name};00501;\n" for name in names))

    done = cli(
        "run",
        "places",
        "--each",
        file,
        "--arg",
        "status=publish",
        "--json",
        on=wordpress,
        kind=kind,
        expect=0,
    )

    assert done.json["result"] == {"rows": 60, "succeeded": 60, "failed": 0, "waiting": 0}
    assert "left out: Notes" in done.stderr
    assert cities(wordpress) == names
    last = site.call("respira_list_posts", {"search": "City 59"}).result["posts"][0]
    assert (last["status"], last["meta"]["zip"]) == ("publish", "00501")
    assert [session.id for session in site.sessions()] == [done.json["session_id"]]
    assert site.restore(done.json["session_id"]).count == 60
    assert wordpress.dump() == before


def test_all_rows_are_checked_before_the_first_write(wordpress, site, places, cli, sheet):
    file = sheet("Offices\nCity,Staff,Opens\nAustin,1,\n,2,\nBoston,-1,\nDenver,3,01/02/2030\n")
    refused = cli("run", "places", "--each", file, on=wordpress, expect=1).stderr
    assert "rows.csv: 3 problems. Nothing was written." in refused
    assert 'line 4, column "City": It is empty' in refused
    assert 'line 5, column "Staff": "staff" must be at least 0. It is "-1".' in refused
    assert 'line 6, column "Opens": "01/02/2030" could be' in refused
    assert site.sessions() == []


def test_a_preview_tries_every_row_and_writes_nothing(wordpress, site, places, cli, sheet):
    before = wordpress.dump()
    shown = cli("run", "places", "--each", sheet(FOUR), "--preview", on=wordpress, expect=0).stdout
    assert "4 rows: 4 would run." in shown
    assert "Denver" in shown
    assert (wordpress.dump(), site.sessions()) == (before, [])


def test_a_failing_row_undoes_only_itself_and_runs_once_fixed(wordpress, site, places, cli, sheet):
    first = cli("run", "places", "--each", sheet(ONE_FAILS), on=wordpress, expect=1)
    assert "✗ line 3  Boston" in first.stdout
    assert "no parent with the id 999" in first.stdout
    assert cities(wordpress) == ["Austin", "Denver"]

    assert run(site, sheet(ONE_FAILS)).status == "mixed"
    fixed = run(site, sheet("parent,city\n,Denver\n,Boston\n,Erie\n,Austin\n"))

    assert (fixed.status, cities(wordpress)) == ("succeeded", ["Austin", "Denver", "Boston", "Erie"])
    assert len(site.sessions()) == 1
    assert [row.outcome["result"]["title"] for row in fixed.rows.each()] == [
        "Denver",
        "Boston",
        "Erie",
        "Austin",
    ]


def test_a_finished_batch_is_not_resumed(wordpress, site, places, sheet):
    assert run(site, sheet("city\nA\n")).session_id != run(site, sheet("city\nA\n")).session_id
    assert cities(wordpress) == ["A", "A"]


def test_editing_a_row_that_has_run_needs_a_decision(wordpress, site, places, sheet):
    session_id = run(site, sheet(ONE_FAILS)).session_id
    edited = sheet("city\nAustin TX\nBoston\nDenver\n")
    with pytest.raises(RespiraError, match=r"ran 1 row that the file no longer has.*Austin"):
        run(site, edited)
    assert cities(wordpress) == ["Austin", "Denver"]
    run(site, edited, resume=session_id)
    assert cities(wordpress) == ["Austin", "Denver", "Austin TX", "Boston"]


def test_a_moved_file_goes_on_and_restart_does_not(wordpress, site, places, sheet):
    session_id = run(site, sheet(ONE_FAILS)).session_id
    assert run(site, sheet(ONE_FAILS, "moved.csv")).session_id == session_id
    assert run(site, sheet(ONE_FAILS, "moved.csv"), restart=True).session_id != session_id
    assert cities(wordpress) == ["Austin", "Denver"] * 2


def test_after_a_restore_every_row_runs_again(wordpress, site, places, sheet):
    session_id = run(site, sheet(ONE_FAILS)).session_id
    site.restore(session_id, only=[site.changes(session_id).changes[0].object])
    with pytest.raises(RespiraError, match="Part of the unfinished batch"):
        run(site, sheet(ONE_FAILS))
    site.restore(session_id)
    assert "was restored" in run(site, sheet(ONE_FAILS)).remark
    assert cities(wordpress) == ["Austin", "Denver"]


def test_a_session_that_has_expired_is_not_silently_repeated(wordpress, site, places, sheet):
    run(site, sheet(ONE_FAILS))
    wordpress.sql(f"DELETE FROM {next(t for t in wordpress.db.tables() if t.endswith('_sessions'))}")
    with pytest.raises(RespiraError, match="unknown which rows have run"):
        run(site, sheet(ONE_FAILS))


def test_ctrl_c_stops_in_good_order_and_the_same_command_goes_on(wordpress, site, places, cli, sheet):
    file, held = sheet(FOUR.replace("Boston", "Two")), add_gate(wordpress)
    gate = ExitStack()
    gate.enter_context(held())
    with cli.on_terminal("run", "places", "--each", file, on=wordpress) as terminal:
        with gate:
            wait_until_held(site)
            terminal.wait_for("0/4 rows")
            terminal.type("\x03")
            wait_for_cancel(wordpress)
        assert terminal.exit_code() == 1
        assert "4 rows: 2 done, 2 not run." in terminal.text
    assert cities(wordpress) == ["Austin", "Austin"]
    assert run(site, file).status == "succeeded"
    assert (cities(wordpress), len(site.sessions())) == (["Austin", "Austin", "Two", "Denver"], 1)


def test_a_kill_of_both_sides_in_mid_row_leaves_no_duplicate(wordpress, site, places, cli, sheet):
    before, file = wordpress.dump(), sheet(FOUR)
    killer = wordpress.mu_plugin(
        "killer",
        """add_action( 'wp_insert_post', function ( $id, $post ) {
            'Boston' === $post->post_title && exec( 'kill -9 ' . getenv( 'CLIENT' ) . ' ' . getmypid() );
        }, 10, 2 );""",
    )

    command = [*COMMAND, "run", "places", "--each", file, *wordpress.cli_args("local")]
    with Terminal(["sh", "-c", 'CLIENT=$$ exec "$@"', "sh", *command], env=wordpress.env) as terminal:
        assert terminal.exit_code() == -signal.SIGKILL
    killer.unlink()
    assert cities(wordpress) == ["Austin", "Austin", "Boston"]

    again = cli("run", "places", "--each", file, on=wordpress, expect=0)

    assert "which has run 2 of these rows" in again.stderr
    assert cities(wordpress) == ["Austin", "Austin", "Boston", "Denver"]
    (session,) = site.sessions()
    site.restore(session.id)
    assert wordpress.dump() == before


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_a_row_that_crashes_php_fails_alone(wordpress, places, sheet, kind):
    wordpress.mu_plugin(
        "crash",
        "add_action( 'wp_insert_post', fn ( $id, $post ) => 'Boston' === $post->post_title && exit, 10, 2 );",
    )
    batch = run(wordpress.connect(kind), sheet(FOUR))
    assert [row.status for row in batch.rows.each()] == ["succeeded", "succeeded", "failed", "succeeded"]
    assert cities(wordpress) == ["Austin", "Austin", "Denver"]


def test_an_export_holds_no_formula_and_no_secret(wordpress, places, cli, sheet, tmp_path):
    file = sheet('city,token,price\n=1+1,hunter22,-5\n"a;@SUM(A1)",,\n')
    for name in ("out.csv", "out.json"):
        cli("run", "places", "--each", file, "--export", name, on=wordpress, expect=0)
        assert "hunter22" not in (tmp_path / name).read_text()
    first, second = csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (first["input.city"], first["result.title"], first["input.price"]) == ("'=1+1", "'=1+1", "-5")
    assert (second["row"], second["status"], second["input.city"]) == ("3", "succeeded", "a;'@SUM(A1)")
    assert json.loads((tmp_path / "out.json").read_text())[0]["result"]["title"] == "=1+1"
    assert (
        "rows come from"
        in cli("run", "places", "--each", file, "--export", file, on=wordpress, expect=1).stderr
    )


def test_an_export_keeps_the_inputs_together(wordpress, places, cli, sheet, tmp_path):
    cli(
        "run",
        "places",
        "--each",
        sheet("city,price\nA,\nB,2\n"),
        "--export",
        "out.csv",
        on=wordpress,
        expect=0,
    )
    assert "input.price,error,result." in (tmp_path / "out.csv").read_text()


def test_files_count_from_the_sheet_and_stay_in_its_folder(wordpress, site, cli, sheet, tmp_path):
    schema = {"type": "object", "properties": {"photo": {"type": "string", "format": "file"}}}
    step = {"tool": "respira_upload_media", "args": {"file": "{{input.photo}}"}}
    site.create({"id": "photos", "label": "Photos", "input_schema": schema, "steps": [step]})
    (tmp_path / "job" / "img").mkdir(parents=True)
    for name in ("job/img/a.gif", "private.gif"):
        sheet(b"GIF89a\x01\x00\x01\x00\x00\x00\x00;", name)
    command = ("run", "photos", "--each", "job/rows.csv")

    sheet("photo\nimg\\a.gif\nimg/b.gif\n../private.gif\n", "job/rows.csv")
    refused = cli(*command, on=wordpress, expect=1).stderr
    assert ["no such file" in refused, "../private.gif is outside" in refused, site.sessions()] == [
        True,
        True,
        [],
    ]

    sheet("photo\nimg\\a.gif\n../private.gif\n", "job/rows.csv")
    cli(*command, "--allow-files", ".", on=wordpress, expect=0)
    assert {file.name for file in wordpress.content.rglob("uploads/**/*.gif")} == {"a.gif", "private.gif"}


def test_chunks_fit_a_small_body_and_send_again_what_there_was_no_time_for():
    sizes = [300_000] * 7 + [2_000_000] + [10] * 50
    sent = []

    def send(chunk):
        sent.append([row.size for row in chunk])
        return [row.row for row in chunk][:9]

    pending = (chunks.PendingRow(number, {}, size) for number, size in enumerate(sizes))
    answered = [pair for pairs in chunks.send_in_chunks(pending, send, first=40) for pair in pairs]
    assert answered == [(number, number) for number in range(len(sizes))]
    assert all(sum(chunk) <= chunks.BODY_BYTES or len(chunk) == 1 for chunk in sent)


def test_chunks_do_not_shrink_where_each_request_but_the_first_starts_wordpress(monkeypatch):
    clock, sent = [0.0], []

    def send(chunk):
        clock[0] += len(chunk) * 0.01 + (3 if sent else 0)
        sent.append(len(chunk))
        return chunk

    monkeypatch.setattr(chunks, "time", SimpleNamespace(monotonic=lambda: clock[0]))
    pending = (chunks.PendingRow(number, {}, 1) for number in range(2000))
    list(chunks.send_in_chunks(pending, send, first=10, seconds_of=lambda answer: 0.01))
    assert (sum(sent), len(sent)) == (2000, 4)
