"""Why WP-CLI did not start the bridge, judged by what it printed."""

import re

from respira_tui.errors import ConnectError
from respira_tui.site.framing import excerpt
from respira_tui.site.saved.sites import SavedSite

# Errors that another `wp` or `php` may fix, and errors that another form of the command may fix.
PROGRAM_ERRORS = ("respira_wp_not_found", "respira_php_not_found", "respira_php_unusable")
SHELL_ERRORS = ("respira_no_folder", "respira_wp_failed", "respira_restricted_shell")

_SET_PHP = "Name a command-line PHP, 7.4 or newer, with the site's `php` setting or RESPIRA_PHP."
_SET_WP = (
    "Install WP-CLI, or give its command with the site's `wp` setting or RESPIRA_WP: `php ~/wp-cli.phar`."
)

# The first that matches is the cause: pattern, code, message, fix.
_CAUSES = (
    (
        r"YIKES|running this as root",
        "respira_root_refused",
        "WP-CLI refuses to run as root.",
        "Log in as the site's own user, or set the site's `run_as` to that user. `allow_root` also works, "
        "but uploads then belong to root, and the web server cannot change them.",
    ),
    (
        r"^sudo: |sudo: (command )?not found",
        "respira_run_as_failed",
        "Could not become the site's `run_as` user.",
        "That needs sudo without a password.",
    ),
    (
        r"sh: .*: restricted|command not allowed|sftp connections only"
        r"|account is currently not available|shell access is not enabled",
        "respira_restricted_shell",
        "This login is not allowed to run the command.",
        "Ask the host for shell access with `wp` on the PATH, or connect over REST.",
    ),
    (
        r"\bcd:.*(no such file|can't cd|not a directory|permission denied|too many arg|does not exist)",
        "respira_no_folder",
        "The site's folder cannot be entered.",
        "Check the path. Over SSH, one inside the home folder is written ssh://host/~/folder.",
    ),
    (
        r"^(Content-type: text/html|X-Powered-By: PHP)|Only CLI access|only works correctly from the command",
        "respira_php_unusable",
        "The `php` that runs WP-CLI is the CGI build, not the command-line one.",
        _SET_PHP,
    ),
    (
        r"requires PHP \d|require a PHP version|running PHP version|needs PHP 7\.4 or newer, and this is \d",
        "respira_php_unusable",
        "The PHP that runs WP-CLI is too old.",
        _SET_PHP,
    ),
    (
        r"missing the MySQL extension|could not find driver|undefined function mysqli?_",
        "respira_php_unusable",
        "The PHP that runs WP-CLI lacks the extension for the site's database.",
        _SET_PHP,
    ),
    (
        r"env: .?php.?: No such file|php[\d.-]*: (command not|not|No such file)|php: bad interpreter",
        "respira_php_not_found",
        "PHP was not found.",
        _SET_PHP,
    ),
    (
        r"APC object cache is activated",
        "respira_unshared_cache",
        "The site keeps its cache in APC, which would go on serving what the command line has changed.",
        "Connect over REST.",
    ),
    (
        r"Could not open input file|\bwp: (command )?not found",
        "respira_wp_not_found",
        "WP-CLI was not found.",
        _SET_WP,
    ),
    (
        r"not seem to be a WordPress install|No WordPress installation found|'wp-config.php' not found",
        "respira_no_wordpress",
        "There is no WordPress in that folder.",
        "Name the folder that holds wp-load.php, or a wp-cli.yml that points to it.",
    ),
    (
        r"Error establishing a database connection|Cannot select database",
        "respira_no_database",
        "WordPress cannot reach its database from the command line.",
        "Check that the database is up. If the site works in a browser, this PHP may look for "
        "another socket: set the site's `php` to the web server's version.",
    ),
    (
        r"Site '.*' not found",
        "respira_no_such_subsite",
        "This network has no site at that address.",
        "`wp site list` shows the addresses that --url takes.",
    ),
    (
        r"site you have requested is not installed",
        "respira_no_wordpress",
        "WordPress is not installed in this database.",
        "Finish its installation, or check $table_prefix in wp-config.php.",
    ),
    (
        r"Fatal error|Parse error|critical error on this website",
        "respira_wordpress_failed",
        "WordPress failed while it loaded.",
        "Repair or deactivate the plugin or theme at fault. If that is the bridge, run `respira-tui "
        "install`.",
    ),
)


def is_known(noise: str) -> bool:
    return any(re.search(pattern, noise, re.IGNORECASE | re.MULTILINE) for pattern, *_ in _CAUSES)


def explain(site: SavedSite, status: int | None, noise: str) -> ConnectError:
    # WP-CLI's own deprecation notices, on a new PHP, would crowd out the cause.
    noise = re.sub(r"(?m)^(PHP )?Deprecated: .*$", "", noise)
    data = {"status": status, "output": excerpt(noise, lines=40)}
    for pattern, code, message, hint in _CAUSES:
        if sign := re.search(rf"(?im)^.*?(?:{pattern}).*$", noise):
            return ConnectError(code, f"{message}\n{excerpt(sign[0])}", hint=hint, data=data)
    if status in (126, 127):
        code, hint = "respira_wp_not_found", _SET_WP
        message = f"WP-CLI was not found: the shell cannot run `{site.wp or 'wp'}`."
    elif status == 0:
        code, message = "respira_input_dropped", "The `wp` command ended without running the bridge."
        hint = (
            "A wrapper may be dropping its standard input (`docker exec` needs -i), or a plugin may be "
            "exiting early. Point the site's `wp` setting at WP-CLI itself, or connect over REST."
        )
    else:
        code, message = (
            "respira_wp_failed",
            f"WP-CLI ended with status {status} before the bridge had started.",
        )
        hint = "Run `wp option get home` in the site's folder to see whether WP-CLI works there."
    return ConnectError(code, f"{message}\n{excerpt(noise)}".strip(), hint=hint, data=data)


def never_started(seconds: float, noise: str) -> ConnectError:
    return ConnectError(
        "respira_wp_hangs",
        f"WP-CLI did not start the bridge within {seconds:.0f} seconds.\n{excerpt(noise)}".strip(),
        hint="A wrapper may be waiting for an answer or holding back its input, or the database may "
        "be stuck. "
        "Try `wp option get home` in the site's folder.",
    )
