"""A staging site and a live one, for promoting between."""

from respira_tui.jobs.promotion import Promotion
from respira_tui.site.api import new_id

_BURN_IDS = """
    for ( $count = 0; $count < 7; $count++ ) {
        $page = array( 'post_type' => 'page', 'post_title' => "Terms $count", 'post_status' => 'publish' );
        wp_insert_post( $page );
        wp_insert_term( "Only live $count", 'category' );
    }"""


class Session:
    """Calls tools on a site, all in one session."""

    def __init__(self, site):
        self.site = site
        self.id = new_id()

    def __call__(self, tool, /, **args):
        name = tool if tool.startswith("woocommerce_") else f"respira_{tool}"
        run = self.site.call(name, args, session_id=self.id)
        assert run.status == "succeeded", run.error
        return run.result

    def page(self, title, **args):
        return self("create_custom_post", **{"type": "page", "title": title, "status": "publish"} | args)

    def check(self, target, *skip):
        return Promotion(self.site, target, self.id, skip).check()

    def promote(self, target, *skip, keep=()):
        """The run on the target."""
        promotion = Promotion(self.site, target, self.id, skip, keep=keep)
        check = promotion.check()
        assert check.status == "ready", check
        run = promotion.run(promotion.arguments())
        assert run.status == "succeeded", run.error
        again = promotion.check()
        assert again.status == "nothing", again
        return run


def shift_ids(wordpress):
    """From now on, a post or term made on both sites has another id on this one."""
    wordpress.php(_BURN_IDS)


def state(wordpress):
    files = (wordpress.content / "uploads").rglob("*")
    return wordpress.dump(), {file.name: file.stat().st_size for file in files if file.is_file()}
