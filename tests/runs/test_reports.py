"""Reports for clients."""

import csv
from datetime import UTC, date, timedelta
from unittest import mock

from respira_tui.html_text import visible_text
from respira_tui.jobs.history import SessionFilter
from respira_tui.jobs.reports.content import period_report
from tests.support.playbooks import attempt, new_post, playbook, run, step

HOSTILE = "=1+1 <script>alert(1)</script> | [a](b) & co"
WORDS = " ".join(f"word{number}" for number in range(400))
YESTERDAY = f"{date.today() - timedelta(days=1)}"


def test_a_period_holds_the_work_that_still_stands(wordpress, site, cli, tmp_path):
    wordpress.php("wp_update_post( array( 'ID' => 2, 'post_content' => $text ) );", text=f"<p>{WORDS}</p>")
    edited = f"<p>{WORDS.replace('word200 ', 'Caf&eacute; ')}</p>"
    run(site, step("update_page", id=2, content=edited), label=HOSTILE)
    run(site, step("update_option", option="shop_api_key", value="sk-12345678"), label="Keys")
    site.restore(run(site, new_post("Restored")).session_id)
    again = run(site, new_post("Brought back"), label="Twice undone").session_id
    site.restore(site.restore(again).session_id)
    attempt(site, new_post("Failed"), step("update_post", id=9999, title="None"))
    run(site, step("list_posts"), label="Only looked")

    for ending in ("html", "md", "csv"):
        cli("sessions", "--since", YESTERDAY, "--export", f"report.{ending}", on=wordpress, expect=0)

    page = (tmp_path / "report.html").read_text()
    text = visible_text(page)
    assert [
        part
        for part in ("3 jobs, 3 changes", HOSTILE, "word199 Café word201", "Brought back")
        if part not in text
    ] == []
    assert [
        part for part in ("<script", "sk-1234", "word100", "Restored", "Failed", "looked") if part in page
    ] == []
    assert r"## \=1+1 \<script\>alert(1)\</script\> \| \[a\](b) \& co" in (tmp_path / "report.md").read_text()
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["job"], first["field"], first["by"]) == (f"'{HOSTILE}", "content", "admin")
    old = cli("sessions", "--since", "2020-01-01", "--export", "old.md", on=wordpress, expect=0)
    assert "earlier work may be missing" in old.stderr


def test_the_sessions_of_a_period_share_requests(site):
    for number in range(12):
        run(site, step("update_post", id=1, title=f"Title {number}"))
    # The first fills a reply by its size, and the second has more than a page of changes.
    run(
        site,
        new_post("Long", content="{{input.text}}"),
        inputs={"text": {}},
        args={"text": "word " * 450_000},
    )
    run(site, new_post("Page {{item}}") | {"for_each": list(range(101))})

    with mock.patch.object(site.connection, "request", wraps=site.connection.request) as request:
        report = period_report(site, SessionFilter(since=date.fromisoformat(YESTERDAY)))

    assert [job.lines[0].after for job in report.jobs[:12]] == [f"Title {number}" for number in range(12)]
    assert [job.change_count for job in report.jobs[12:]] == [1, 101]
    assert sum(call.args[1].endswith("/changes") for call in request.call_args_list) == 3


def test_a_run_and_its_preview(wordpress, site, cli, tmp_path):
    returns = {"post": {"title": "{{made.title}}"}, "is_done": True, "key": "{{input.api_key}}"}
    saved = site.create(
        playbook(new_post("Fish & chips", "made"), inputs={"api_key": {"type": "string"}}, returns=returns)
    )
    command = ("run", saved.id, "--arg", "api_key=sk-12345678", "--export")

    assert "must end in .html, .md or .csv" in cli(*command, "report.pdf", on=wordpress, expect=1).stderr
    cli(*command, "plan.html", "--preview", on=wordpress, expect=0)
    assert site.sessions() == []
    cli(*command, "done.html", on=wordpress, expect=0)

    plan, done = (visible_text((tmp_path / name).read_text()) for name in ("plan.html", "done.html"))
    assert "Nothing has been changed yet" in plan
    assert "Fish & chips" in plan
    assert 'Added Post 4 "Fish & chips"' in done
    assert "Post: Title Fish & chips Is done Yes Key ••••••" in done


def test_a_client_reads_names_and_no_bookkeeping(wordpress, site, cli, tmp_path):
    wordpress.mu_plugin(
        "links",
        """add_action( 'init', fn () => register_taxonomy( 'links', 'post', [ 'public' => false ] ) );
        add_action( 'post_updated', fn () => wp_insert_term( 'link_8f3a', 'links' ) );""",
    )
    kim = wordpress.add_user("kim", "editor")
    edit = step("update_post", id=1, author="kim", slug="moved", title="{{input.total}} sold")
    saved = site.create(playbook(edit, inputs={"total": {"type": "number"}}))
    for name, options in (("plan.html", ["--preview"]), ("done.html", [])):
        cli("run", saved.id, "--arg", "total=44.00", "--export", name, *options, on=wordpress, expect=0)
        text = visible_text((tmp_path / name).read_text())
        assert f'author User 1 "admin" User {kim} "kim"' in text
        assert "Hello world! 44 sold" in text
        assert (text.count("Post 1"), "link_8f3a" in text, "earlier slug" in text) == (1, False, False)
    assert "link_8f3a" in cli("diff", "last", on=wordpress, expect=0).stdout


def test_days_are_the_sites(wordpress, site):
    run(site, new_post())
    for hours in (14, -12):
        wordpress.php("update_option( 'gmt_offset', $hours );", hours=hours)
        there = wordpress.connect()
        today = (site.sessions()[0].started_at.astimezone(UTC) + timedelta(hours=hours)).date()
        tomorrow = today + timedelta(days=1)
        periods = ((today, tomorrow), (tomorrow, None), (None, today))
        assert [len(SessionFilter(None, *period).newest(there)) for period in periods] == [1, 0, 0]


async def test_from_history(site, open_ui, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run(site, new_post("Open day"), label="Announce")
    async with open_ui(site) as ui:
        await ui.press("h")
        await ui.see("Announce")
        await ui.press("x")
        await ui.see("from this day on")
        await ui.press("enter")
        await ui.see(".html, .md or .csv")
        await ui.press("enter")
        await ui.until(lambda: list(tmp_path.glob("report-2*.html")), "the month's report")
        await ui.press("enter")
        await ui.see("Audit trail")
        await ui.press("x")
        await ui.see(".html, .md or .csv")
        await ui.press("enter")
        await ui.until(lambda: len(list(tmp_path.glob("report-*.html"))) == 2, "the session's report")
    assert "Open day" in next(tmp_path.glob("report-2*-*.html")).read_text()
