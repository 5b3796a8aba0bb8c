"""Schedules and the starters' test cases, with real plugins."""

import os
from pathlib import Path

from respira_tui.site import schedules
from respira_tui.starters import starters
from tests.plugins.agency import VARIABLE
from tests.plugins.shop import Shop
from tests.schedules.clock import later
from tests.starters.test_cases import FOLDER
from tests.support.playbooks import new_post, playbook

DAY = 86400
# Read now, since each test gets an environment of its own.
PLUGINS = Path(os.environ.get(VARIABLE, ""))


def test_a_sale_goes_up_and_comes_down_and_each_paid_order_starts_one_run(agency):
    shop = Shop(agency)
    site, before = shop.site, shop.seen()["products"]["Stein"]
    site.create(starters(plugins=True)["category-sale"])
    inputs = {"number": {"type": "string"}, "total": {"type": "string"}}
    site.create(playbook(new_post("Paid {{input.total}}"), inputs=inputs) | {"id": "thank"})
    schedules.add(site, playbook="thank", on="order.paid")
    args = {"category": "Mugs", "percent": 25}
    schedules.add(site, playbook="category-sale", args=args, at="+1 hour", until="+2 days")

    later(agency, DAY, at_once=4)
    assert shop.buy("MUG") == 1500
    later(agency, 2 * DAY, at_once=4)
    assert (shop.buy("MUG"), shop.seen()["products"]["Stein"]) == (2000, before)
    later(agency, 60)
    paid = site.call("respira_list_posts", {"search": "Paid", "status": "draft"}).result["posts"]
    assert sorted(post["title"] for post in paid) == ["Paid 15.00", "Paid 20.00"]
    assert [one.fault for one in schedules.listed(site).schedules] == [None, None]


def test_the_starters_pass_their_cases(cli):
    plugins = [f"--plugin={PLUGINS / slug}" for slug in ("woocommerce", "wordpress-seo", "redirection")]
    cli("test", FOLDER / "plugins", *plugins, expect=0)
