"""The connect form's fields, and converting their values to a site."""

import re
from dataclasses import replace
from typing import Any

from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import put
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite


def _text(title: str, description: str, **more: Any) -> Schema:
    return {"type": "string", "title": title, "description": description, **more}


def _advanced(title: str, description: str, **more: Any) -> Schema:
    return _text(title, description, **more) | {"x-advanced": True}


_ADDRESS = {
    "target": _text("Address", "https://example.com, ssh://user@host/path, or a folder on this machine")
}
_NAME = {"name": _text("Save as", "A short name for next time. Left empty, it comes from the address.")}
_REST = {
    "user": _text("Login", "Your WordPress user name."),
    "password": _text(
        "App password", "Make one in wp-admin, under Users › Profile › Application Passwords.", writeOnly=True
    ),
    **_NAME,
    "basic_auth": _advanced("Password wall", "user:password, for a site behind Basic auth.", writeOnly=True),
    "ca_file": _advanced("CA file", "A private certificate authority, in PEM.", format="file"),
    "allow_http": _advanced("Allow plain HTTP", "Sends the password unencrypted.", type="boolean"),
    "vendor": _advanced("Respira's plugin", "The site runs that, not the bridge.", type="boolean"),
}
_VENDOR = {key: rule for key, rule in _REST.items() if key != "user"} | {
    "password": _text("API key", "From the plugin's settings in wp-admin.", writeOnly=True)
}
_LOCAL = {
    "user": _text("Act as", "A WordPress login. Left empty, the first administrator."),
    **_NAME,
    "url": _advanced("Subsite", "Which site of a multisite, by its address."),
    "wp": _advanced("WP-CLI command", "Where it is not plain `wp`."),
    "php": _advanced("PHP", "The PHP that runs WP-CLI, if the default one does not work."),
    "run_as": _advanced("System user", "A user to become with sudo."),
    "allow_root": _advanced("Allow root", "Lets WP-CLI run as root.", type="boolean"),
}
_SSH = _LOCAL | {
    "ssh_key": _advanced("SSH key", "A private key, where your SSH config names none.", format="file"),
    "ssh_jump": _advanced("Jump host", "A host to go through, as for `ssh -J`."),
    "ssh_config": _advanced("SSH config", "Another file than ~/.ssh/config.", format="file"),
}
_FIELDS = {"rest": _REST, "ssh": _SSH, "local": _LOCAL}
_SECRETS = ("password", "basic_auth")


def target_of(values: dict[str, Any]) -> str:
    """The address with its scheme, which people leave out."""
    typed = str(values.get("target", "")).strip()
    if "://" in typed or typed.startswith(("/", "~", ".")):
        return typed
    return f"ssh://{typed}" if "@" in typed else f"https://{typed}"


def schema_for(values: dict[str, Any]) -> Schema:
    kind = SavedSite("", target_of(values)).kind
    if kind == "rest" and values.get("vendor"):
        return {"type": "object", "properties": _ADDRESS | _VENDOR, "required": ["target"]}
    required = ["target", "user"] if kind == "rest" else ["target"]
    return {"type": "object", "properties": _ADDRESS | _FIELDS[kind], "required": required}


def with_defaults(schema: Schema, defaults: dict[str, str]) -> Schema:
    for key in defaults.keys() & schema["properties"].keys():
        schema = put(schema, ("properties", key, "default"), defaults[key])
    return schema


def values_of(site: SavedSite) -> dict[str, Any]:
    return {key: value for key in _ADDRESS | _FIELDS[site.kind] if (value := getattr(site, key, None))}


def site_from(values: dict[str, Any], base: SavedSite | None) -> SavedSite:
    """`base` is the site being edited, whose groups and values stay."""
    blank = SavedSite("", target_of(values))
    asked = _FIELDS[blank.kind]
    settings = {key: getattr(blank, key) for key in _REST | _SSH if key not in _SECRETS}
    settings |= {key: values[key] for key in asked if key in settings and values.get(key)}
    settings = {key: value.strip() if isinstance(value, str) else value for key, value in settings.items()}
    site = replace(base or blank, target=blank.target, **settings)
    # Saved passwords are looked up by name, and must not follow the name to another address.
    same = base is not None and (base.name, base.target) == (site.name, site.target)
    return site if same else replace(site, secrets_in="")


def credentials_from(values: dict[str, Any]) -> Credentials | None:
    asked = schema_for(values)["properties"]
    return Credentials(**{key: values.get(key, "") for key in _SECRETS if key in asked}) or None


def name_for(site: SavedSite, taken: set[str]) -> str:
    if site.kind == "local":
        stem = site.target.rstrip("/").rpartition("/")[2]
    else:
        stem = re.split(r"[/:]", site.target.partition("://")[2].rpartition("@")[2])[0].removeprefix("www.")
    stem = re.sub(r"[^\w.-]+", "-", stem).strip(".-")[:56] or "site"
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
