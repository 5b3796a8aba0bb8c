"""Elements, themes, upkeep, sheets, review, promotion, schedules, reports, copies and test cases.

A line's name gives the size that matters to it, on the small site. An argument may be a function of the site,
which is called before the clock starts.
"""

from contextlib import ExitStack, contextmanager
from functools import cache, partial

from anyio.from_thread import start_blocking_portal

from respira_tui.site.api import new_id
from tests.agents.clients import over_stdio
from tests.benchmarks import samples
from tests.benchmarks.grown import full_name
from tests.benchmarks.measuring import seconds
from tests.benchmarks.screen import TimedTerminal
from tests.benchmarks.stage import PROGRAM, run
from tests.benchmarks.stocked import StockedSite as Site
from tests.benchmarks.stocked import sections
from tests.benchmarks.wide_agents import tool_names
from tests.benchmarks.wide_screens import CTRL_S, SETTLE


def given(value, site):
    return value(site) if callable(value) else value


def fresh(_):
    return new_id()


def commands(table):
    def add(kind, name, *words, needs=None):
        def work(site):
            given(needs, site)
            return seconds(site.far.cli, *(given(word, site) for word in words), kind="rest")

        kind(name, work)

    def file(name):
        return lambda site: site.new_folder() / name

    same, grows = partial(add, table.same), partial(add, table.grows)
    same("starters", "starters")
    grows("export, 1,000 posts as CSV", "export", file("posts.csv"))
    grows("export, 1,000 posts as a workbook", "export", file("posts.xlsx"))
    grows("import, 1,000 rows, 5% edited", "import", Site.edited_sheet)
    grows("import --preview, the same", "import", "--preview", Site.edited_sheet)

    waiting = {"needs": lambda site: site.proposals}
    same(
        "run --propose, 40 waiting",
        "run",
        "one-post",
        "--propose",
        "--arg=title=New",
        "--arg=content=Text",
        **waiting,
    )
    grows("proposals, 40 waiting", "proposals", **waiting)
    same("approve, 40 waiting", "approve", Site.new_proposal, **waiting)
    same("reject, 40 waiting", "reject", Site.new_proposal, **waiting)
    grows("proposals ID, of 40 rows", "proposals", lambda site: site.long_proposal)
    grows("approve, 40 rows", "approve", Site.new_long_proposal)
    same("review require, 1,000 users", "review", "require", "user7")
    same("review list, 1,000 users", "review", "list")
    same("review release, 1,000 users", "review", "release", "user7")

    many = {"needs": lambda site: site.schedules}
    same("schedule add, 40 schedules", "schedule", "add", "retitle", "--at=+9 days", "--arg=title=A", **many)
    grows("schedule list, 40 schedules", "schedule", "list", **many)
    same("schedule events", "schedule", "events")
    for verb in ("show", "pause", "resume", "remove"):
        same(f"schedule {verb}, 40 schedules", "schedule", verb, Site.new_schedule, **many)

    period = "--playbook=monthly", "--since", lambda site: site.since
    grows("sessions --export, 30 sessions", "sessions", *period, "--export", file("report.html"))
    grows("sessions --export, one of 20 pages", "sessions", _staged, "--export", file("report.html"))
    grows("promote --preview, 20 pages", "promote", _staged, "--to", Site.live, "--preview")
    grows("promote, 20 pages", "promote", _staged, "--to", Site.live)
    made = "--vary=name=Offer", "--output", file("made.json")
    grows("make --from-page, 240 blocks", "make", "--from-page", _page, *made)
    grows("make --from-session, 20 pages", "make", "--from-session", _staged, *made)
    table.grows("test, 2 cases", lambda site: seconds(run, [PROGRAM, "test", site.cases]))


