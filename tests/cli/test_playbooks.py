"""list, show, delete, check, push and pull."""

import json
import tempfile

import pytest

ID = "case-study-create"


@pytest.fixture
def colleague(wordpress):
    wordpress.add_user("colleague", "administrator")
    return wordpress.connect(user="colleague")


def statuses(done):
    return [entry["status"] for entry in done.json]


def new_machine(tmp_path):
    return {"XDG_STATE_HOME": tempfile.mkdtemp(dir=tmp_path)}


def test_list_and_show(cli, wordpress, site, case_study):
    site.create(case_study)
    site.run(ID, {"client_name": "A"})
    site.update(ID, {"label": "Newer"})

    assert cli("list", on=wordpress, expect=0).stdout.splitlines()[1].split() == [
        ID,
        "Newer",
        "1",
        "1",
        "just",
        "now",
    ]
    shown = cli("show", ID, on=wordpress, expect=0).stdout
    for part in (
        "version 2",
        "client_name",
        "required",
        "respira_create_custom_post → post",
        "{{post.link}}",
    ):
        assert part in shown
    assert (
        cli("show", ID, "--versions", on=wordpress, expect=0).stdout.splitlines()[1].endswith("admin  label")
    )
    assert cli("show", ID, "--version", 1, "--json", on=wordpress, expect=0).json["definition"] == case_study
    assert "It has: 2, 1" in cli("show", ID, "--version", 9, on=wordpress, expect=1).stderr


def test_a_read_and_the_greeting_are_one_request(cli, wordpress):
    wordpress.mu_plugin("count", "file_put_contents( __DIR__ . '/requests', '.', FILE_APPEND );")
    assert "Acting as admin on Test Site" in cli("list", on=wordpress, expect=0).stderr
    refused = cli("show", "nothing", on=wordpress, expect=1).stderr
    assert refused.index("Acting as admin") < refused.index('There is no playbook "nothing"')
    assert (wordpress.content / "mu-plugins" / "requests").read_text() == ".."


def test_a_sites_text_cannot_act_on_the_terminal(cli, wordpress, site, case_study):
    site.create(case_study | {"label": "A\x1b]0;title\x07\x9b2J [b] 日本語" + " long" * 30})
    with cli.on_terminal("list", on=wordpress, columns=80) as terminal:
        assert terminal.exit_code() == 0
    assert "A␛]0;title␇<009B>2J [b] 日本語" in terminal.text
    assert len(terminal.text.splitlines()[-1]) <= 80 - len("日本語")
    assert cli("list", "--json", on=wordpress).stdout.isascii()


def test_delete_asks_only_on_a_terminal(cli, wordpress, site, case_study):
    site.create(case_study)
    with cli.on_terminal("delete", ID, on=wordpress) as terminal:
        terminal.wait_for("Delete “Create Case Study”?")
        terminal.type("\n")
        assert terminal.exit_code() == 1
    assert len(site.playbooks()) == 1
    cli("delete", ID, on=wordpress, expect=0)
    assert site.playbooks() == []


def test_check_without_a_site_says_that_it_saw_only_the_shape(cli, case_study, save, tmp_path):
    case_study["steps"][0]["tool"] = "respira_no_such_tool"
    done = cli("check", save(case_study), expect=1)
    assert done.stdout.startswith("? ")
    assert "shape only" in done.stdout
    assert cli("check", save(case_study), "--shape-only", "--json", expect=0).json[0]["valid"] is True

    (tmp_path / "broken.json").write_text("{,}")
    save(case_study | {"id": "Not An Id"}, "shape.json")
    broken, fine, shape = cli("check", tmp_path, "--json", expect=1).json
    assert "line 1, column 2" in broken["problems"][0]["message"]
    assert (fine["valid"], shape["problems"][0]["pointer"]) == (None, "/id")


def test_check_with_a_site_points_at_the_mistake(cli, wordpress, site, case_study, save):
    case_study["steps"][0]["args"]["title"] = "{{input.client_nmae}}"
    said = cli("check", save(case_study), on=wordpress, expect=1).stdout
    assert "/steps/0/args/title" in said
    assert "client_name" in said
    assert site.playbooks() == []


def test_check_says_whether_a_playbook_keeps_to_plain_respira(cli, wordpress, case_study, save):
    assert cli("check", "--plain", save(case_study), "--json", on=wordpress, expect=0).json[0]["plain"]
    case_study["steps"][0]["args"]["slug"] = "{{input.client_name | slug}}"
    assert "goes beyond plain Respira" in cli("check", save(case_study), on=wordpress, expect=0).stdout
    assert "/steps/0/args/slug" in cli("check", "--plain", save(case_study), on=wordpress, expect=1).stdout


def test_push_creates_updates_or_leaves_unchanged(cli, wordpress, site, case_study, save):
    def push(definition):
        return statuses(cli("push", save(definition), "--json", on=wordpress, expect=0))

    assert push(case_study) == ["created"]
    assert push(dict(reversed(case_study.items()))) == ["unchanged"]
    del case_study["returns"]
    assert push(case_study) == ["updated"]
    assert (site.playbook(ID).version, site.playbook(ID).definition) == (2, case_study)


def test_push_leaves_a_version_that_was_not_seen(cli, wordpress, site, case_study, save):
    cli("push", save(case_study), on=wordpress, expect=0)
    site.update(ID, {"label": "From another machine"})
    mine = save(case_study | {"label": "Mine"})

    for _ in range(2):
        assert "version 2" in cli("push", mine, on=wordpress, expect=1).stderr
    assert site.playbook(ID).label == "From another machine"

    cli("show", ID, on=wordpress, expect=0)
    cli("push", mine, on=wordpress, expect=0)
    assert site.playbook(ID).label == "Mine"


