"""A playbook that drafts pages like an existing one."""

import json
import re
from contextlib import suppress
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.files import MAX_BYTES
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_object
from respira_tui.playbook.making.marking import visible_text
from respira_tui.playbook.making.original import Call, Original

CREATE = "respira_create_custom_post"

# Meta that is specific to one post, or is regenerated from its content.
_OWN_META = re.compile(
    r"_(edit_|wp_old_|wp_trash_|wp_desired_|oembed_|respira)|_(thumbnail_id|pingme|encloseme)$|.*canonical"
    r"|_elementor_(css|page_assets|element_cache|controls_usage)"
)


def from_page(post: dict[str, Any], create_schema: Schema) -> Original:
    """`post` is a read tool's result. The slug is left to WordPress, which makes it from the new title."""
    meta = {
        key: value
        for key, value in get_object(post, "meta").items()
        if not _OWN_META.match(key) and value != ""
    }
    if isinstance(meta.get("_elementor_data"), str):
        # As a structure, a quote in a value cannot break it.
        with suppress(ValueError):
            meta["_elementor_data"] = json.loads(meta["_elementor_data"])
    taxonomies = get_object(post, "taxonomies")
    copied = {
        **{
            key: post.get(key)
            for key in ("content", "excerpt", "post_parent", "featured_media", "categories", "tags")
        },
        "taxonomies": {
            name: ids for name, ids in taxonomies.items() if ids and name not in ("category", "post_tag")
        },
        "meta": meta,
    }
    args = {"type": post["type"], "status": "draft", "title": post["title"]}
    args |= {key: value for key, value in copied.items() if value}
    if len(json.dumps(args, ensure_ascii=False).encode()) > MAX_BYTES:
        message = f"This {post['type']} is larger than {MAX_BYTES >> 20} MB, the limit for a playbook."
        raise RespiraError("respira_limit_exceeded", message)
    title = visible_text(post["title"]) or f"{post['type']} {post['id']}"
    original = Original(
        f"New {post['type']} like {title}",
        f"Drafts a {post['type']} like “{title}”.",
        [Call(CREATE, args, create_schema, "page")],
        {"id": "{{page.id}}", "url": "{{page.link}}"},
    )
    if local := [
        key for key in ("post_parent", "featured_media", "categories", "tags", "taxonomies") if key in args
    ]:
        original.remarks.append(
            f"It has this site's ids in {', '.join(local)}. Change them for another site."
        )
    return original
