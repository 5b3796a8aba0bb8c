"""Everyday work on the agency site. It needs the real plugins."""

import itertools
import os
import time
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import StdioServerParameters

from respira_tui.demo.wordpress import ADMIN
from tests.agents.clients import connected
from tests.benchmarks import samples
from tests.benchmarks.measuring import compare, in_turns, peers_heading, seconds
from tests.benchmarks.stage import WAYS

WRITES = 20
LOOP = """
    $file = fopen( '%s', 'r' );
    fgetcsv( $file );
    while ( list( $title, $content ) = fgetcsv( $file ) ) { %s }"""
NEW_PAGE = """
    $page = array( 'post_type' => 'page', 'post_title' => $title, 'post_content' => $content );
    wp_insert_post( wp_slash( $page ) );"""
NEW_PRODUCT = """
    $product = new WC_Product_Simple();
    $product->set_props( array( 'name' => $title, 'description' => $content, 'regular_price' => '10' ) );
    $product->set_status( 'draft' );
    $product->save();"""


def small_writes(servers):
    far, numbers = servers.agency, itertools.count()
    post = far.core("/wp/v2/posts", {"title": "A post", "content": samples.BODY, "status": "publish"})["id"]
    slowest = {}

    def measure(name, write):
        titles = [f"Title {next(numbers)}" for _ in range(WRITES)]
        took = [seconds(write, title) for title in titles]
        assert _column(far, post, "post_title") == titles[-1]
        slowest.setdefault(name, []).append(max(took))
        return sum(took)

    peers_heading(f"{WRITES} changes of a title, one after another")
    for kind, way in (("local", "on the server"), ("ssh", "over SSH")):
        program, *args = map(str, far.command("mcp", "--tools=all", kind=kind))
        server = connected(
            StdioServerParameters(command=program, args=args, env=os.environ | far.env), "legacy"
        )
        with start_blocking_portal() as portal, portal.wrap_async_context_manager(server) as agent:
            portal.call(agent.tools)
            works = {
                "product": lambda title: portal.call(
                    partial(agent.call, "respira_update_post", id=post, title=title)
                ),
                "peer": lambda title, near=kind == "local": far.core(
                    f"/wp/v2/posts/{post}", {"title": title}, near=near
                ),
            }
            slowest.clear()
            took = in_turns(
                {name: partial(measure, name, work) for name, work in works.items()}, servers.repeats or 3
            )
        compare(f"MCP {way} : core REST", took["product"], took["peer"], 1 / 2)
        compare("The slowest call of each", max(slowest["product"][1:]), max(slowest["peer"][1:]), 1)


def new_things(servers):
    far = servers.agency
    kinds = {
        "pages": (("respira_create_custom_post", "--arg=type=page"), ("title", "content"), NEW_PAGE),
        "products": (
            ("woocommerce_create_product", "--arg=regular_price=10"),
            ("name", "description"),
            NEW_PRODUCT,
        ),
    }
    numbers, file = itertools.count(), servers.folder() / "rows.csv"

    def measure(work, columns, count):
        rows = [(f"Thing {n}", samples.article(1600, n)) for n in itertools.islice(numbers, count)]
        samples.write_csv(file, [dict(zip(columns, row, strict=True)) for row in rows])
        before, took = far.count_posts(), seconds(work)
        assert far.count_posts() == before + count
        return took

    peers_heading("New drafts, the whole process on the server")
    for name, (call, columns, code) in kinds.items():
        works = {
            "product": partial(far.cli, "call", *call, "--arg=status=draft", "--each", file, kind="local"),
            "peer": partial(far.wp, f"--user={ADMIN}", "eval", LOOP % (file, code)),
        }
        few = in_turns(
            {who: partial(measure, work, columns, 100) for who, work in works.items()}, servers.repeats or 3
        )
        compare(f"100 {name} : a bare loop in `wp eval`", few["product"], few["peer"], 1.3)
        many = {who: measure(work, columns, 1000) for who, work in works.items()}
        compare(f"1,000 {name}, timed once : the same", many["product"], many["peer"], 1.3)
        compare(f"1,000 {name} : 100", many["product"], few["product"], 10)


def one_block(servers):
    far, numbers = servers.agency, itertools.count(1)
    heading = '<!-- wp:heading -->\n<h2 class="wp-block-heading">Offer 0</h2>\n<!-- /wp:heading -->'
    content = "\n\n".join((samples.article(250_000, 1), heading, samples.article(250_000, 2)))
    page = far.core("/wp/v2/pages", {"title": "Long", "content": content, "status": "publish"})["id"]
    opened = {kind: far.connect(kind) for kind in WAYS}

    def ours(site, old, new):
        site.call(
            "respira_update_element", {"post_id": page, "identifier_value": old, "updates": {"text": new}}
        )

    def core(old, new):
        text = far.core(f"/wp/v2/pages/{page}&context=edit")["content"]["raw"]
        far.core(f"/wp/v2/pages/{page}", {"content": text.replace(f">{old}<", f">{new}<")})

    def measure(work):
        number = next(numbers)
        took = seconds(work, f"Offer {number - 1}", f"Offer {number}")
        assert _column(far, page, "post_content") == content.replace("Offer 0", f"Offer {number}")
        # After a run, a connection may start a spare process, which would slow the next contender.
        time.sleep(1)
        return took

    works = {kind: partial(ours, site) for kind, site in opened.items()} | {"peer": core}
    took = in_turns({name: partial(measure, work) for name, work in works.items()}, servers.repeats or 5)
    peers_heading("One heading of a 500 KB page")
    for kind, way in WAYS.items():
        compare(f"Open {way} : reading and writing it through core REST", took[kind], took["peer"], 1 / 3)
        opened[kind].close()


def _column(far, post, name):
    return far.wordpress.db.query(f"SELECT {name} FROM wp_posts WHERE ID = {post}").fetchone()[0].decode()


PARTS = {"writes": small_writes, "block": one_block, "new": new_things}
