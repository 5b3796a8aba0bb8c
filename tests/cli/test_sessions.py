"""sessions, diff and restore."""

import pytest

FILLER = "Nothing here changes. " * 40


def edit(wordpress, post_id, title):
    wordpress.php("wp_update_post( array( 'ID' => $id, 'post_title' => $title ) );", id=post_id, title=title)


def titles(wordpress):
    return wordpress.php("return array( get_post( 1 )->post_title, get_post( 2 )->post_title );")


@pytest.fixture
def session(site):
    """It retitles the post and the page that WordPress installs."""
    steps = [
        {"tool": "respira_update_post", "args": {"id": 1, "title": "{{input.title}}"}},
        {"tool": "respira_update_page", "args": {"id": 2, "title": "{{input.title}}"}},
    ]
    inputs = {"title": {"type": "string"}, "token": {"type": "string", "writeOnly": True}}
    site.create(
        {
            "id": "job",
            "label": "Retitle",
            "input_schema": {"type": "object", "properties": inputs},
            "steps": steps,
        }
    )
    return site.run("job", {"title": "By the run", "token": "hunter2"}).session_id


def test_sessions_are_listed_newest_first(cli, wordpress, site, session):
    later = site.run("job", {"title": "Later"}).session_id
    assert [entry["id"] for entry in cli("sessions", "--json", on=wordpress, expect=0).json] == [
        later,
        session,
    ]
    done = cli("sessions", "--limit", 1, on=wordpress, expect=0)
    (line,) = done.stdout.splitlines()[1:]
    assert all(part in line for part in (later, "Retitle", "succeeded", "admin", " days"))
    assert "There are more" in done.stderr


def test_the_audit_trail_has_everything_but_secrets(cli, wordpress, session):
    trail = cli("sessions", session[:6], on=wordpress, expect=0).stdout
    for part in (
        "admin, through rest",
        "job, version 1",
        "By the run",
        "✓ 2 respira_update_page",
        "expires in",
    ):
        assert part in trail
    assert "hunter2" not in trail


def test_pin_and_unpin(cli, wordpress, site, session):
    assert "never expires" in cli("sessions", session, "--pin", on=wordpress, expect=0).stdout
    assert site.session(session).pinned
    assert cli("sessions", session, "--unpin", "--json", on=wordpress, expect=0).json["expires_at"]


def test_diff_speaks_of_posts_fields_and_words(cli, wordpress, site):
    site.call("respira_update_post", {"id": 1, "content": f"{FILLER}Call the old office. {FILLER}"})
    changed = {"id": 1, "title": "About", "content": f"{FILLER}Call the new office. {FILLER}"}
    session = site.call("respira_update_post", changed).session_id

    shown = cli("diff", session, on=wordpress, expect=0).stdout
    for part in (
        "~ Post 1",
        "post:1",
        "Hello world! → About",
        "Call the [-old-]{+new+} office.",
        "unchanged ⋯",
    ):
        assert part in shown
    assert FILLER not in shown
    assert FILLER in cli("diff", session, "--full", on=wordpress, expect=0).stdout
    assert cli("diff", session, "--json", on=wordpress, expect=0).json["changes"][0]["object"] == "post:1"


def test_a_restore_says_how_to_undo_it(cli, wordpress, site, session):
    after = wordpress.dump()
    assert "2 objects would be" in cli("restore", session, "--dry-run", on=wordpress, expect=0).stdout
    assert wordpress.dump() == after

    undo = cli("restore", session, on=wordpress, expect=0).stderr.split("respira-tui ")[-1].split()
    assert titles(wordpress) == ["Hello world!", "Sample Page"]
    assert "nothing left" in cli("restore", session, on=wordpress, expect=0).stdout

    cli(*undo, env=wordpress.env, expect=0)
    assert wordpress.dump() == after


def test_one_object_can_be_restored_alone(cli, wordpress, session):
    cli("restore", session, "--only", "post:2", on=wordpress, expect=0)
    assert titles(wordpress) == ["By the run", "Sample Page"]
    assert "partly restored" in cli("sessions", on=wordpress, expect=0).stdout


@pytest.mark.parametrize(
    ("way_out", "title", "said"),
    [("--skip-conflicts", "By a person", "left alone"), ("--force", "Hello world!", "overwritten")],
)
def test_a_conflict_exits_3_until_the_person_chooses(cli, wordpress, session, way_out, title, said):
    edit(wordpress, 1, "By a person")
    before = wordpress.dump()

    refused = cli("restore", session, on=wordpress, expect=3).stdout
    assert all(part in refused for part in ("Post 1", "title", way_out))
    assert cli("restore", session, "--dry-run", "--json", on=wordpress, expect=3).json["status"] == "conflict"
    assert wordpress.dump() == before

    assert said in cli("restore", session, way_out, on=wordpress, expect=0).stdout
    assert titles(wordpress) == [title, "Sample Page"]


def test_mail_is_listed_as_beyond_any_restore(cli, wordpress, site):
    wordpress.mu_plugin(
        "tell", "add_action( 'post_updated', fn () => wp_mail( 'a@example.test', 'Edited', '.' ) );"
    )
    session = site.call("respira_update_post", {"id": 1, "title": "New"}).session_id
    for command in ("diff", "restore"):
        assert (
            "mail" in cli(command, session, on=wordpress, expect=0).stdout.split("can take back")[1].lower()
        )


def test_last_is_never_an_earlier_session_or_someone_elses(wordpress, cli):
    def respira(*words, expect=0):
        return cli(*words, on=wordpress, expect=expect)

    assert "Nothing has been run" in respira("restore", "last", expect=1).stderr
    respira("call", "respira_update_post", "--arg=id=1", "--arg=title=Mine")
    respira("call", "respira_read_post", "--arg=id=1")
    wordpress.connect(client="mcp").call("respira_update_page", {"id": 2, "title": "Theirs"})
    assert "Mine" in respira("diff", "last").stdout
    respira("restore", "last")
    assert "nothing left" in respira("restore", "last").stdout
    assert titles(wordpress) == ["Hello world!", "Theirs"]

    respira("call", "respira_update_post", "--arg=id=1", "--arg=title=Kept")
    respira("run", "missing", expect=1)
    respira("restore", "last", expect=1)
    assert titles(wordpress) == ["Kept", "Theirs"]
