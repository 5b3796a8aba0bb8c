"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex

import pytest

from respira_tui.starters import starters
from tests.support.manual import CHECKOUT, examples, run_shell_examples


def kinds(site):
    return [session.kind for session in site.sessions()]


def test_readme(wordpress, site, tmp_path):
    (tmp_path / "respira_tui").symlink_to(CHECKOUT / "respira_tui")
    run_shell_examples("README.md", wordpress, tmp_path)
    assert kinds(site) == ["restore", "run"]


@pytest.mark.parametrize(
    ("page", "sessions"),
    [
        ("commands", ["restore", "run", "run"]),
        ("agents", ["call", "run"]),
        ("bulk-and-many-sites", ["call", "restore", "run", "batch"]),
    ],
)
def test_shell_examples(wordpress, site, tmp_path, page, sessions):
    site.create(starters()["case-study-create"])
    run_shell_examples(f"docs/{page}.md", wordpress, tmp_path)
    assert kinds(site) == sessions
    if page == "bulk-and-many-sites":
        assert site.run("branch", {"city": "Erie"}).steps[1].result["title"] == "Now in Erie"


def test_connecting(cli, make_wordpress, tmp_path):
    wordpress = make_wordpress(plugin=False)
    (script,) = examples("docs/connecting.md", "sh")
    on_loopback = shlex.join(wordpress.cli_args("ssh")[1:])
    for line in re.sub(r"ssh://\S+", on_loopback, script).splitlines():
        cli(*shlex.split(line)[1:], expect=0)
    assert wordpress.connect("rest").info.installed
    assert (tmp_path / "bridge.zip").exists()


def test_the_playbook(wordpress, site):
    saved = site.create(json.loads(examples("docs/playbooks.md", "json")[0]))
    assert site.run(saved.id, {"name": "Open Day"}).result == {"links": [f"{wordpress.url}/?p=4"]}


def test_every_filter_is_described(site):
    page = (CHECKOUT / "docs/playbooks.md").read_text()
    assert [one.name for one in site.catalogue.filters if not re.search(rf"`{one.name}[`:]", page)] == []


def test_the_retention_setting(wordpress, site):
    wordpress.mu_plugin("retention", examples("docs/sessions.md", "php")[0])
    assert site.info.retention_days == 90


def test_links():
    for page in (CHECKOUT / "README.md", *(CHECKOUT / "docs").glob("*.md")):
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], anchor
