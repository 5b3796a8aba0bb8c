"""The manual's examples run, and its links lead somewhere."""

import json
import os
import re
import shlex

import click
import pytest

from respira_tui.cli.root import root
from respira_tui.demo.cache import parts_dir
from respira_tui.starters import starters
from tests.support.checked import playbook
from tests.support.manual import CHECKOUT, MAKE, PAGES, blocks, example, run_script, shell_script

# The sessions that each page's `sh` blocks leave, newest first.
SCRIPTS = {
    "README.md": ["restore", "run"],
    "docs/commands.md": ["restore", "run", "run"],
    "docs/playbooks-as-code.md": [],
    "docs/sessions.md": ["restore", "run"],
    "docs/reports.md": ["run"],
    "docs/finding-and-matching.md": ["call"],
    "docs/sheets.md": ["batch"],
    "docs/review.md": ["run"],
    "docs/elements.md": ["call", "call"],
    "docs/block-themes.md": ["call", "call", "call"],
    "docs/upkeep.md": ["call", "call", "call", "call"],
    "docs/agents.md": ["call", "run"],
    "docs/bulk.md": ["batch"],
    "docs/many-sites.md": ["restore", "run"],
    "docs/making-playbooks.md": ["call"],
}


def test_every_example_is_run_by_a_test():
    """A diagram or a grammar is marked `text`."""
    sources = "".join(file.read_text() for file in (CHECKOUT / "tests").rglob("*.py"))
    calls = re.findall(r"""example\(\s*"([^"]+\.md)",\s*(["'])(.+?)\2""", sources)
    run = {(page, example(page, words)) for page, _, words in calls}
    whole = {*SCRIPTS, *re.findall(r'shell_script\("([^"]+\.md)"', sources)}
    left = [
        (page, text)
        for page in PAGES
        for language, text in blocks(page)
        if language != "text" and (page, text) not in run and not (language == "sh" and page in whole)
    ]
    assert left == []


@pytest.mark.parametrize("page", SCRIPTS)
def test_shell_examples(wordpress, site, tmp_path, page):
    if page != "README.md":
        site.create(starters()["case-study-create"])
    places = {"RESPIRA_SITE": wordpress.url, "HOME": str(tmp_path), "RESPIRA_DEMO_CACHE": str(parts_dir())}
    run_script(shell_script(page), tmp_path, wordpress.env | places)
    assert [session.kind for session in site.sessions(all=True)] == SCRIPTS[page]
    if page == "docs/making-playbooks.md":
        assert site.run("branch", {"city": "Erie"}).steps[1].result["title"] == "Now in Erie"


def test_the_benchmarks_take_their_arguments():
    """They would take minutes to run, so each stops at a last argument of --help."""
    for line in example("docs/performance.md", "make bench").splitlines():
        args = "".join(shlex.split(line, comments=True)[2:]).removeprefix("ARGS=")
        script = shlex.join([*MAKE, "bench", f"ARGS={args} --help"])
        assert "Times the product." in run_script(script, CHECKOUT, os.environ)


def test_the_real_plugins_are_asked_for_by_name(tmp_path):
    export, *commands = example("docs/real-plugins.md", "make test-plugins").splitlines()
    for command in commands:
        make = shlex.join([*MAKE, command.split()[1]])
        script = f"{export.replace('~', str(tmp_path))}; ! {make} 2>&1"
        assert "lacks contact-form-7" in run_script(script, CHECKOUT, os.environ)


def test_every_command_and_option_in_the_text_exists():
    context, commands = click.Context(root), {}
    for name in root.list_commands(context):
        commands[name] = command = root.get_command(context, name)
        commands |= {f"{name} {verb}": one for verb, one in getattr(command, "commands", {}).items()}
    options = {name for one in commands.values() for p in one.params for name in (*p.opts, *p.secondary_opts)}
    text = "".join((CHECKOUT / page).read_text() for page in PAGES if page != "docs/performance.md")
    spans = " ".join(re.findall(r"`[^`\n]+`", re.sub(r"(?s)```.*?```", "", text)))
    assert set(re.findall(r"respira-tui ([a-z]+)", spans)) <= commands.keys()
    # --stdio is of Respira's client.
    assert set(re.findall(r"[ `](--[a-z-]+)", spans)) - {"--help", "--stdio"} <= options
    assert [
        name for name in commands if " " not in name and not re.search(rf"`(respira-tui )?{name}\b", spans)
    ] == []


def test_connecting(cli, make_wordpress, tmp_path):
    wordpress = make_wordpress(plugin=False)
    script = example("docs/connecting.md", "site add shop")
    on_loopback = shlex.join(wordpress.cli_args("ssh")[1:])
    for line in re.sub(r"ssh://\S+", on_loopback, script).splitlines():
        cli(*shlex.split(line)[1:], expect=0)
    assert wordpress.connect("rest").info.installed
    assert (tmp_path / "bridge.zip").exists()


def test_the_playbook(wordpress, site):
    saved = site.create(json.loads(example("docs/playbooks.md", "event-announce")))
    assert site.run(saved.id, {"name": "Open Day"}).result == {"links": [f"{wordpress.url}/?p=4"]}


def test_the_markdown_step(site):
    step = json.loads(example("docs/playbooks.md", "input.body | markdown"))
    saved = site.create(playbook("news", inputs={"body": {"type": "string"}}) | {"steps": [step]})
    assert site.run(saved.id, {"body": "- One"}).steps[0].result["content"].startswith("<!-- wp:list -->")


def test_every_filter_is_described(site):
    page = (CHECKOUT / "docs/playbooks.md").read_text()
    assert [one.name for one in site.catalogue.filters if not re.search(rf"`{one.name}[`:]", page)] == []


def test_the_retention_setting(wordpress, site):
    wordpress.mu_plugin("retention", example("docs/sessions.md", "RETENTION_DAYS"))
    assert site.info.retention_days == 90


def test_links():
    for page in (CHECKOUT / name for name in PAGES):
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings], anchor
