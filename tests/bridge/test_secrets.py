"""The secrets in a playbook are used by everyone's runs, and read by administrators alone."""

import json

import httpx
import pytest

from respira_tui.jobs.drift import CompareJob
from respira_tui.jobs.pull import pull_playbooks
from respira_tui.playbook.format.pointers import get, put, to_path
from respira_tui.playbook.format.typed_secrets import MASK, input_schema, mask_paths
from tests.agents.clients import in_process
from tests.support.playbooks import new_post, playbook, run, step
from tests.support.refusals import refusal

# Every secret has Zq9 in it.
INPUTS = {
    "pin": {"type": "string", "writeOnly": True, "default": "Zq9-pin", "examples": ["Zq9-example"]},
    "api_key": {"type": "string", "default": "Zq9-live", "enum": ["Zq9-live", "Zq9-test"]},
    "fixed": {"format": "password", "const": "Zq9-const"},
    "smtp": {"type": "object", "default": {"host": "mail.test", "password": "Zq9-inner"}},
    "either": {"anyOf": [{"type": "string", "writeOnly": True}], "default": "Zq9-either"},
    "stripe": {"type": "string", "default": "Zq9-by-use"},
    "city": {"type": "string", "default": "Lyon", "enum": ["Lyon", "Porto"]},
    "use_auth": {"type": "boolean", "default": True},
}
META = {
    "door": "{{input.pin}}",
    "shop_token": "Zq9-literal",
    "copy": "It is Zq9-literal.",
    "fallback": '{{input.fixed | default: "Zq9-operand"}}',
    "settings": '{"client_secret": "Zq9-json"}',
}
NEVER = {"when": "{{input.city | eq: 'Porto'}}"}
CALLEE = playbook(
    step("list_posts"),
    id="callee",
    inputs={"code": {"type": "string", "writeOnly": True, "default": "Zq9-callee"}},
    returns={"code": "{{input.code}}"},
)
VAULT = playbook(
    new_post("{{input.city}}", "post", meta=META),
    step("update_option", option="stripe_api_key", value="{{input.stripe}}") | NEVER,
    step("update_option", name="mail_password", option_value="Zq9-option") | NEVER,
    step("update_option", option="shop_secret", value="{{item}}") | NEVER | {"for_each": ["Zq9-item"]},
    step("run_playbook", playbook="callee", args={"code": "Zq9-nested"}),
    step("run_playbook", "inner", playbook="callee"),
    id="vault",
    inputs=INPUTS,
    returns={"id": "{{post.id}}", "pin": "{{input.pin}}", "inner": "{{inner}}"},
)
VAULT["input_schema"]["required"] = ["pin"]


@pytest.fixture
def guest(wordpress, site):
    site.create(CALLEE)
    site.create(VAULT)
    wordpress.add_user("guest", "contributor")
    return wordpress.connect("rest", "guest")


def rest(wordpress, user, route, body=None):
    method, auth = "GET" if body is None else "POST", (user, wordpress.password(user))
    params = {"rest_route": route}
    reply = httpx.request(
        method, wordpress.url, params=params, json=body, auth=auth, trust_env=False, timeout=60
    )
    assert reply.status_code == 200, reply.text
    return reply


def test_abilities_spell_out_no_secret_and_still_use_the_defaults(wordpress, guest):
    wordpress.add_user("reader", "subscriber")
    route = "/wp-abilities/v1/abilities"
    for user in ("reader", "admin"):
        assert "Zq9" not in rest(wordpress, user, route).text
    schema = rest(wordpress, "reader", f"{route}/respira-playbooks/vault").json()["input_schema"]
    assert (schema["properties"]["city"], schema["properties"]["use_auth"]) == (
        INPUTS["city"],
        INPUTS["use_auth"],
    )
    ran = rest(wordpress, "guest", f"{route}/respira-playbooks/vault/run", {})
    assert "Zq9" not in ran.text
    assert wordpress.php("return get_post_meta( $id, 'door', true );", id=ran.json()["id"]) == "Zq9-pin"


def test_no_route_gives_a_contributor_a_secret(wordpress, site, guest):
    wrong = {"api_key": "q9-live", "fixed": "x"}
    caller = playbook(step("run_playbook", "got", playbook="vault", args=wrong))
    denied = site.create(playbook(step("update_option", option="shop_api_key", value="Zq9-denied")))
    early = site.create(
        playbook(step("run_playbook", playbook="vault", args={"pin": "Zq9-early", "city": "{{site.name}}"}))
    )
    ran = guest.request("POST", "/runs", playbook="vault", watch=True)
    assert ran["status"] == "succeeded"
    replies = [
        ran,
        guest.request("GET", "/playbooks", full=True),
        guest.request("GET", "/playbooks/vault/versions"),
        guest.request("GET", f"/sessions/{ran['session_id']}"),
        guest.request("GET", f"/sessions/{ran['session_id']}/changes"),
        guest.request(
            "POST", "/batches", playbook="vault", session="a-session", rows=[{"id": "a-first-row"}]
        ),
        guest.request("POST", "/playbooks/vault/check", rows=[wrong]),
        guest.request("POST", "/validate", definition=caller),
        guest.request("POST", "/preview", definition=caller, lenient=True),
        *(guest.request("POST", "/preview", playbook=name) for name in ("vault", denied.id, early.id)),
        vars(refusal(guest.run, "vault", wrong)),
        *(
            rest(wordpress, "guest", f"/respira/v1/{path}").json()
            for path in ("playbooks/vault", "abilities/search")
        ),
        wordpress.wp("respira", "get", "vault", "--user=guest"),
    ]
    assert [reply for reply in map(repr, replies) if "zq9" in reply.lower()] == []
    assert not wordpress.debug_log()