@contextmanager
def agents(table):
    """Gives the two functions that add a tool's line, whose name begins with the tool's."""
    with start_blocking_portal() as portal, ExitStack() as stack:
        opened = {}
        for site in table.sites:
            server = over_stdio(site.wordpress, "local", "legacy", "--tools=all")
            opened[site] = stack.enter_context(portal.wrap_async_context_manager(server))
            table.covers(tool_names(portal.call(opened[site].tools)))

        def ask(site, tool, /, **args):
            return portal.call(partial(opened[site].call, full_name(tool), **args))

        def add(kind, name, needs=None, /, **args):
            def work(site):
                given(needs, site)
                values = {key: given(value, site) for key, value in args.items()}
                return seconds(ask, site, name.partition(",")[0], **values)

            kind(name, work)

        yield partial(add, table.same), partial(add, table.grows), ask


def element_tools(grows, page, size):
    def spare(site):
        site.call("insert_element", post_id=page(site), content=(text := new_id()))
        return text

    one = {"post_id": page, "identifier_value": "Offer 7"}
    grows(f"get_page_outline, {size}", post_id=page)
    grows(f"find_element, {size}", **one)
    grows(f"update_element, {size}", post_id=page, identifier_value=spare, updates=_new_text)
    every = {"identifier_type": "type", "identifier_value": "button", "all": True}
    grows(f"update_element, every button of {size}", post_id=page, **every, updates=_new_text)
    return one, spare


def tools(table):
    with agents(table) as (same, grows, ask):
        one, spare = element_tools(grows, _page, "240 blocks")
        grows("insert_element, 240 blocks", **one, content=fresh)
        grows("duplicate_element, 240 blocks", **one, updates=_new_text)
        grows("move_element, 240 blocks", post_id=_page, identifier_value=spare, position="start")
        grows("remove_element, 240 blocks", post_id=_page, identifier_value=spare)
        grows("apply_duplicate, 240 blocks", id=Site.new_copy)
        _theme_tools(same, grows)
        _upkeep_tools(same, grows)

        same("create_share_link, 10 links", post_id=lambda site: site.shared)
        grows("list_share_links, 10 links", lambda site: site.shared)
        same("revoke_share_link, 10 links", post_id=Site.new_shared)
        same("get_proposal, 40 waiting", proposal_id=lambda site: site.proposals[0], diff=True)
        same("list_proposals, 40 waiting", lambda site: site.proposals)
        same("find_object, 1,000 posts", kind="post", type="post", path="post-77")
        same("import_row, 1,000 posts", type="post", values=lambda _: {"title": new_id()})
        grows("apply_promotion, a preview of 20 pages", promotion=_promoted_back, dry_run=True)

        def cut(site):
            long = site.new("page", content=samples.article(site.scale * 50_000))
            return ask(site, "read_page", id=long)["cut"]["reply_id"]

        same("search_tools", query="change the header's colour")
        same("call_read_tool", name="respira_read_post", args={"id": 1})
        same("call_tool", name="respira_update_post", args=lambda _: {"id": 1, "title": new_id()})
        same("read_reply, a part of 50 KB", reply_id=cut, pointer="/result/content")


def _theme_tools(same, grows):
    def navigation(site):
        return site.navigation

    def footer(site):
        return sections(site.scale * 4) + samples.article(1, new_id())

    same("list_site_templates")
    grows("update_site_template, 48 blocks", id="footer", content=footer)
    grows("get_site_template, 48 blocks", id="footer")
    grows("list_site_patterns, 20 saved")
    same("get_site_pattern, 20 saved", id="twentytwentyfive/footer")
    grows("list_site_navigations, 20 links", navigation)
    grows("get_site_navigation, 20 links", id=navigation)
    grows("upsert_navigation_item, 20 links", navigation_id=navigation, label=fresh, url="/shop")
    grows("delete_navigation_item, 20 links", navigation_id=navigation, label=Site.new_link)
    grows("update_global_styles, 10 colours", settings=Site.palette)
    grows("get_global_styles, 10 colours")
    grows("update_additional_css, 200 rules", section="Rules", css=Site.css)
    grows("get_additional_css, 200 rules")


