"""Products' saves killed at random moments on the agency site. KILLS sets how many."""

import random

from respira_tui.site.api import new_id
from tests.plugins.shop import Shop
from tests.plugins.test_woocommerce import woo
from tests.sessions.test_kills import HERE, KILLS, killed
from tests.support.playbooks import playbook, restore

WORK = playbook(
    *(
        woo("create_product", name=f"Cup {n}", sku=f"CUP-{n}", regular_price=5, status="publish")
        for n in range(3)
    ),
    woo("upsert_product", sku="MUG", regular_price=30, stock_quantity=0),
    woo("upsert_product", sku="PEN", regular_price=4),
)
ROWS = (
    "SELECT * FROM wp_postmeta ORDER BY meta_id",
    "SELECT * FROM wp_term_relationships ORDER BY 1, 2",
    "SELECT * FROM wp_wc_product_meta_lookup ORDER BY 1",
    "SELECT object_id, permalink, breadcrumb_title FROM wp_yoast_indexable WHERE object_sub_type = 'product' ORDER BY 1",
)


def test_a_killed_run_leaves_the_shop_as_it_was_once_restored(agency):
    shop = Shop(agency)
    agency.mu_plugin("killer", (HERE / "killer.php").read_text())
    shop.site.create(WORK)

    def state():
        return shop.seen(), [agency.db.query(query).fetchall() for query in ROWS]

    before = state()
    moments = killed(agency, 0, lambda doomed: doomed.run(WORK["id"], {}, run_id="complete"))
    restore(shop.site, "complete")
    assert state() == before
    # From the third product on, whose parts are expected.
    for moment in random.Random(moments).sample(range(moments * 6 // 10, moments - 40), KILLS):
        run_id = new_id()
        killed(agency, moment, lambda doomed, run_id=run_id: doomed.run(WORK["id"], {}, run_id=run_id))
        restore(shop.site, run_id)
        assert state() == before, moment
