"""Playbooks as Abilities, and the gate in front of everyone else's."""

import httpx
import pytest

from tests.agents.scenes import ANNOUNCE, INVOKE, playbook
from tests.support.playbooks import step
from tests.support.refusals import refusal
from tests.ui.scenes import titles


def core(wordpress, method, path, user="admin", **options):
    return httpx.request(
        method,
        wordpress.url,
        params={"rest_route": f"/wp-abilities/v1/abilities/{path}"},
        auth=user and (user, wordpress.password(user)),
        trust_env=False,
        timeout=60,
        **options,
    )


def test_wordpress_lists_and_runs_a_playbook(wordpress, site):
    site.create(ANNOUNCE)
    site.create(playbook("retitle", step("update_post", id=1, title="New")))
    before = wordpress.dump()
    listed = core(wordpress, "GET", "respira-playbooks/event-announce").json()
    assert listed["category"] == "respira-playbooks"
    assert listed["meta"]["mcp"] == {"public": True, "type": "tool"}
    assert listed["meta"]["annotations"] == {"readonly": False, "destructive": False, "idempotent": False}
    assert set(listed["output_schema"]["properties"]) == {"post_id", "title", "session_id"}
    assert core(wordpress, "GET", "respira-playbooks/retitle").json()["meta"]["annotations"]["destructive"]

    run = core(
        wordpress, "POST", "respira-playbooks/event-announce/run", json={"input": {"name": "A"}}
    ).json()
    bare = core(wordpress, "POST", "respira-playbooks/retitle/run").json()
    assert run["title"] == "A is coming"
    assert [session.door for session in site.sessions()] == ["ability", "ability"]
    site.restore(bare["session_id"])
    site.restore(run["session_id"])
    assert wordpress.dump() == before
    assert "PHP " not in wordpress.debug_log()


def test_wordpress_takes_modern_and_sparse_schemas(wordpress, site):
    properties = {"n": {"type": "integer", "exclusiveMinimum": 0}, "any": {}, "map": {"type": "object"}}
    schema = {"type": "object", "properties": properties}
    returns = {name: f"{{{{input.{name}}}}}" for name in properties} | {"session_id": "mine"}
    site.create(playbook("echo", step("list_posts"), input_schema=schema, returns=returns))
    given = {"n": 1, "any": [1, "a"], "map": {}}
    run = core(wordpress, "POST", "respira-playbooks/echo/run", json={"input": given}).json()
    assert run == given | {"session_id": "mine", "respira_session_id": site.sessions()[0].id}
    assert core(wordpress, "POST", "respira-playbooks/echo/run", json={"input": {"n": 0}}).status_code == 400
    assert "PHP " not in wordpress.debug_log()


def test_an_input_means_the_same_through_wordpress(wordpress, site):
    cases = {
        "zip": ({"type": ["integer", "string"]}, "02134", "02134"),
        "cities": ({"type": "array"}, "New York, Los Angeles", ["New York", "Los Angeles"]),
        "size": ({"oneOf": [{"const": "S"}, {"const": "M"}]}, "M", "M"),
        "when": ({"type": "string", "format": "date-time"}, "2030-12-31 14:30", "2030-12-31 14:30"),
        "price": ({"type": "number", "multipleOf": 0.01}, 19.99, 19.99),
        "switch": ({"type": "boolean"}, "no", False),
        "blank": ({"type": "integer", "default": 3}, "", 3),
        "link": ({"type": "string", "format": "uri"}, "app://a|b", "app://a|b"),
        "any": ({}, {"a": {}, "b": [], "c": {"0": 1}}, {"a": {}, "b": [], "c": {"0": 1}}),
    }
    rules, given, meant = ({name: case[at] for name, case in cases.items()} for at in range(3))
    schema = {"type": "object", "properties": rules}
    site.create(playbook("echo", step("list_posts"), input_schema=schema, returns={"got": "{{input}}"}))

    def ability(given):
        return core(wordpress, "POST", "respira-playbooks/echo/run", json={"input": given})

    assert ability(given).json()["got"] == site.run("echo", given).result["got"] == meant
    for bad in ({"size": "XL"}, {"when": ["a"]}, {"zpi": 1}):
        reply = ability(bad)
        assert (reply.status_code, reply.json()["message"]) == (400, refusal(site.run, "echo", bad).message)
    assert ability("text").status_code == 400
    assert "PHP " not in wordpress.debug_log()


def test_who_may_run_one_through_wordpress(wordpress, site):
    site.create(playbook("retitle", step("update_post", id=1, title="New")))
    statuses = {None: 401, "subscriber": 403, "author": 403, "editor": 200}
    for role, status in statuses.items():
        if role:
            wordpress.add_user(role, role)
        assert core(wordpress, "POST", "respira-playbooks/retitle/run", role).status_code == status


