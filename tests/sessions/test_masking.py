"""Secrets are masked wherever they land, and nothing else is."""

import json

import pytest

from tests.support.playbooks import attempt, new_post, playbook, restore, run, step

PIN = {"pin": {"type": "string", "writeOnly": True}}


@pytest.fixture
def wp(wordpress):
    return wordpress


def records(site, session_id):
    replies = [site.request("GET", f"/sessions/{session_id}{part}") for part in ("", "/changes")]
    return json.dumps(replies, ensure_ascii=False)


def fields(site, session_id):
    return {field.name: field for change in site.all_changes(session_id) for field in change.fields}


@pytest.mark.parametrize("pin", ["1", "post", "succeeded", "failed"])
def test_a_secret_that_is_also_a_word_of_ours_spoils_no_reply(site, pin):
    steps = new_post(meta={"door": "{{input.pin}}"}), step("update_post", id=1, title="Two")
    saved = site.create(playbook(*steps, inputs=PIN))
    assert [change.object for change in site.preview(saved.id, {"pin": pin}).changes] == [
        "post:new-1",
        "post:1",
    ]
    (recorded,) = site.session(site.run(saved.id, {"pin": pin}).session_id).runs
    assert [(one.index, one.tool, one.status) for one in recorded.steps] == [
        (0, "respira_create_custom_post", "succeeded"),
        (1, "respira_update_post", "succeeded"),
    ]
    failed = attempt(site, steps[0], step("update_post", id=999, title="x"), inputs=PIN, args={"pin": pin})
    assert (failed.status, failed.error.code, failed.error.data["step"]) == (
        "failed",
        "respira_post_not_found",
        1,
    )


def test_a_secret_hides_its_own_fields_and_not_the_post(site):
    outcome = run(
        site,
        new_post("Members", content="Hello", meta={"door": "{{input.pin}}"}, excerpt="{{input.pin}}"),
        inputs=PIN,
        args={"pin": "opensesame"},
    )
    for session_id in (outcome.session_id, restore(site, outcome.session_id).session_id):
        shown = fields(site, session_id)
        assert sorted(name for name, field in shown.items() if field.hidden) == ["excerpt", "meta door"]
        assert "Members" in next(site.all_changes(session_id)).label
        assert "opensesame" not in records(site, session_id)


def test_a_secret_is_masked_in_the_spellings_that_plugins_store(site, on_save):
    on_save("""$pin = get_post_meta( $id, 'door', true );
        update_option( 'as_json', wp_json_encode( array( 'door' => $pin ) ) );
        update_option( 'as_address', 'https://example.test/?door=' . rawurlencode( $pin ) );""")
    steps = step("update_post", id=1, meta={"door": "{{input.pin}}"}), step("update_post", id=1, title="Two")
    outcome = run(site, *steps, inputs=PIN, args={"pin": "Zq9/xx+Kw7="})
    assert "Zq9" not in records(site, outcome.session_id)


def test_a_filter_that_fails_does_not_repeat_a_secret(site):
    outcome = attempt(site, new_post("{{input.pin | upper | date}}"), inputs=PIN, args={"pin": "opensesame"})
    assert "cannot read" in outcome.error.message
    assert "OPENSESAME" not in outcome.error.message


def test_the_value_of_an_option_with_a_telling_name_is_in_no_record(wp, site):
    wp.php("update_option( 'shop_api_key', 'old-Zq9' );")
    called = site.call("respira_update_option", {"option": "shop_api_key", "value": "new-Zq9"})
    assert "Zq9" not in records(site, called.session_id)
    copied = run(
        site,
        step("get_option", "got", option="shop_api_key"),
        step("update_option", option="copy", value="{{got.value}}"),
    )
    assert "Zq9" not in records(site, copied.session_id)


def test_ordinary_names_are_not_taken_for_secrets(site):
    meta = {
        "secretary": "Ana",
        "passenger": "Rui",
        "tokenizer": "words",
        "sort_key": "b",
        "passwordless": "on",
    }
    shown = fields(site, run(site, new_post(meta=meta | {"clientSecret": "x", "SMTP_PASS": "y"})).session_id)
    assert {name for name, field in shown.items() if field.hidden} == {"meta clientSecret", "meta SMTP_PASS"}
