"""WP-CLI's configuration files: their @aliases, and where they say that WordPress is."""

import os
import re
import shlex
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote

from respira_tui.errors import RespiraError
from respira_tui.site.saved.sites import SavedSite

PROJECT_FILES = ("wp-cli.local.yml", "wp-cli.yml")


def aliases() -> dict[str, tuple[Path, Any]]:
    """Each alias with the file that defines it. A project's aliases hide the user's."""
    user_file = Path(os.environ.get("WP_CLI_CONFIG_PATH") or Path.home() / ".wp-cli/config.yml")
    nearest = (folder / name for folder in (Path.cwd(), *Path.cwd().parents) for name in PROJECT_FILES)
    found: dict[str, tuple[Path, Any]] = {}
    for file in (user_file, next(filter(os.path.isfile, nearest), None)):
        if file and os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises in a forbidden folder
            found |= _aliases_in(file, ())
    return found


def from_alias(name: str) -> SavedSite:
    known = aliases()
    if name not in known:
        near = get_close_matches(name, known, n=1)
        hint = (
            f"Did you mean {near[0]}?" if near else "Aliases come from wp-cli.yml and ~/.wp-cli/config.yml."
        )
        raise RespiraError("respira_unknown_site", f"There is no WP-CLI alias {name}.", hint=hint)
    file, entry = known[name]
    if isinstance(entry, list):
        # WP-CLI would hand standard input to the group's first site only.
        raise RespiraError(
            "respira_alias_group",
            f"{name} is a group of sites.",
            hint=f"Name one of them: {', '.join(map(str, entry))}.",
            data={"members": entry},
        )
    if not isinstance(entry, dict) or not all(isinstance(value, str) for value in entry.values()):
        raise RespiraError("respira_bad_file", f"{name} in {file} must hold settings such as ssh and path.")
    return _site(name, file, entry)


def names_a_path(file: Path) -> bool:
    return bool(_read(file).get("path"))


def _site(name: str, file: Path, entry: dict[str, str]) -> SavedSite:
    ssh, path = entry.get("ssh", "").removeprefix("ssh:").removeprefix("//"), entry.get("path", "")
    wp = ""
    if re.match(r"(docker|docker-compose|docker-compose-run|vagrant):", ssh):
        target, wp = str(file.parent), f"{os.environ.get('RESPIRA_WP') or 'wp'} {shlex.quote(name)}"
    elif ssh:
        host, folder = re.split(r"(?=[/~])|$", ssh, maxsplit=1)
        folder = path if path.startswith(("/", "~")) else "/".join(filter(None, (folder or "~", path)))
        target = f"ssh://{host}/{quote(folder.removeprefix('/'))}"
    else:
        target = entry.get("http") or str(file.parent / os.path.expanduser(path))  # noqa: PTH111
    return SavedSite(
        name,
        target,
        user=entry.get("user", ""),
        url=entry.get("url", ""),
        wp=wp,
        ssh_key=entry.get("key", ""),
        ssh_jump=entry.get("proxyjump", ""),
    )


def _aliases_in(file: Path, heirs: tuple[Path, ...]) -> dict[str, tuple[Path, Any]]:
    config = _read(file)
    found = {}
    if isinstance(config.get("_"), dict) and (inherited := config["_"].get("inherit")):
        parent = (file.parent / str(inherited)).resolve()
        if parent not in heirs:
            found = _aliases_in(parent, (*heirs, parent))
    return found | {key: (file, entry) for key, entry in config.items() if key.startswith("@")}


def _read(file: Path) -> dict[str, Any]:
    import yaml

    try:
        # WP-CLI's parser lets a bare word start with @, and takes tabs. YAML does neither.
        text = file.read_text(encoding="utf-8-sig").expandtabs(4)
        text = re.sub(r"(?m)(^\s*(?:-\s+)?|[\[,]\s*)(@[\w.-]+)", r'\1"\2"', text)
        config = yaml.load(text, yaml.BaseLoader)
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise RespiraError("respira_bad_file", f"Cannot read {file}: {error}") from error
    return config if isinstance(config, dict) else {}
