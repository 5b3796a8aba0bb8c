"""Serves a throwaway agency site on loopback, for trying things by hand: `python -m tests.plugins`."""

import os
import shlex
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from respira_tui.demo.wordpress import ADMIN
from tests.plugins.agency import AgencyServers, build, plugins_folder


def main():
    try:
        folder = plugins_folder()
    except LookupError as missing:
        sys.exit(str(missing))
    os.environ["WP_CLI_ALLOW_ROOT"] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="agency-") as root,
        AgencyServers(lambda name: Path(tempfile.mkdtemp(prefix=name, dir=root))) as servers,
    ):
        print("# Installing the site…", flush=True)
        wordpress = build(servers, folder)
        for name, value in ({"RESPIRA_SITE": wordpress.url} | wordpress.env).items():
            print(f"export {name}={shlex.quote(value)}")
        print(f"# Through WP-CLI: --site {wordpress.path}")
        print(f"# In a browser: {wordpress.url}/wp-admin/, as {ADMIN} with {wordpress.admin_password}")
        print(f"# Cron runs only when asked: wp --path={wordpress.path} cron event run --due-now")
        print("# Ctrl+C stops the site and deletes it.", flush=True)
        signal.pause()


main()
