"""A WordPress that lasts for one command, to check and test playbooks on."""

import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from respira_tui.demo.daemon import free_port
from respira_tui.demo.parts import fetch_parts
from respira_tui.demo.wordpress import LocalWordPress, write_wp_command
from respira_tui.errors import RespiraError
from respira_tui.site.api import Site
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.targets import open_site

# What a person would do in these plugins' set-up screens.
_SET_UP = {
    "redirection": ("redirection", "database", "install"),
    "woocommerce": ("option", "update", "woocommerce_coming_soon", "no"),
}


@contextmanager
def throwaway_site(plugins: Sequence[Path] = (), *, served: bool = False) -> Iterator[Site]:
    """`plugins` are folders of unpacked plugins, to activate in that order."""
    parts = fetch_parts()
    with ExitStack() as running:
        root = Path(running.enter_context(tempfile.TemporaryDirectory(prefix="respira-tui-")))
        # Some plugins die when they are loaded from OPcache's files.
        wp_command = write_wp_command(root / "bin", parts, opcache=not plugins)
        wordpress = LocalWordPress(root, parts, wp_command, free_port())
        wordpress.copy_wordpress(link=True)
        wordpress.configure({})
        wordpress.install("Test Site")
        wordpress.activate_bridge()
        for folder in map(Path.resolve, plugins):
            _activate(wordpress, folder)
        if served:
            running.callback(wordpress.serve().stop)
        settings = SavedSite("test", str(wordpress.path), wp=shlex.quote(str(wp_command)), allow_root=True)
        yield running.enter_context(open_site(settings, client="cli"))


def _activate(wordpress: LocalWordPress, folder: Path) -> None:
    link = wordpress.content / "plugins" / folder.name
    if link.exists():
        raise RespiraError("respira_demo_wp", f"The site already has a plugin named {folder.name}.")
    link.symlink_to(folder)
    wordpress.wp("plugin", "activate", folder.name)
    # Its post types need their addresses, and many plugins finish installing on their next load.
    wordpress.wp("rewrite", "flush")
    if folder.name in _SET_UP:
        wordpress.wp(*_SET_UP[folder.name])
