"""What an administrator's exports and pulled files hold of a playbook's secrets."""

import json

import pytest

from respira_tui.playbook.format.typed_secrets import MASK, masked_result
from tests.runs.scenes import PLACES, save_site

TEXT = {"type": "string"}
MAIL = {
    "id": "mail",
    "label": "Mail",
    "description": "Sets up mail.",
    "input_schema": {
        "type": "object",
        "properties": {
            "title": TEXT,
            "place": TEXT,
            "content": TEXT,
            "crm": TEXT | {"writeOnly": True},
            "api_key": TEXT | {"default": "SEKRET-default"},
            "smtp": {"type": "object", "default": {"host": "mx", "password": "SEKRET-nested"}},
        },
    },
    "steps": [
        {
            "tool": "respira_update_option",
            "capture": "saved",
            "args": {
                "option": "my_smtp",
                "value": {
                    "from": "{{input.title}}",
                    "api_key": "{{input.api_key}}",
                    "client_secret": "SEKRET-literal",
                    "acf_pro_license": "SEKRET-license",
                    "recaptcha": {"site": "SEKRET-recaptcha"},
                },
            },
        },
        {
            "tool": "respira_update_option",
            "args": {"option": "{{input.place}}", "value": "{{input.content}}"},
        },
    ],
}
RETURNS = {"low": "{{input.crm | lower}}", "smtp": "{{input.smtp}}", "text": "{{input.smtp | json}}"}
ROW = {"title": "Hello", "crm": "SEKRET-Row", "place": "maps_api_key", "content": "SEKRET-late"}


@pytest.mark.parametrize("returns", [{}, {"returns": RETURNS | {"title": "{{input.title}}"}}])
def test_no_export_holds_a_secret(wordpress, site, cli, sheet, tmp_path, returns):
    site.create(MAIL | returns)
    save_site("acme", wordpress)
    each = ("--each", sheet(f"{','.join(ROW)}\n{','.join(ROW.values())}\n"))
    group = ("--group", "clients", *(f"--arg={name}={value}" for name, value in ROW.items()))
    for how, on in ((each, {"on": wordpress}), (group, {})):
        for name, *more in (("out.json", "--preview"), ("out.csv",), ("out.json",)):
            done = cli("run", "mail", *how, "--export", name, *more, "--json", expect=0, **on)
            text = (tmp_path / name).read_text()
            assert "sekret" not in (text + done.stdout).lower()
            assert "Hello" in text
        if returns:
            result = json.loads(text)[0]["result"]
            assert (result["low"], result["smtp"]) == (MASK, {"host": "mx", "password": MASK})
    # The runs used the real values, and a lone run still returns them.
    assert "SEKRET-literal" in str(wordpress.dump())
    assert "sekret" in json.dumps(site.run("mail", ROW).result).lower()


def test_without_the_bridge_the_names_stand_in():
    result = {
        "a": "SEKRET-default",
        "b": "is SEKRET-literal",
        "c": ["SEKRET-Row"],
        "token": "new",
        "d": "Hello",
    }
    shown = {"a": MASK, "b": f"is {MASK}", "c": [MASK], "token": MASK, "d": "Hello"}
    assert masked_result(MAIL, ROW, result) == shown


def test_pull_says_which_files_hold_secrets(wordpress, site, cli):
    site.create(MAIL)
    site.create(PLACES)
    said = cli("pull", on=wordpress, expect=0).stderr
    assert "mail.json: It holds secrets in clear. Do not commit it." in said
    assert "places.json" not in said
