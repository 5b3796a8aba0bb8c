"""Playbooks and sites that these tests share."""

import sqlite3
from contextlib import closing

from respira_tui.site.saved import sites as saved
from respira_tui.site.saved.credentials import Credentials
from respira_tui.site.saved.sites import SavedSite

PLACES = {
    "id": "places",
    "label": "Location posts",
    "input_schema": {
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "zip_code": {"type": "string", "title": "Postcode"},
            "opens": {"type": "string", "format": "date"},
            "price": {"type": "number"},
            "staff": {"type": "integer", "minimum": 0},
            "parking": {"type": "boolean"},
            "status": {"type": "string", "enum": ["draft", "publish"], "default": "draft"},
            "parent": {"type": "integer"},
            "services": {"type": "array", "items": {"type": "string"}},
            "token": {"type": "string", "writeOnly": True},
        },
        "required": ["city"],
    },
    "steps": [
        {
            "tool": "respira_create_custom_post",
            "capture": "post",
            "args": {"type": "post", "title": "{{input.city}}", "status": "{{input.status}}"},
        },
        # A parent that does not exist fails here, after the row has written.
        {
            "tool": "respira_update_post",
            "args": {
                "id": "{{post.id}}",
                "post_parent": "{{input.parent}}",
                "meta": {"zip": "{{input.zip_code}}"},
            },
        },
    ],
    "returns": {"id": "{{post.id}}", "title": "{{post.title}}"},
}


def cities(wordpress):
    query = f"SELECT post_title FROM {wordpress.prefix}posts WHERE post_type = 'post' AND ID > 1 ORDER BY ID"
    return [row["post_title"] for row in wordpress.sql(query)]


def save_site(name, wordpress, *, group="clients", **more):
    entry = SavedSite(name, wordpress.url, user="admin", groups=[group], **more)
    return saved.add_site(entry, Credentials(wordpress.password()))


def clone(wordpress, folder):
    """A site with the same files and a database of its own. It takes milliseconds, and has no web server."""
    folder.mkdir()
    for entry in wordpress.path.iterdir():
        if entry.name != "wp-config.php":
            (folder / entry.name).symlink_to(entry)
    config = (wordpress.path / "wp-config.php").read_text()
    (folder / "wp-config.php").write_text(config.replace(str(wordpress.sqlite_file.parent), str(folder)))
    with closing(sqlite3.connect(wordpress.sqlite_file)) as original:
        original.execute("VACUUM INTO ?", [str(folder / wordpress.sqlite_file.name)])
    return folder