def test_only_the_secrets_are_masked(site, guest):
    assert site.playbook("vault").definition == VAULT
    shown = guest.playbook("vault")
    assert sorted(map(str, mask_paths(shown.definition))) == sorted(
        str(to_path(pointer, VAULT)) for pointer in shown.secret_values
    )
    assert all("Zq9" in get(VAULT, path) for path in mask_paths(shown.definition))


def test_an_old_version_hides_what_a_later_one_marks(site, guest):
    first = playbook(new_post(), inputs={"code": {"type": "string", "default": "Zq9"}})
    site.create(first)
    site.update(
        first["id"], {"input_schema": {"type": "object", "properties": {"code": {"writeOnly": True}}}}
    )
    assert "Zq9" not in str(guest.versions(first["id"]))
    assert "Zq9" in str(site.versions(first["id"]))


def test_a_mask_as_an_input_means_the_default_and_is_never_written(wordpress, site, guest):
    made = guest.run("vault", {"pin": MASK}).result["id"]
    assert wordpress.php("return get_post_meta( $id, 'door', true );", id=made) == "Zq9-pin"
    assert "only the mask" in refusal(guest.run, "vault", {"fixed": MASK}).message
    listed = {"option": "shop_api_key", "value": MASK}
    assert "only the mask" in refusal(site.call, "respira_update_option", listed).message


def test_a_masked_definition_saves_with_its_secrets_or_not_at_all(site, guest):
    shown = guest.playbook("vault").definition
    assert guest.validate(shown).problems == []
    assert site.replace(shown, expected_version=1).version == 1

    def moved(definition):
        return definition | {"label": "Moved", "steps": [step("list_pages"), *definition["steps"]]}

    assert site.replace(moved(shown), expected_version=1).definition == moved(VAULT)
    elsewhere = put(shown, ("steps", 2, "args", "name"), "other_password")
    error = refusal(site.replace, elsewhere, expected_version=2)
    assert (
        error.data["pointer"] == site.validate(elsewhere).problems[0].pointer == "/steps/2/args/option_value"
    )
    assert "only the mask" in refusal(site.create, shown | {"id": "copy"}).message


def test_pull_and_compare_do_not_take_a_mask_for_a_change(site, guest, tmp_path):
    file = tmp_path / "vault.json"

    def pulled(by):
        (outcome,) = pull_playbooks(by, {file: by.playbook("vault")}, force=False, split=False)
        return outcome

    pulled(site)
    assert pulled(guest)[0] == "unchanged"
    comparison = CompareJob(["vault"])
    comparison.read("theirs", guest)
    assert comparison.drifts({"vault": VAULT})[0].is_uniform
    pulled(site)
    site.update("vault", {"label": "Newer"})
    assert "masks" in pulled(guest).message
    assert json.loads(file.read_text()) == VAULT


def test_forms_learn_from_the_bridge_what_is_secret(site, guest):
    def marked(subject):
        return {name for name, rule in input_schema(subject)["properties"].items() if rule.get("writeOnly")}

    for reader in (site, guest):
        saved = reader.playbook("vault")
        assert marked(saved) == {"pin", "api_key", "fixed", "either", "stripe"}
        assert "Zq9" not in str(input_schema(saved))
        assert MASK not in str(input_schema(saved))
    # Without a bridge, as on a site with Respira's plugin.
    assert marked(VAULT) == {"pin", "api_key", "fixed"}


async def test_an_agents_tools_spell_out_no_secret(site, guest):
    async with in_process(site) as agent:
        tools = await agent.tools()
        assert "Zq9" not in str(tools)
        assert tools["playbook_vault"].input_schema["required"] == []


@pytest.mark.parametrize("suffix", ["csv", "json"])
def test_an_export_has_no_secret_input(wordpress, site, cli, tmp_path, suffix):
    inputs = {name: {"type": "string"} for name in ("city", "api_key", "stripe")}
    meta = {"door": "{{input.api_key}}", "pay_token": "{{input.stripe}}"}
    site.create(playbook(new_post("{{input.city}}", "post", meta=meta), id="shops", inputs=inputs))
    (tmp_path / "rows.csv").write_text("city,api_key,stripe\nLyon,Zq9-one,Zq9-two\n")
    done = cli("run", "shops", "--each", "rows.csv", "--export", f"out.{suffix}", on=wordpress, expect=0)
    written = (tmp_path / f"out.{suffix}").read_text()
    assert "Lyon" in written
    assert "Zq9" not in written + done.stdout + done.stderr
    assert wordpress.sql("SELECT meta_value FROM wp_postmeta WHERE meta_key = 'door'") == [
        {"meta_value": "Zq9-one"}
    ]


@pytest.mark.parametrize(
    "template",
    [
        "{{post.meta.shop_token}}",
        "Is {{post.meta.shop_token}}.",
        "{{mail.value.smtp.password}}",
        "{{post.meta.shops | pluck: 'token' | join: ','}}",
    ],
)
def test_a_secret_that_was_read_stays_one_under_a_plain_name(wordpress, site, template):
    wordpress.php(
        """update_post_meta( 1, 'shop_token', 'Zq9-meta' );
        update_post_meta( 1, 'shops', array( array( 'token' => 'Zq9-first' ), array( 'token' => 'Zq9-second' ) ) );
        update_option( 'mailer', array( 'smtp' => array( 'password' => 'Zq9-option' ) ) );"""
    )
    session_id = run(
        site,
        step("read_post", "post", id=1),
        step("get_option", "mail", option="mailer"),
        step("update_option", option="plain_note", value=template),
    ).session_id

    assert "Zq9" in wordpress.php("return get_option( 'plain_note' );")
    assert "Zq9" not in repr([site.session(session_id), *site.all_changes(session_id)])
