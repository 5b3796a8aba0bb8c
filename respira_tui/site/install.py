"""Making the bridge an active plugin of a site."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from respira_tui import __version__
from respira_tui.errors import RespiraError
from respira_tui.site.bundle import PLUGIN_FOLDER, bridge_files
from respira_tui.site.transport.pipe.connection import PipeConnection

if TYPE_CHECKING:
    from respira_tui.site.api import Site


@dataclass(frozen=True)
class Installed:
    version: str
    previous: str | None  # the version that was there before
    folder: str  # on the server; unknown, so empty, over REST


def install(site: "Site") -> Installed:
    """Install or update the bridge, and activate it. Over REST, only repair its tables."""
    if isinstance(site.connection, PipeConnection):
        reply = site.connection.install()
        site.known_info = None
        return Installed(reply["version"], reply["previous"], reply["folder"])
    try:
        if site.info.bridge == __version__:
            if site.info.user.can_manage:
                site.repair()
            return Installed(__version__, __version__, "")
    except RespiraError as error:
        if error.code not in ("respira_bridge_missing", "respira_protocol_mismatch"):
            raise
    raise RespiraError(
        "respira_install_needs_upload",
        "WordPress does not take a plugin's files over REST.",
        hint="Run `respira-tui install --zip bridge.zip`, and upload that in wp-admin under Plugins, "
        "Add Plugin. "
        "Or install over SSH: --site ssh://user@host/path.",
    )


def write_zip(path: Path) -> None:
    """The plugin as wp-admin's upload form takes it."""
    try:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in bridge_files():
                entry = zipfile.ZipInfo(f"{PLUGIN_FOLDER}/{name}")
                entry.external_attr = 0o100644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    except OSError as error:
        raise RespiraError("respira_bad_file", f"Cannot write {path}: {error.strerror}.") from error
