"""Playbooks and site conditions that the UI's tests share."""

from contextlib import contextmanager

from respira_tui.starters import starters
from tests.support.waiting import php_wait

CASE_STUDY = starters()["case-study-create"]


def playbook(playbook_id, label, *steps, inputs=(), **more):
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in inputs}}
    return {
        "id": playbook_id,
        "label": label,
        "description": f"{label}, in one go.",
        "input_schema": schema | {"required": list(inputs)},
        "steps": list(steps),
    } | more


def create(title, capture=None, **args):
    step = {
        "tool": "respira_create_custom_post",
        "args": {"type": "post", "title": title, "status": "draft"} | args,
    }
    return step | ({"capture": capture} if capture else {})


def update(post_id=1, **args):
    return {"tool": "respira_update_post", "args": {"id": post_id, **args}}


def tagline(text):
    return {"tool": "respira_update_option", "args": {"option": "blogdescription", "value": text}}


REBRAND = playbook(
    "rebrand",
    "Rebrand",
    update(
        title="Hello from {{input.name}}",
        content="<!-- wp:paragraph -->\n<p>Welcome to {{input.name}}. This is your first post. "
        "Edit or delete it, then start writing!</p>\n<!-- /wp:paragraph -->",
    ),
    create("{{input.name}} is here", "post"),
    tagline("Home of {{input.name}}"),
    inputs=["name"],
    returns={"post_id": "{{post.id}}"},
)


def titles(wordpress):
    rows = wordpress.sql(
        f"SELECT post_title FROM {wordpress.prefix}posts WHERE post_type = 'post' ORDER BY ID"
    )
    return [row["post_title"] for row in rows]


def retitle(wordpress, title, post_id=1):
    wordpress.php("wp_update_post( array( 'ID' => $id, 'post_title' => $title ) );", id=post_id, title=title)


def add_gate(wordpress):
    """Returns a context manager, inside which saving a post titled Two waits.

    Add it before connecting: a WP-CLI process keeps the plugins that it started with.
    """
    gate = wordpress.root / "gate"
    wordpress.mu_plugin(
        "gate",
        f"""add_filter( 'wp_insert_post_data', function ( $data ) {{
            if ( 'Two' === $data['post_title'] ) {{
                {php_wait(f"! file_exists( '{gate}' )")}
            }}
            return $data;
        }} );""",
    )

    @contextmanager
    def held():
        gate.touch()
        try:
            yield
        finally:
            gate.unlink()

    return held
