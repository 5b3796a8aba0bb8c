"""`test` and `check --demo`, on their throwaway sites."""

from xml.etree import ElementTree

import pytest

from tests.support.playbooks import playbook, step

RENAME = playbook(
    step("update_page", "page", id="{{input.id}}", title="{{input.title}}"),
    step("create_custom_post", type="post", title="Log") | {"when": "{{input.logs}}"},
    inputs={
        "id": {"type": "integer", "default": 2},
        "title": {"type": "string"},
        "logs": {"type": "boolean"},
    },
    returns={"url": "{{page.link}}", "page": {"id": "{{page.id}}"}},
) | {"id": "rename"}
NEW_PAGE = step("create_custom_post", "made", type="page", title="Old", slug="new", status="publish")
RIGHT = {
    "a new page": {
        "setup": [NEW_PAGE],
        "inputs": {"id": "{{made.id}}", "title": "Zoé's & co"},
        "changes": [{"action": "updated", "fields": {"title": "Zoé's &amp; co"}}],
        "pages": [{"result": "url", "shows": ["Zoé's & co"], "hides": ["Old", "wp-block"]}],
        "second_run_changes_nothing": True,
    },
    "which has gone again": {
        "result": {"page": {"id": 2}},
        "pages": [{"path": "/new/", "status": 404}, {"path": "/?p=2", "redirects_to": "/sample-page/"}],
    },
    "a refusal": {"inputs": {"id": 9999}, "refusal": "9999", "changes": 0},
}
WRONG = {
    "is 2, not 3": {"result": {"page": {"id": 3}}},
    "result.link is missing": {"result": {"link": None}},
    "1 change, not 2": {"changes": 2},
    "Not expected: updated Page 2": {"changes": []},
    "No change matches": {"changes": [{"fields": {"title": "Other"}}]},
    "was to be refused": {"refusal": "anything"},
    "but not with": {"inputs": {"id": 9999}, "refusal": "other words"},
    "9999": {"inputs": {"id": 9999}},
    "does not show": {"pages": [{"path": "/sample-page/", "shows": ["Absent"]}]},
    'shows "Renamed"': {"pages": [{"path": "/sample-page/", "hides": ["Renamed"]}]},
    "answers 404, not 200": {"pages": [{"path": "/none/"}]},
    "not a redirect": {"pages": [{"path": "/", "redirects_to": "/other/"}]},
    "not an address on the test site": {"pages": [{"result": "page.id"}]},
    "second run made changes": {"inputs": {"logs": True}, "second_run_changes_nothing": True},
    "set-up failed": {"setup": [step("update_page", id=9999, title="None")]},
}


def test_each_expectation_can_pass_and_fail(cli, save, tmp_path):
    cases = [
        case | {"name": name, "inputs": {"title": "Renamed"} | case.get("inputs", {})}
        for name, case in (RIGHT | WRONG).items()
    ]
    save(RENAME)
    save({"cases": cases}, "rename.test.json")
    save(playbook(step("delete_post", id=1)) | {"id": "deletes"})
    save(playbook({"tool": "shop_sell"}) | {"id": "sells"})
    save({"plugins": ["shop"], "cases": [{"name": "Sells"}]}, "sells.test.json")

    done = cli("test", tmp_path, "--json", "--junit", "out/results.xml", expect=1)

    verdicts = {one["name"]: one for one in done.json}
    assert [fault for name in RIGHT for fault in verdicts[name]["faults"]] == []
    assert [words for words in WRONG if words not in " ".join(verdicts[words]["faults"])] == []
    assert "respira_delete_post" in verdicts["The site accepts it"]["faults"][0]
    assert verdicts["Sells"]["status"] == "skipped"
    junit = ElementTree.parse(tmp_path / "out" / "results.xml").getroot()
    assert (len(junit.findall("*/*/failure")), junit.get("skipped")) == (len(WRONG) + 1, "1")


@pytest.mark.parametrize(
    ("name", "cases", "cause"),
    [
        ("rename", [{"name": "A", "chnages": 0}], "/cases/0/chnages"),
        ("rename", [{"name": "A", "pages": [{"path": "//elsewhere.test/"}]}], "/cases/0/pages/0/path"),
        ("rename", [], "/cases"),
        ("renamed", [{"name": "A"}], "no playbook of that name"),
    ],
)
def test_a_mistake_in_the_cases_is_refused_before_any_site(cli, save, tmp_path, name, cases, cause):
    save(RENAME)
    save({"cases": cases}, f"{name}.test.json")
    said = cli("test", tmp_path, expect=1).stderr
    assert (cause in said, "Installing" in said) == (True, False)


def test_the_demo_checks_in_full_and_knows_a_plugins_tools(cli, save, tmp_path):
    (plugin := tmp_path / "shop").mkdir()
    (plugin / "shop.php").write_text("""<?php /* Plugin Name: Shop */
        add_filter( 'respira_tui_tools', fn ( $tools ) => array_merge( $tools, array(
            new RespiraTui\\Tools\\Tool( array(
            'name' => 'shop_count', 'label' => 'Count', 'group' => 'Shop', 'description' => 'Counts.',
            'capability' => 'read', 'read' => fn () => array(),
            'args' => RespiraTui\\Schema\\Schema::record( array() ),
            'result' => RespiraTui\\Schema\\Schema::record( array() ) ) ) ) ) );""")
    save(playbook({"tool": "shop_count", "args": {}}) | {"id": "counts"})
    save(playbook(step("delete_post", id=1)) | {"id": "deletes"})
    checked = cli("check", tmp_path, "--demo", "--plugin", plugin, "--json", expect=1).json
    assert [(one["valid"], one["checked"]) for one in checked] == [(True, "all"), (False, "all")], checked