def _upkeep_tools(same, grows):
    def new(tool, **args):
        return lambda site: site.made(tool, **{key: given(value, site) for key, value in args.items()})

    comment = new("create_comment", post_id=1, author="A", author_email="a@example.test", content=fresh)
    item = new("create_menu_item", menu_id=Site.new_menu, title="Home", url="/")
    tag = {"taxonomy": "post_tag"}
    same("delete_post, 1,000 posts", id=lambda site: site.new("post"))
    same("delete_page, 1,000 posts", id=lambda site: site.new("page"))
    same("delete_custom_post, 1,000 posts", type="post", id=lambda site: site.new("post"), skip_trash=True)
    # It reads every post, to name those that show the picture.
    grows("delete_media, 1,000 posts", id=Site.new_media)
    same("delete_comment, 1,000 posts", id=comment)
    same("delete_term, 1,000 posts", **tag, id=new("create_term", **tag, name=fresh))
    same("delete_menu, 1,000 posts", id=Site.new_menu)
    same("delete_menu_item, 1,000 posts", item_id=item)
    same("create_user, 1,000 users", username=fresh, email=lambda _: f"{new_id()}@example.test")
    same("update_user, 1,000 users", id=Site.new_user, first_name="Ann")
    same("offboard_user, 1,000 users", id=Site.new_user)
    grows("update_option, one of 200 keys", option=lambda site: site.option, path="key7.label", value=fresh)


def screens(table):
    def tour(needs, *steps):
        """Each step is keys, the text that shows when they are done and, if it is timed, its line's name."""

        @cache
        def walk(site):
            given(needs, site)
            typed = [given(keys, site) for keys, *_ in steps]
            env = site.far.env | {"XDG_STATE_HOME": str(site.new_folder())}
            with TimedTerminal([PROGRAM, "--site", site.wordpress.path], env) as screen:
                screen.until("Retitle")
                took = []
                for keys, (_, text, *_) in zip(typed, steps, strict=True):
                    screen.listen(SETTLE)
                    took.append(screen.press(keys, text))
                return took

        for number, (_, _, *named) in enumerate(steps):
            for name in named:
                table.grows(name, lambda site, number=number: walk(site)[number])

    def path(name):
        return lambda site: f"\x15{site.new_folder() / name}\r"

    tour(
        lambda site: site.proposals,
        ("v", "Expires", "Review, 40 waiting"),
        ("a", "Cancel"),
        ("\t\r", "Approved", "Review, an approval among 40"),
    )
    tour(Site.new_long_proposal, ("v", "Expires"), ("G", "From a sheet", "Review, a proposal of 40 rows"))
    tour(
        lambda site: site.schedules, ("t", "New year", "Schedules, 40"), (" ", "paused", "Schedules, a pause")
    )
    tour(
        None,
        ("X", "Categories"),
        ("\r", "id, title"),
        (CTRL_S, ".xlsx"),
        (path("posts.csv"), "Wrote", "Export, 1,000 posts"),
        ("I", "Import a sheet"),
        (lambda site: f"{site.edited_sheet()}\r", "rows checked", "Import, 1,000 rows checked"),
    )
    tour(
        lambda site: site.since,
        ("j", "Monthly job"),
        ("H", "admin"),
        ("x", "from this day"),
        (lambda site: f"\x15{site.since}\r", ".html"),
        (path("report.html"), "Wrote", "Report, 30 sessions"),
    )
    tour(
        None,
        ("h", "admin"),
        ("/", "id"),
        (lambda site: f"{site.staged}\r", "Branch"),
        ("p", "which site?"),
        (lambda site: f"{site.live()}\r", "This changes", "Promotion, 20 pages compared"),
        ("\t\r", "Promoted to", "Promotion, 20 pages written"),
        ("M", "Words that vary", "From a session, 20 pages"),
    )
    tour(
        None,
        ("e", "no problems"),
        ("/", "Type to search"),
        ("identifier_value\r", "Offer 1"),
        ("\x15 ", "Offer 0", "Element picker, 240 blocks"),
    )


def _page(site):
    return site.page


def _staged(site):
    return site.staged


def _new_text(_):
    return {"text": new_id()}


def _promoted_back(site):
    """The site's own session, as if from another, so that every page is found and compared."""
    exported = site.site.request("GET", f"/sessions/{site.staged}/export")
    return exported["promotion"] | {"from": "https://staging.example.test"}
