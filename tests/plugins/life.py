"""What goes on at a site between a run and its restore, and what a visitor reads in a page's <head>."""

import html
import re

import httpx

from respira_tui.errors import RespiraError
from tests.plugins.agency import run_cron, visit
from tests.support.edit_locks import close_editors
from tests.support.playbooks import restore

TOGETHER = ("agency", "redis")
_COOKIES = """
    delete_transient( 'pll_activation_redirect' );
    $cookie = fn( $scheme ) => wp_generate_auth_cookie( 1, time() + 600, $scheme );
    return array( AUTH_COOKIE => $cookie( 'auth' ), LOGGED_IN_COOKIE => $cookie( 'logged_in' ) );"""
_ORDER = """
    if ( function_exists( 'wc_create_order' ) ) {
        $product = new WC_Product_Simple();
        $product->set_props( array( 'name' => 'Spoon', 'regular_price' => '2' ) );
        $product->save();
        $order = wc_create_order();
        $order->add_product( $product );
        $order->payment_complete();
    }"""


class Calls:
    """Calls tools, and previews each write first. Restoring takes them all back, newest first."""

    def __init__(self, wordpress, kind="rest", **options):
        self.wordpress = wordpress
        self.site = wordpress.connect(kind, **options)
        self.sessions = []
        self.last = self.preview = None

    def __call__(self, tool, /, **args):
        tool = f"respira_{tool}"
        writes = not re.search("_(get|read|list)_", tool)
        if writes:
            self.preview = self.site.preview_call(tool, args)
            assert self.preview.status == "succeeded", self.preview.error
        self.last = self.site.call(tool, args)
        assert self.last.status == "succeeded", self.last.error
        if writes and self.preview.changes:
            self.sessions.append(self.last.session_id)
        return self.last.result

    def changes_nothing(self, tool, /, **args):
        self(tool, **args)
        return not self.preview.changes and not list(self.site.all_changes(self.last.session_id))

    def refused(self, tool, /, **args):
        """The error, which a preview gives too."""
        errors = []
        for attempt in (self.site.preview_call, self.site.call):
            try:
                errors.append(attempt(f"respira_{tool}", args).error)
            except RespiraError as error:
                errors.append(error)
        assert all(errors), (args, errors)
        assert errors[0].code == errors[1].code
        return errors[1]

    def diff(self):
        """The last call's changes: each object's fields, as (before, after)."""
        return {
            change.label: {field.name: (field.before, field.after) for field in change.fields}
            for change in self.site.all_changes(self.last.session_id)
        }

    def restore_after_a_day(self, *addresses, edited=()):
        live_a_day(self.wordpress, *addresses, edited=edited)
        while self.sessions:
            assert restore(self.site, self.sessions.pop()).conflicts == []


def site_named(with_plugins, name):
    """One plugin alone, by its slug, or the agency site without or with Redis."""
    return with_plugins(redis=name == "redis") if name in TOGETHER else with_plugins(name)


def live_a_day(wordpress, *addresses, edited=()):
    """Page views, wp-admin with the edit screens of the `edited` posts, an order, cron and the job queue."""
    for address in addresses:
        visit(wordpress, address)
    cookies = wordpress.php(_COOKIES)
    for screen in ("", "edit.php?post_type=page", *(f"post.php?action=edit&post={id}" for id in edited)):
        page = httpx.get(f"{wordpress.url}/wp-admin/{screen}", cookies=cookies, timeout=120, trust_env=False)
        assert page.status_code < 400, screen
    close_editors(wordpress)
    wordpress.php(_ORDER)
    run_cron(wordpress)


def head(wordpress, address):
    """The tags that search engines read."""
    page = visit(wordpress, address)
    assert page.status_code == 200, (address, page.status_code, page.headers.get("location"))
    text = page.text.partition("</head>")[0]

    def first(pattern):
        found = re.search(pattern, text)
        return html.unescape(found[1]).replace(wordpress.url, "") if found else None

    links = re.findall(r'<link rel="alternate" href="([^"]*)" hreflang="([a-z]{2})"', text)
    return {
        "title": first(r"<title>(.*?)</title>"),
        "description": first(r'<meta name="description" content="([^"]*)"'),
        "canonical": first(r'<link rel="canonical" href="([^"]*)"'),
        "noindex": "noindex" in (first(r"""<meta name=.robots. content=["']([^"']*)""") or ""),
        "hreflang": {language: link.replace(wordpress.url, "") for link, language in links},
    }


def answer(wordpress, address):
    """The status, and where a redirect leads."""
    page = visit(wordpress, address)
    return page.status_code, page.headers.get("location", "").replace(wordpress.url, "")
