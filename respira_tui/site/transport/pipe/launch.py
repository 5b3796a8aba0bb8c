"""The command line that starts WP-CLI, and other ways to write it for hosts that refuse the first."""

import hashlib
import re
import shlex
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from respira_tui.errors import ConnectError, RespiraError
from respira_tui.paths import cache_dir
from respira_tui.site.bundle import PLUGIN_FOLDER
from respira_tui.site.private_json import read_json, write_json
from respira_tui.site.saved.sites import SavedSite
from respira_tui.site.transport.pipe import faults
from respira_tui.site.transport.pipe.discovery import discover
from respira_tui.site.transport.pipe.shell import Shell

# Some gateways pass a command through two shells. This is valid PHP after one and after two: its
# first statement is then the string '\'PHP_EOL' or the constant \PHP_EOL, and does nothing.
BOOTSTRAP = r'''"'\'PHP_EOL';eval(fgets(STDIN));#'"'''


class CommandForm(NamedTuple):
    wp: str
    php: str
    # cd: enter the folder, so that its wp-cli.yml counts. path: --path, for shells that allow only `wp`.
    # twice: cd, quoted for a gateway that strips one layer.
    style: str = "cd"


class Launcher:
    def __init__(self, site: SavedSite, shell: Shell, folder: str) -> None:
        self._site = site
        self._shell = shell
        self._folder = folder
        self._plain = CommandForm(site.wp or "wp", site.php)
        key = repr((site.target, site.ssh_config, site.wp, site.php)).encode(errors="replace")
        self._cache_file = cache_dir() / "launch" / f"{hashlib.sha256(key).hexdigest()[:32]}.json"
        self._lock = threading.Lock()
        self._failures: dict[CommandForm, ConnectError] = {}
        self.form = self._cached = self._load_form()

    def command(self, form: CommandForm, task: str) -> str:
        site = self._site

        def word(text: str) -> str:
            return shlex.quote(shlex.quote(text)) if form.style == "twice" else shlex.quote(text)

        words = [form.wp]
        if form.php:
            words = [form.php, f'"$(command -v {form.wp})"' if re.fullmatch(r"[\w-]+", form.wp) else form.wp]
        if site.run_as:
            words[:0] = ["sudo", "-n", "-u", word(site.run_as), "--"]
        if site.allow_root:
            words.append("--allow-root")
        if site.url:
            words.append(word(f"--url={site.url}"))
        if task == "install":
            words.append(f"--skip-plugins={PLUGIN_FOLDER}")
        if self._folder and form.style == "path":
            words.append(word(f"--path={self._folder.removeprefix('~/')}"))
        elif self._folder not in ("", "~"):
            home, rest = ("~/", self._folder[2:]) if self._folder.startswith("~/") else ("", self._folder)
            words[:0] = ["cd", home + word(rest), "&&"]
        return " ".join([*words, "eval", BOOTSTRAP])

    def worked(self, form: CommandForm) -> None:
        with self._lock:
            self._failures.clear()
            if form != self._cached:
                self._cached = form
                # If the cache is not writable, the next start searches again.
                with suppress(RespiraError):
                    write_json(self._cache_file, form._asdict())

    def failed(self, form: CommandForm, status: int | None, noise: str) -> None:
        """Move on to a form that may do better, or raise what went wrong."""
        with self._lock:
            fault = self._failures[form] = faults.explain(self._site, status, noise)
            untried = (other for other in self._alternatives(form, fault) if other not in self._failures)
            if other := next(untried, None):
                self.form = other
                return
            informative = _most_informative(list(self._failures.values()))
            self._failures.clear()
            self.form = self._cached
            raise informative

    def _alternatives(self, form: CommandForm, fault: ConnectError) -> Iterator[CommandForm]:
        if fault.code in faults.PROGRAM_ERRORS:
            wp, php = discover(self._shell, self._folder, self._site.wp)
            yield CommandForm(self._site.wp or wp or form.wp, self._site.php or php, form.style)
        if fault.code == "respira_input_dropped" and form.php:
            # PHP only printed `wp`, so that is a shell script. WP-CLI's own takes PHP from this variable.
            yield CommandForm(f"env WP_CLI_PHP={form.php} {form.wp}", "", form.style)
        if fault.code in faults.SHELL_ERRORS and self._site.kind == "ssh" and self._folder:
            if any(shlex.quote(text) != text for text in (self._folder.lstrip("~"), self._site.url) if text):
                yield form._replace(style="twice")
            if fault.code != "respira_no_folder":
                yield form._replace(style="path")
        yield self._plain

    def _load_form(self) -> CommandForm:
        with suppress(RespiraError, TypeError):
            return CommandForm(**{key: str(value) for key, value in read_json(self._cache_file).items()})
        return self._plain


def _most_informative(failures: list[ConnectError]) -> ConnectError:
    """The error of the form that got furthest. Shell errors from later forms would mislead."""
    shell_errors = [fault for fault in failures if fault.code in faults.SHELL_ERRORS]
    further = [fault for fault in failures if fault.code not in faults.SHELL_ERRORS + faults.PROGRAM_ERRORS]
    return further[0] if further else shell_errors[0] if failures[-1] in shell_errors else failures[-1]