def test_push_notices_a_playbook_that_was_made_anew(cli, wordpress, site, case_study, save):
    file = save(case_study)
    cli("push", file, on=wordpress, expect=0)
    site.delete(ID)
    site.create(case_study | {"label": "Another"})
    assert (
        cli("push", file, "--json", on=wordpress, expect=1).json[0]["error"]["code"]
        == "respira_version_conflict"
    )


def test_with_no_memory_push_replaces_only_ones_own_work(
    cli, wordpress, colleague, case_study, save, tmp_path
):
    cli("push", save(case_study | {"id": "mine"}), on=wordpress, env=new_machine(tmp_path), expect=0)
    colleague.create(case_study | {"id": "theirs"})
    for name in ("mine", "theirs"):
        save(case_study | {"id": name, "label": "New"})

    assert statuses(cli("push", tmp_path, "--json", on=wordpress, expect=1)) == ["updated", "failed"]
    assert statuses(cli("push", tmp_path, "--force", "--json", on=wordpress, expect=0)) == [
        "unchanged",
        "updated",
    ]


def test_a_fresh_machine_notices_a_hotfix_until_it_is_pulled(
    cli, wordpress, site, case_study, save, tmp_path
):
    def on_fresh_machine(*args, expect=0):
        return statuses(cli(*args, "--json", on=wordpress, env=new_machine(tmp_path), expect=expect))

    file = save(case_study)
    assert on_fresh_machine("push", file, "--dry-run") == ["created"]
    assert site.playbooks() == []
    on_fresh_machine("push", file)
    site.update(ID, {"label": "Hotfix"})
    assert on_fresh_machine("push", file, "--dry-run", expect=1) == ["failed"]
    assert on_fresh_machine("push", file, expect=1) == ["failed"]
    assert site.playbook(ID).label == "Hotfix"

    on_fresh_machine("pull")
    save(json.loads(file.read_text()) | {"steps": [{"tool": "respira_nothing"}]})
    assert on_fresh_machine("push", file, "--dry-run", expect=1) == ["failed"]
    save(case_study | {"label": "Hotfix and more"})
    assert on_fresh_machine("push", tmp_path) == ["updated"]
    assert site.playbook(ID).label == "Hotfix and more"


def test_many_files_each_get_their_own_outcome(cli, wordpress, site, case_study, save, tmp_path):
    """More than one request takes, with faults and an unchanged one among them."""
    deep = json.loads("[" * 200 + "]" * 200)
    faults = {3: {"steps": [{"tool": "respira_nothing"}]}, 50: {"deep": deep}, 104: {"steps": [{}] * 501}}
    for number in range(110):
        save(case_study | {"id": f"job-{number}"} | faults.get(number, {}), f"{number:03}.json")
    site.create(case_study | {"id": "job-7"})

    checked = cli("check", tmp_path, "--json", on=wordpress, expect=1).json
    assert [number for number, entry in enumerate(checked) if not entry["valid"]] == [*faults]

    (tmp_path / "050.json").unlink()
    pushed = cli("push", tmp_path, "--json", on=wordpress, expect=1).json
    unusual = {entry["id"]: entry["status"] for entry in pushed if entry["status"] != "created"}
    assert unusual == {"job-3": "failed", "job-7": "unchanged", "job-104": "failed"}
    assert {saved.id for saved in site.playbooks()} == {entry["id"] for entry in pushed if entry["version"]}


def test_only_the_playbooks_that_are_named_are_fetched(any_wordpress, case_study):
    site = any_wordpress.connect()
    for name in ("a", "b", "7"):
        site.create(case_study | {"id": name})
    assert [one.id for one in site.full_playbooks(["b", "7", "gone", "it's"])] == ["7", "b"]
    assert site.full_playbooks([""]) == []


def test_push_refuses_two_files_with_one_id(cli, wordpress, site, case_study, save):
    done = cli("push", save(case_study, "a.json"), save(case_study, "b.json"), on=wordpress, expect=1)
    assert "same id" in done.stderr
    assert site.playbooks() == []


@pytest.mark.parametrize("bad_id", [None, 7, "", "../sessions", "Has Spaces"])
def test_push_explains_a_bad_id(cli, wordpress, case_study, save, bad_id):
    (entry,) = cli("push", save(case_study | {"id": bad_id}, "a.json"), "--json", on=wordpress, expect=1).json
    assert entry["error"]["data"]["problems"][0]["pointer"] == "/id"


def test_pull_updates_a_stale_file_and_keeps_an_edited_one(cli, wordpress, site, colleague, case_study, save):
    def pull(*args, expect=0):
        return statuses(cli("pull", *args, "--json", on=wordpress, expect=expect))

    site.create(case_study | {"unknown": {"object": {}, "list": []}})
    file = cli.folder / f"{ID}.json"
    assert pull() == ["created"]
    assert json.loads(file.read_text()) == site.playbook(ID).definition
    assert pull(ID) == ["unchanged"]

    colleague.update(ID, {"label": "Second"})
    assert pull() == ["updated"]

    colleague.update(ID, {"label": "Third"})
    edited = save(case_study | {"label": "Mine"}).read_text()
    assert pull(expect=1) == ["failed"]
    assert file.read_text() == edited
    cli("push", file, on=wordpress, expect=1)

    assert pull("--force") == ["updated"]
    assert json.loads(file.read_text())["label"] == "Third"