@pytest.mark.parametrize("kind", ["rest", "local"])
def test_an_ability_runs_only_while_opted_in_and_can_be_restored(shop, kind):
    site = shop.connect(kind)
    call = {"ability": "shop/coupon", "args": {"code": "SPRING", "pin": "hush-hush"}}
    assert "abilities enable shop/coupon" in refusal(site.call, INVOKE, call).hint
    assert "shop/coupon" in refusal(site.call, INVOKE, {"ability": "shop/cupon"}).hint

    site.set_abilities(["shop/coupon", "shop/clear", "shop/vague"], enabled=True)
    before = shop.dump()
    assert site.preview_call(INVOKE, call).status == "succeeded"
    assert shop.dump() == before
    run = site.call(INVOKE, call)
    assert titles(shop) == ["Hello world!", "SPRING 10"]
    session = site.session(run.session_id)
    assert (session.label, "hush-hush" in session.model_dump_json()) == ("Add a coupon", False)
    cleared = site.call(INVOKE, {"ability": "shop/clear"})
    assert titles(shop) == ["SPRING 10"]
    site.restore(cleared.session_id)
    site.restore(run.session_id)
    assert shop.dump() == before

    assert site.call(INVOKE, {"ability": "shop/vague"}).error.code == "shop_closed"
    assert site.call(INVOKE, {"ability": "shop/coupon"}).error.data["problems"][0]["pointer"] == "/args/code"
    site.set_abilities(["shop/coupon"], enabled=False)
    assert refusal(site.call, INVOKE, call).code == "respira_ability_not_opted_in"


def test_steps_get_only_abilities_that_are_marked_harmless(shop, site):
    steps = (
        step("invoke_ability", "count", ability="shop/count"),
        step("invoke_ability", ability="shop/coupon", args={"code": "N{{count.result.orders}}"}),
    )
    assert "not opted in" in refusal(site.create, playbook("sale", *steps)).message
    site.set_abilities([one.name for one in site.abilities()], enabled=True)
    saved = site.create(playbook("sale", *steps, returns={"orders": "{{count.result.orders}}"}))
    assert saved.output_schema["properties"]["orders"]["type"] == "integer"
    assert (site.preview("sale", {}).result, titles(shop)) == ({"orders": 7}, ["Hello world!"])
    assert (site.run("sale", {}).result, titles(shop)[1]) == ({"orders": 7}, "N7 10")

    for name in ("shop/clear", "shop/vague"):
        error = refusal(site.create, playbook("bad", step("invoke_ability", ability=name)))
        assert error.code == "respira_playbook_destructive_tool_refused"
    schema = {"type": "object", "properties": {"name": {"type": "string"}}}
    site.create(playbook("any", step("invoke_ability", ability="{{input.name}}"), input_schema=schema))
    assert site.run("any", {"name": "shop/clear"}).error.code == "respira_playbook_destructive_tool_refused"
    assert site.run("any", {"name": "core/get-site-info"}).result == {}
    site.set_abilities(["shop/count"], enabled=False)
    assert site.run("sale", {}).error.code == "respira_ability_not_opted_in"


def test_a_step_invokes_another_playbook_but_not_in_a_circle(wordpress, site):
    site.create(ANNOUNCE)
    call = step("invoke_ability", "inner", ability="respira-playbooks/event-announce", args={"name": "A"})
    site.create(playbook("outer", call, returns={"title": "{{inner.result.title}}"}))
    preview = site.preview("outer", {})
    assert ([change.action for change in preview.changes], preview.result) == (
        ["created"],
        {"title": "A is coming"},
    )
    run = site.run("outer", {})
    assert (run.result, len(site.sessions())) == ({"title": "A is coming"}, 1)
    back = {"steps": [step("invoke_ability", ability="respira-playbooks/outer")], "returns": {}}
    (problem,) = refusal(site.update, "event-announce", back).data["problems"]
    assert (problem["code"], problem["pointer"]) == ("playbook_cycle", "/steps/0/args/ability")

    schema = {"type": "object", "properties": {"name": {"type": "string"}}}
    again = step("invoke_ability", ability="{{input.name}}", args={"name": "{{input.name}}"})
    site.create(playbook("any", again, input_schema=schema))
    assert site.run("any", {"name": "respira-playbooks/any"}).error.code == "respira_limit_exceeded"


def test_the_gate_is_the_administrators_and_grants_no_right(shop, site):
    site.set_abilities(["shop/count"], enabled=True)
    for role in ("author", "editor"):
        shop.add_user(role, role)
        theirs = shop.connect(user=role)
        assert [one.name for one in theirs.abilities()] == ["shop/count"]
        error = refusal(theirs.set_abilities, ["shop/clear"], enabled=True)
        assert error.code == "respira_insufficient_permissions"
        run = theirs.call(INVOKE, {"ability": "shop/count"})
        assert run.status == ("succeeded" if role == "editor" else "failed")
    option = {"option": "respira_tui_abilities", "value": ["shop/clear"]}
    assert site.call("respira_update_option", option).error.code == "respira_option_locked"


def test_the_command(shop, cli):
    assert "yes" in cli("abilities", "enable", "shop/coupon", on=shop, expect=0).stdout
    assert "shop/clear" in cli("abilities", "enable", "shop/count", "shop/claer", on=shop, expect=1).stderr
    assert "What customers type." in cli("abilities", "show", "shop/coupon", on=shop, expect=0).stdout
    (shop.content / "mu-plugins" / "shop.php").unlink()
    enabled = [one for one in cli("abilities", "--json", on=shop).json if one["enabled"]]
    assert [(one["name"], one["registered"]) for one in enabled] == [("shop/coupon", False)]
    left = cli("abilities", "disable", "shop/coupon", "--json", on=shop).json
    assert [one["name"].split("/")[0] for one in left] == ["core"] * 3
