"""A site with plenty of what each feature works on. Most of it is made when it is first used."""

import csv
import json
from functools import cached_property

from respira_tui.site import proposals, schedules
from respira_tui.site.api import new_id
from tests.benchmarks import samples
from tests.benchmarks.grown import SizedSite
from tests.benchmarks.stage import PROGRAM, run
from tests.elements.pages import card, container, heading, page, paragraph
from tests.support.checked import PNG
from tests.support.playbooks import playbook, step
from tests.support.two_sites import Session, shift_ids

RETITLE = playbook(
    step("update_post", id=1, title="{{input.title}}"),
    inputs={"title": {"type": "string"}},
    id="retitle",
    label="Retitle",
)


def sections(count):
    """Twelve blocks each, up to four deep."""
    return page(
        *(
            page(heading(f"Offer {n}"), samples.article(400, n), container("columns", card("A"), card("B")))
            for n in range(count)
        )
    )


class StockedSite(SizedSite):
    def __init__(self, servers, scale):
        super().__init__(servers, scale, servers.far_site())
        self._servers = servers
        self.wordpress.php("switch_theme( 'twentytwentyfive' );")
        self.site.create(RETITLE)
        self.site.create(RETITLE | {"id": "monthly", "label": "Monthly job"})
        self.site.create(samples.ONE_POST)
        self.page = self.new("page", content=sections(scale * 20))
        pick = step("update_element", post_id=self.page, identifier_value="Offer 1", updates={"text": "New"})
        self.site.create(playbook(pick, id="a-pick", label="A pick"))
        self._add_many(self.new("post", content=samples.BODY), "Post", scale * 1000)
        self._add_many(self._insert("wp_block", samples.BODY), "Pattern", scale * 20)
        user = {
            "ID": "100 + seq",
            "user_login": "CONCAT('user', seq)",
            "user_email": "CONCAT(seq, '@a.test')",
        }
        self._copy("wp_users", "ID = 1", scale * 1000, user)

    def _insert(self, kind, content):
        post = {"post_type": kind, "post_content": content, "post_status": "publish"}
        return self.wordpress.php("return wp_insert_post( $post );", post=post)

    def _add_many(self, post, title, count):
        names = {"post_title": f"CONCAT('{title} ', seq)", "post_name": f"LOWER(CONCAT('{title}-', seq))"}
        self._copy("wp_posts", f"ID = {post}", count, names | {"ID": "NULL"})

    def new_user(self):
        return self.made("create_user", username=(name := new_id()), email=f"{name}@example.test")

    def new_media(self):
        return self.made("upload_media", file=PNG, filename="dot.png")

    def new_menu(self):
        return self.made("create_menu", name=new_id())

    def new_copy(self):
        copy = self.made("create_page_duplicate", original_id=self.page)
        self.call("insert_element", post_id=copy, content=new_id())
        return copy

    def new_link(self):
        self.call(
            "upsert_navigation_item",
            label=(label := new_id()),
            url=f"/{label}",
            navigation_id=self.navigation,
        )
        return label

    def new_proposal(self):
        return proposals.propose(
            self.site, playbook="one-post", args={"title": "New", "content": samples.BODY}
        ).proposal_id

    def new_schedule(self):
        return schedules.add(self.site, playbook="retitle", cron="0 9 1 1 *", args={"title": "New year"}).id

    def new_long_proposal(self):
        rows = samples.rows(self.scale * 40)
        return proposals.propose(self.site, playbook="one-post", rows=rows, reason="From a sheet").proposal_id

    def new_shared(self):
        self.call("create_share_link", post_id=(draft := self.new("post", status="draft")))
        return draft

    @cached_property
    def long_proposal(self):
        return self.new_long_proposal()

    @cached_property
    def proposals(self):
        return [self.new_proposal() for _ in range(self.scale * 40)]

    @cached_property
    def schedules(self):
        return [self.new_schedule() for _ in range(self.scale * 40)]

    @cached_property
    def since(self):
        """A day since which the playbook `monthly` has run many times."""
        for _ in range(self.scale * 30):
            self.site.run("monthly", {"title": new_id()})
        return "2020-01-01"

    @cached_property
    def shared(self):
        """A draft, among many that have a share link."""
        drafts = [self.new_shared() for _ in range(self.scale * 10)]
        return drafts[0]

    @cached_property
    def navigation(self):
        link = '<!-- wp:navigation-link {"label":"Link %d","url":"/%d"} /-->'
        content = page(*(link % (n, n) for n in range(self.scale * 20)))
        return self._insert("wp_navigation", content)

    @cached_property
    def option(self):
        value = {f"key{n}": {"label": f"Setting {n}", "on": True} for n in range(self.scale * 200)}
        self.wordpress.php("update_option( 'settings', $value );", value=value)
        return "settings"

    def palette(self):
        colours = ({"slug": f"c{n}", "name": new_id(), "color": "#123456"} for n in range(self.scale * 10))
        return {"color": {"palette": list(colours)}}

    def css(self):
        return "\n".join(f".rule-{n} {{ content: '{new_id()}'; margin: 0 }}" for n in range(self.scale * 200))

    def edited_sheet(self):
        """Freshly exported, with a new title in every twentieth row."""
        self.far.cli("export", file := self.new_folder() / "posts.csv", kind="local")
        with file.open(newline="", encoding="utf-8-sig") as lines:
            rows = list(csv.DictReader(lines))
        for row in rows[::20]:
            row["title"] = new_id()
        return samples.write_csv(file, rows)

    @cached_property
    def cases(self):
        folder = self.new_folder()
        case = {"inputs": {"title": "Spring"}, "changes": 1, "pages": [{"path": "/", "shows": ["Spring"]}]}
        cases = [case | {"name": f"Case {n}"} for n in range(self.scale * 2)]
        (folder / "retitle.json").write_text(json.dumps(RETITLE))
        (folder / "retitle.test.json").write_text(json.dumps({"cases": cases}))
        return folder

    @cached_property
    def staged(self):
        """A session of new pages, each with a picture and a link to the one before it."""
        session, link, picture = Session(self.site), "/", None
        for n in range(self.scale * 20):
            if n % 20 == 0:
                picture = session("upload_media", file=PNG, filename=f"branch-{n}.png")["id"]
            content = page(sections(2), paragraph(f'<a href="{link}">Nearby</a>'))
            link = session.page(f"Branch {n}", content=content, featured_media=picture, meta={"zip": n})[
                "link"
            ]
        return session.id

    @cached_property
    def _live(self):
        far = self._servers.far_site()
        shift_ids(far.wordpress)
        far.wordpress.save()
        run([PROGRAM, "site", "add", f"live-{self.scale}", far.spec("rest")], env=far.env)
        self.far.env["RESPIRA_SITE"] = self.far.spec("rest")  # so that its password is not sent to that site
        return far

    def live(self):
        """The name of a saved site to which nothing has been promoted."""
        self._live.wordpress.reset()
        return f"live-{self.scale}"
