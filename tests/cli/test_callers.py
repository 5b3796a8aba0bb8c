"""Playbooks that call each other, as files and on the site."""

from tests.support.checked import playbook


def calling(name, callee, **args):
    step = ("run_playbook", {"playbook": callee, "args": args}, {"capture": "inner"})
    return playbook(name, step, returns={"title": "{{inner.title}}"})


LEAF = playbook(
    "z",
    ("read_post", {"id": "{{input.id}}"}, {"capture": "post"}),
    inputs={"id": {"type": "integer"}},
    returns={"title": "{{post.title}}"},
)


def test_a_folder_is_checked_and_pushed_whatever_its_order(cli, wordpress, site, save, tmp_path):
    folder = tmp_path / "jobs"
    folder.mkdir()
    for definition in (calling("a", "m"), calling("m", "z", id=1), LEAF):
        save(definition, f"jobs/{definition['id']}.json")

    cli("check", folder, on=wordpress, expect=0)
    cli("push", folder, "--dry-run", on=wordpress, expect=0)
    pushed = cli("push", folder, "--json", on=wordpress, expect=0).json

    assert [entry["id"] for entry in pushed] == ["a", "m", "z"]
    assert site.run("a", {}).result == {"title": "Hello world!"}
    save(calling("z", "a"), "jobs/z.json")
    assert "call each other for ever" in cli("check", folder, on=wordpress, expect=1).stdout


def test_delete_names_the_callers(cli, wordpress, site):
    for definition in (LEAF, calling("m", "z", id=1), calling("a", "m")):
        site.create(definition)

    done = cli("delete", "z", "--yes", "--json", on=wordpress, expect=0)

    assert (done.json["callers"], "m calls it" in done.stderr) == (["m"], True)
