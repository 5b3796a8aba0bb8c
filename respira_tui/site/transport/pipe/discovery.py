"""Looking for WP-CLI and a usable PHP where hosts keep them."""

import re
import shlex
import threading
from contextlib import suppress

from respira_tui.site.transport.pipe.shell import Shell

SECONDS = 20.0

# It goes to `sh` on standard input, so that no gateway can disturb its quoting.
_SCRIPT = r"""
search() {
  login_path=$("${SHELL:-sh}" -lc 'echo; echo "$PATH"' </dev/null 2>/dev/null | tail -n 1)
  aliased=$("${SHELL:-sh}" -ic 'alias wp' </dev/null 2>/dev/null | tail -n 1)
  PATH="$PATH:$login_path:$HOME/bin:$HOME/.local/bin:$HOME/.composer/vendor/bin:/usr/local/bin"
  echo "respira-alias=$aliased"
  for wp in wp wp-cli wp-cli.phar "$HOME/wp-cli.phar" "$HOME/bin/wp-cli.phar" \
      "$site/wp-cli.phar" "$site/vendor/bin/wp"; do
    wp=${given:-$wp}
    case $wp in */*) [ -f "$wp" ] ;; *) wp=$(command -v "$wp") ;; esac || continue
    echo "respira-wp=$wp"
    head -n 1 "$wp" | grep -q php && echo "respira-needs-php=yes"
    break
  done
  for php in php php-cli php8.4 php8.3 php8.2 php8.1 php8.0 php7.4 php8.5 php84 php83 php82 php81 \
      $(ls -r /usr/bin/php*-cli /usr/local/bin/php*-cli /usr/local/php*/bin/php /opt/plesk/php/*/bin/php \
        /opt/cpanel/ea-php*/root/usr/bin/php /opt/alt/php*/usr/bin/php 2>/dev/null); do
    php=$(command -v "$php") || continue
    "$php" -r 'echo PHP_SAPI, PHP_VERSION_ID >= 70400;' </dev/null | grep -q 'cli1$' || continue
    echo "respira-php=$php"
    break
  done
}
search 2>/dev/null
"""


def discover(shell: Shell, folder: str, given_wp: str) -> tuple[str, str]:
    """Shell commands for WP-CLI and for the PHP to run it with. Either may be empty."""
    site = shlex.quote(folder) if folder.startswith("/") else '"$HOME"' + shlex.quote(folder[1:])
    output = _output(shell, f"site={site}\ngiven={shlex.quote(given_wp)}\n{_SCRIPT}")
    found = dict(re.findall(r"(?m)^respira-([a-z-]+)=(.+)$", output))
    if not given_wp and (alias := re.fullmatch(r"(?:alias )?wp=(.+)", found.get("alias", ""))):
        with suppress(ValueError):
            return " ".join(shlex.split(alias[1])), ""
    wp = found.get("wp", "")
    php = found.get("php", "") if "needs-php" in found else ""
    return wp and shlex.quote(wp), php and shlex.quote(php)


def _output(shell: Shell, script: str) -> str:
    process = shell.run("sh")
    deadline = threading.Timer(SECONDS, process.kill)
    deadline.daemon = True
    deadline.start()
    try:
        with suppress(OSError):
            process.write(script.encode(errors="replace"))
        with suppress(OSError):
            process.end_input()
        output = b"".join(iter(process.read_output, b""))
        while process.read_errors():
            pass
        process.wait()
    finally:
        deadline.cancel()
    return output.decode(errors="replace")
