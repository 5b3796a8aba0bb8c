import stat

from respira_tui.playbook.editing.drafts import Draft, Drafts
from respira_tui.playbook.format.models import Tool
from respira_tui.playbook.format.typed_secrets import without_secrets


def test_drafts_are_private_and_belong_to_one_site():
    drafts, draft = Drafts("https://a.example/"), Draft(definition={"label": "É", "a": {}, "b": [], "c": 1.0})
    drafts.save(draft)
    assert Drafts("https://a.example").all() == [draft]
    assert Drafts("https://a.example/blog").all() == []
    modes = [stat.S_IMODE(path.stat().st_mode) for path in (drafts.folder, *drafts.folder.iterdir())]
    assert modes == [0o700, 0o600]
    drafts.discard(draft)
    assert drafts.all() == []


def test_damaged_and_later_files_are_skipped_and_kept():
    drafts = Drafts("https://a.example")
    older, newer = Draft(definition={}), Draft(definition={})
    drafts.save(newer)
    drafts.save(older)
    (drafts.folder / "aa.json").write_text("{")
    (drafts.folder / "bb.json").write_text('{"format": 2, "id": "bb", "definition": {}}')
    assert drafts.all() == [newer, older]
    assert len(list(drafts.folder.iterdir())) == 4


def test_typed_secrets_are_left_out_and_templates_kept():
    secret = {"type": "string", "writeOnly": True}
    args = {"properties": {"password": secret, "keys": {"items": secret}}}
    tool = Tool(
        name="t", label="", group="", description="", args=args, result={}, writes=True, capability=""
    )
    definition = {
        "input_schema": {"properties": {"token": {"format": "password", "default": "hunter1"}}},
        "steps": [
            {"tool": "t", "args": {"password": "hunter2", "keys": ["hunter3", "{{input.token}}"], "a": "b"}}
        ],
    }
    kept, withheld = without_secrets(definition, lambda step: tool)
    assert "hunter" not in str(kept)
    assert "hunter2" not in str(without_secrets(definition, lambda step: None)[0])
    assert kept["steps"][0]["args"] == {"keys": ["", "{{input.token}}"], "a": "b"}
    assert withheld == [
        "/input_schema/properties/token/default",
        "/steps/0/args/password",
        "/steps/0/args/keys/0",
    ]


def test_telling_names_and_what_the_bridge_has_found_are_left_out():
    steps = [
        {"args": {"option": "mail_password", "value": "hunter1"}},
        {"args": {"meta": {"license_key": "hunter2", "passenger": "Rui", "smtp_auth": "yes"}}},
    ]
    definition = {"input_schema": {"properties": {"stripe": {"default": "hunter3"}}}, "steps": steps}
    kept, _ = without_secrets(definition, lambda step: None, {("default", "hunter3")})
    assert "hunter" not in str(kept)
    assert kept["steps"][1]["args"]["meta"] == {"passenger": "Rui", "smtp_auth": "yes"}
