"""Small changes to much text, on a site without plugins."""

import itertools
from functools import partial

from tests.benchmarks import samples
from tests.benchmarks.measuring import compare, in_turns, peers_heading, seconds


def replace(servers):
    far = servers.far_site(plugin=False)
    query = far.wordpress.db.query
    body = samples.BODY.replace("'", "''")
    query(
        "INSERT IGNORE INTO wp_posts (post_author, post_date, post_title, post_name, post_content)"
        " SELECT 1, '2020-01-01' + INTERVAL seq HOUR, CONCAT('Post number ', seq), CONCAT('post-', seq),"
        f" CONCAT('{body}', IF(seq % 20, '', '<p>Made by Acme Works.</p>')) FROM seq_1_to_20000"
    )
    renames = itertools.cycle(itertools.permutations(("Acme Works", "Apex Studio")))

    def ours(old, new):
        args = (f"--arg=find={old}", f"--arg=replace={new}", "--arg=max_objects=1000")
        far.cli("call", "respira_find_replace", *args, kind="local")

    def measure(work):
        old, new = next(renames)
        took = seconds(work, old, new)
        assert (
            query(f"SELECT COUNT(*) FROM wp_posts WHERE INSTR(post_content, '{new}')").fetchone()[0] == 1000
        )
        return took

    works = {"product": ours, "peer": partial(far.wp, "search-replace")}
    took = in_turns({name: partial(measure, work) for name, work in works.items()}, servers.repeats or 5)
    peers_heading("A name in 1,000 of 20,000 posts, on the server")
    compare("Cold `call` : `wp search-replace`", took["product"], took["peer"], 1 / 2)


PARTS = {"replace": replace}
