"""Each screen, from the key that opens it to the paint of its content."""

import os
from functools import cache
from unittest import mock

from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.sites import SavedSite
from tests.benchmarks import samples
from tests.benchmarks.screen import TimedTerminal
from tests.benchmarks.stage import PROGRAM

SETTLE = 0.4
CTRL_P, CTRL_R, CTRL_S, CTRL_T = "\x10", "\x12", "\x13", "\x14"
ABILITIES = """add_action( 'wp_abilities_api_init', function () {
    foreach ( range( 1, %d ) as $n ) {
        wp_register_ability( "shop/report-$n", array(
            'label' => "Report $n", 'description' => 'Counts orders.', 'category' => 'site',
            'execute_callback' => '__return_zero', 'permission_callback' => '__return_true',
        ) );
    }
} );"""


def visit(*steps):
    """Each step is keys, and the text that shows when they are done. The last one is timed."""

    def work(grown):
        env = grown.far.env | {"XDG_STATE_HOME": str(grown.new_folder()), "XDG_CONFIG_HOME": _config(grown)}
        with TimedTerminal([PROGRAM, "--site", grown.wordpress.path], env) as screen:
            took = screen.until("Job 0007")
            for keys, text in steps:
                screen.listen(SETTLE)
                took = screen.press(keys(grown) if callable(keys) else keys, text)
            return took

    return work


def fill(table):
    _list_and_editor(table)
    _sessions(table)
    _bulk(table)
    _other_sites(table)
    _making(table)
    _abilities(table)


def _list_and_editor(table):
    job = ("j", "event 0")
    form = job, ("\r", "^r run")
    editor = ("e", "no problems")
    table.same("Start, to the filled list", visit())
    table.same("List, to its end", visit(("G", "One post")))
    table.same("List, a key in the filter", visit(("/", "Filter"), ("9", " of "), ("9", " of ")))
    table.same("Palette", visit((CTRL_P, "Type to search")))
    table.same("Help", visit(("?", "Fill in")))
    table.same("Themes", visit(("\x1b[20~", "high-contrast")))
    table.same("Starters", visit(("a", "Add a starter")))
    table.same("Run form", visit(*form))
    table.same("Preview", visit(*form, ("Spring", "Spring"), (CTRL_T, "is coming")))
    table.grows("Run", visit(*form, ("Spring", "Spring"), (CTRL_R, "Restore")))
    table.same("Editor", visit(job, editor))
    table.grows("Editor, 20 or 200 steps, checked", visit(editor))
    table.same("Editor, its tool picker", visit(editor, ("a", "Type to search")))
    table.same("Editor, its JSON", visit(editor, ("o", "input_schema")))
    table.same("Editor, its versions", visit(editor, ("H", "No difference")))


def _sessions(table):
    def session(find, text):
        return history, ("/", "id"), (lambda grown: find(grown) + "\r", text)

    history = ("h", "admin")
    batch, page = session(lambda grown: grown.batch_session, '"Post 1"'), session(_page_edit, "{+")
    table.same("History", visit(history))
    table.same("Session of 500 or 5,000 runs", visit(*batch))
    table.grows("Session of a 0.5 or 5 MB page", visit(*page))
    table.grows("Restore dialog, 500 or 5,000 posts", visit(*batch, ("r", "takes back")))
    table.grows("Restore dialog, a 0.5 or 5 MB page", visit(*page, ("r", "takes back")))


def _bulk(table):
    checked = ("G", "One post"), ("b", "CSV"), (lambda grown: f"{grown.rows}\r", "rows checked")
    table.grows("Bulk run, 200 or 2,000 rows, checked", visit(*checked))
    table.same("Bulk run, to its last row", visit(*checked, ("G", "99")))
    table.grows("Bulk run, previewed", visit(*checked, ("p", "would run.")))
    table.grows("Bulk run, to its question", visit(*checked, ("r", "run as one session")))


def _other_sites(table):
    def group(name):
        return ("m", "Which group?"), (name, name), ("\r", "Nothing has been written")

    table.same("Sites, 20 or 200", visit(("s", "client-0")))
    table.same("Connect form", visit(("s", "client-0"), ("n", "Three ways in")))
    table.same("Group of 20 or 200 sites", visit(*group("clients")))
    table.same("Group, its members", visit(*group("clients"), ("e", "Space puts a site in")))
    table.same("Group, a key among its members", visit(*group("clients"), ("e", "Space puts"), (" ", "no")))
    table.grows("Drift, 3 sites of 100 or 1,000 playbooks", visit(*group("trio"), ("d", "Set against")))


def _making(table):
    def page(grown):
        return f"{_ordinary_page(grown)}\r"

    marking = ("P", "Make a playbook"), (page, "Words that vary")
    typed = *marking, ("harbou", "harbou"), ("r", "enter marks")
    table.grows("From a page of 50 or 500 KB", visit(*marking))
    table.same("From a page, a key", visit(*marking, ("harbou", "0 times"), ("r", "times")))
    table.grows("From a page, words marked", visit(*typed, ("\r", "Name the input"), ("\r", "places")))
    table.grows("From a page, to the editor", visit(*marking, (CTRL_S, "no problems")))


def _abilities(table):
    for grown in table.sites:
        grown.wordpress.mu_plugin("reports", ABILITIES % (grown.scale * 20))
    table.same("Abilities, 20 or 200", visit(("A", "opted in")))
    for grown in table.sites:
        grown.wordpress.mu_plugin("reports", "")


@cache
def _page_edit(grown):
    """The long page's latest session, so that no later one stands in the way of its restore."""
    return grown.call("update_page", id=grown.page, content=grown.edited_page()).session_id


@cache
def _ordinary_page(grown):
    content = samples.article(grown.scale * 50_000)
    return grown.call("create_custom_post", type="page", title="Services", content=content).result["id"]


@cache
def _config(grown):
    """A folder of settings with two groups of saved sites. Each is this site under another name."""
    folder = str(grown.new_folder())
    with mock.patch.dict(os.environ, XDG_CONFIG_HOME=folder):
        for number in range(grown.scale * 20):
            groups = ["clients", "trio"] if number < 3 else ["clients"]
            saved.add_site(SavedSite(f"client-{number:03}", str(grown.wordpress.path), groups=groups))
    return folder
