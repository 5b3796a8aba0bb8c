"""A site with years of content. At scale 10: 1,000 playbooks, 100,000 posts and 10,000 sessions."""

import json
import random

from respira_tui.site.api import new_id
from tests.benchmarks import samples
from tests.support.playbooks import run_rows


class SizedSite:
    """A site whose content is `scale` times that of the smallest."""

    def __init__(self, servers, scale, far):
        self.scale = scale
        self.far = far
        self.wordpress = self.far.wordpress
        self.folder = servers.folder()
        self.new_folder = servers.folder
        self.site = self.wordpress.connect("local")

    def call(self, tool, **args):
        run = self.site.call(full_name(tool), args)
        assert run.status == "succeeded", run.error
        return run

    def made(self, tool, **args):
        return self.call(tool, **args).result["id"]

    def new(self, kind, **args):
        return self.made(
            "create_custom_post", **{"type": kind, "title": new_id(), "status": "publish"} | args
        )

    def _copy(self, table, where, count, changes):
        """Adds `count` copies of some rows. `changes` are SQL, in which `seq` counts from 1."""
        query = self.wordpress.db.query
        columns = [column.decode() for column, *_ in query(f"SHOW COLUMNS FROM {table}")]
        values = (changes[c].replace("seq", "n.seq") if c in changes else f"t.{c}" for c in columns)
        source = f"(SELECT * FROM {table} WHERE {where}) t, seq_1_to_{count} n"
        query(f"INSERT INTO {table} SELECT {', '.join(values)} FROM {source}")


def full_name(tool):
    return tool if tool.startswith(("woocommerce_", "playbook_")) else f"respira_{tool}"


class GrownSite(SizedSite):
    def __init__(self, servers, scale):
        super().__init__(servers, scale, servers.far_site())
        self._add_playbooks()
        self._add_content()
        self._add_sessions()
        self.upload = self.folder / "report.pdf"
        self.upload.write_bytes(b"%PDF-1.4\n" + random.Random(0).randbytes(scale * 2 * 2**20))
        self.rows = samples.write_csv(self.folder / "rows.csv", samples.rows(scale * 200))

    def edited_page(self):
        """The long page, with a word changed in every hundredth sentence, differently each time."""
        word, sentences = new_id(), self.page_text.split(". ")
        return ". ".join(f"{text} {word}" if n % 100 == 0 else text for n, text in enumerate(sentences))

    def _add_playbooks(self):
        self.playbooks = self.new_folder()
        for definition in map(samples.ordinary_playbook, range(self.scale * 100)):
            self.site.create(definition)
            (self.playbooks / f"{definition['id']}.json").write_text(json.dumps(definition))
        self.site.create(samples.ONE_POST)
        self.site.create(samples.long_playbook(self.scale * 20))

    def _add_content(self):
        self.post = self.call("create_custom_post", type="post", title="A post", content=samples.BODY).result[
            "id"
        ]
        self.page_text = samples.article(self.scale * 520_000)
        self.page = self.call("create_custom_post", type="page", title="Long", content=self.page_text).result[
            "id"
        ]
        posts, number = self.scale * 10_000, "1000 + seq"
        common = {"ID": number, "post_title": "CONCAT('Post ', seq)", "post_name": "CONCAT('post-', seq)"}
        dated = dict.fromkeys(("post_date", "post_date_gmt"), "'2015-01-01' + INTERVAL seq HOUR")
        # A tenth are pages, and a tenth media.
        kinds = {
            "post_type": "ELT(LEAST(seq % 10 + 1, 3), 'page', 'attachment', 'post')",
            "post_status": "IF(seq % 10 = 1, 'inherit', 'publish')",
            "post_mime_type": "IF(seq % 10 = 1, 'image/png', '')",
        }
        self._copy("wp_posts", f"ID = {self.post}", posts, common | dated | kinds)
        query = self.wordpress.db.query
        query(
            f"INSERT INTO wp_postmeta SELECT NULL, {number}, 'sku', CONCAT('sku-', seq) FROM seq_1_to_{posts}"
        )
        files = "ID, '_wp_attached_file', CONCAT('2015/01/scan-', ID - 1000, '.png')"
        query(f"INSERT INTO wp_postmeta SELECT NULL, {files} FROM wp_posts WHERE post_type = 'attachment'")
        query(
            "INSERT IGNORE INTO wp_term_relationships SELECT ID, 1, 0 FROM wp_posts WHERE post_type = 'post'"
        )
        tag = {"term_id": number, "name": "CONCAT('Tag ', seq)", "slug": "CONCAT('tag-', seq)"}
        self._copy("wp_terms", "term_id = 1", posts // 10, tag)
        tag = {"term_taxonomy_id": number, "term_id": number, "taxonomy": "'post_tag'", "count": "0"}
        self._copy("wp_term_taxonomy", "term_id = 1", posts // 10, tag)
        self._copy(
            "wp_comments", "comment_ID = 1", posts // 10, {"comment_ID": number, "comment_post_ID": number}
        )

    def _add_sessions(self):
        """Copies of one real run's records, and then three more real sessions."""
        run = self.site.run("job-0000", {"name": "Spring", "city": "Lyon"})
        count, name = self.scale * 1000, "LEFT(MD5(seq), 16)"
        (number,) = self.wordpress.db.query("SELECT MAX(number) FROM wp_respira_tui_sessions").fetchone()
        self._copy(
            "wp_respira_tui_sessions", f"number = {number}", count, {"number": "1000 + seq", "id": name}
        )
        self._copy("wp_respira_tui_log", f"session = {number}", count, {"session": "1000 + seq", "run": name})
        self.run_session = run.session_id
        self.page_session = self.call("update_page", id=self.page, content=self.edited_page()).session_id
        self.batch_session = new_id()
        run_rows(
            self.site, self.site.playbook("one-post"), self.batch_session, samples.rows(self.scale * 500)
        )
        tables = ", ".join(name.decode() for (name,) in self.wordpress.db.query("SHOW TABLES"))
        self.wordpress.db.query(f"ANALYZE TABLE {tables}")
