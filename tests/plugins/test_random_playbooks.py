"""Random playbooks on the agency site, over every write tool of its plugins. PLAYBOOKS sets how many at least."""

import base64
import itertools
import os
import re

import pytest

from tests.plugins.agency import visit
from tests.plugins.shop import Shop
from tests.sessions.test_random_playbooks import HOSTILE, Author, run_and_take_back, wrap
from tests.support.checked import png
from tests.support.playbooks import run, step

PLAYBOOKS = int(os.environ.get("PLAYBOOKS", 4))
PICTURE = base64.b64encode(png(40, 40)).decode()
# The tools of WordPress itself that these plugins listen to.
CORE_TOOLS = re.compile(
    r"respira_((create|update|upsert)_(custom_post|post|page|term)|upload_media|find_replace)$"
)
# What people enter. The other tables hold what plugins derive from it, their queues and their logs.
ENTERED = (
    "posts",
    "postmeta",
    "terms",
    "termmeta",
    "term_taxonomy",
    "term_relationships",
    "redirection_items",
)
DERIVED_META = re.compile(r"_price$|product_count_|_elementor_(css|migrations_state)")
SENSIBLE = {
    "regular_price": [50, "61.50", 99.999],
    "sale_price": [1, "2.25"],
    "amount": [1, 2.5],
    "weight": [0.25],
    "date_on_sale_to": ["2040-01-31"],
    "date_expires": ["2040-01-31"],
    "attributes": [{"Size": ""}, {"Size": "M"}],
    "sku": ["MUG", "STEIN-S", "NEW", "Néw'1"],
    "fields": [{"seats": 4}, {"related": [1]}],
    "post_id": [2],
    "source_id": [1, 2],
    "target_language": ["fr"],
    "from": ["/old/", "/é'x/"],
    "to": ["/sample-page/"],
    "find": ["Hello", "Mug"],
}


class ShopAuthor(Author):
    """Knows what a schema cannot say, such as that a price is a number. It gives few arguments, since each may be refused."""

    def value(self, schema, name, siblings):
        if name in SENSIBLE:
            return self.rng.choice(SENSIBLE[name])
        if properties := schema.get("properties"):
            kept = {
                *schema.get("required", []),
                "post_id",
                *self.rng.sample(list(properties), min(8, len(properties))),
            }
            schema = schema | {"properties": {key: rule for key, rule in properties.items() if key in kept}}
        return super().value(schema, name, siblings)


@pytest.mark.timeout(0)
@pytest.mark.parametrize("redis", [False, True], ids=["plain", "redis"])
def test_restore_and_its_undo_bring_back_the_rows_and_what_visitors_see(with_plugins, redis):
    shop = Shop(with_plugins(redis=redis))
    wordpress, site = shop.wordpress, shop.site
    run(site, step("upload_media", file=PICTURE, filename="old.png"))
    shop.call("create_coupon", code="old", amount=1)
    shop.call(
        "update_product", id=shop.ids["STEIN"], attributes={"Size": ["S", "M", "L"]}, description=HOSTILE[0]
    )

    def state():
        pages = [visit(wordpress, address) for address in ("/hello-world/", "/sample-page/", "/old/")]
        seen = [
            (page.status_code, re.findall(r"<title>.*?</title>|<link[^>]*hreflang[^>]*>", page.text))
            for page in pages
        ]
        seen.append(shop.seen())
        tables = wordpress.dump()
        entered = {
            name: [row for row in tables[f"wp_{name}"] if not DERIVED_META.match(row.get("meta_key", ""))]
            for name in ENTERED
        }
        for row in entered["redirection_items"]:
            del row["last_count"], row["last_access"]
        return entered | {"seen": seen}

    writers = [tool for tool in site.catalogue.tools if tool.writes]
    untried = [tool for tool in writers if re.search("woocommerce|acf|redirect|translation", tool.name)]
    tools = untried + [tool for tool in writers if CORE_TOOLS.match(tool.name)]
    author = ShopAuthor(site, PICTURE, seed=f"{redis} {os.environ.get('SEED', '')}")
    for number in itertools.count():
        if number >= PLAYBOOKS and not untried:
            break
        assert number < PLAYBOOKS + 20, f"These never ran: {[tool.name for tool in untried]}"
        chosen = author.rng.sample(untried, min(3, len(untried)))
        chosen += author.rng.choices(tools, k=5 - len(chosen))
        definition = wrap([author.step(tool) for tool in chosen])
        if run_and_take_back(site, definition, state, "Long text. " * 1000):
            untried = [tool for tool in untried if tool not in chosen]
