"""Values that are secret by their form, in the bridge and in the client alike."""

import json

from respira_tui.playbook.format.typed_secrets import MASK, masked
from tests.support.playbooks import playbook, step

# Every secret has Zq9 in it. They are joined here, so that no scanner takes this file for a leak.
BODY = "Zq9a" * 12
CREDENTIALS = [
    *(prefix + BODY for prefix in ("sk_live_", "whsec_", "ghp_", "github_pat_", "xoxb-", "glpat-", "sk-")),
    f"sk-ant-api03-{BODY}",
    f"SG.{BODY[:22]}.{BODY[:43]}",
    f"https://hooks.slack.com/services/T0123456/B0123456/{BODY}",
    "-----BEGIN RSA {0}-----\n{1}\n{1}==\n-----END RSA {0}-----".format("PRIVATE KEY", BODY),
    "smtp://ann:Zq9!x@mail.example.com:587",
    "redis://:Zq9@localhost",
    '{"dsn":"mysql:\\/\\/root:Zq9@db\\/shop"}',
    f"Send it with sk_test_{BODY}, please.",
]
ORDINARY = [
    "https://example.com:8080/a:b@c",
    "https://example.com:8080?to=ann@example.com",
    "https://mastodon.example/@ann",
    "ssh://git@example.com:22/site",
    "Write it as mysql://user:password@host.",
    "https://ann:{{input.word}}@example.com",
    "sk_live_" + "x" * 24,
    "task_live_2030_01_01_a_long_name_of_a_field",
    "/risk-ant-colonies-in-2030-and-what-to-do/",
    "A key begins with -----BEGIN PRIVATE KEY----- and goes on for many lines.",
    "pk_live_" + BODY,
]


def test_both_halves_mask_credentials_and_nothing_else(wordpress, site):
    texts = CREDENTIALS + ORDINARY
    wordpress.php(
        "foreach ( $texts as $n => $text ) { add_option( 'form_' . ( 10 + $n ), $text ); }", texts=texts
    )

    listed = site.call("respira_list_options", {"search": "form_", "per_page": 100}).result["options"]

    for shown in ([entry["value"] for entry in listed], masked({}, texts)):
        assert [text for text in shown[: len(CREDENTIALS)] if "Zq9" in text or MASK not in text] == []
        assert shown[len(CREDENTIALS) :] == ORDINARY


def test_a_credential_under_a_plain_name_is_written_but_never_shown(wordpress, site):
    meta = {"relay": "{{input.relay}}", "till": CREDENTIALS[0]}
    site.create(playbook(step("update_post", id=1, meta=meta), inputs={"relay": {"type": "string"}}, id="x"))
    args = {"relay": CREDENTIALS[-4]}

    preview, run = site.preview("x", args), site.run("x", args)

    assert wordpress.php("return [ get_post( 1 )->relay, get_post( 1 )->till ];") == [
        *args.values(),
        meta["till"],
    ]
    shown = [*preview.changes, site.session(run.session_id), site.changes(run.session_id)]
    assert "Zq9" not in json.dumps([part.model_dump(mode="json") for part in shown])
    assert site.playbook("x").secret_values == ["/steps/0/args/meta/till"]
