"""A playbook that drafts pages like an existing one."""

import json
import re
from contextlib import suppress
from typing import Any

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.files import MAX_BYTES
from respira_tui.playbook.format.models import Schema
from respira_tui.playbook.format.pointers import get_list, get_object
from respira_tui.playbook.making.marking import visible_text
from respira_tui.playbook.making.original import Call, Original

CREATE = "respira_create_custom_post"

# Meta that is specific to one post, or is regenerated from its content.
_OWN_META = re.compile(
    r"_(edit_|wp_old_|wp_trash_|wp_desired_|oembed_|respira)|_(thumbnail_id|pingme|encloseme)$|.*canonical"
    r"|_elementor_(css|page_assets|element_cache|controls_usage)"
)
_COPIED = (
    *("content", "excerpt", "post_parent", "menu_order", "featured_media", "categories", "tags"),
    *("template", "sticky", "custom_css", "language"),
)


def from_page(post: dict[str, Any], create_schema: Schema) -> Original:
    """`post` is a read tool's result. The slug is left to WordPress, which makes it from the new title."""
    accepted, remarks = get_object(create_schema, "properties"), list[str]()
    meta = _meta(post, get_object(accepted, "meta", "properties"), remarks)
    copied = {key: post.get(key) for key in _COPIED} | {
        "format": post.get("format") != "standard" and post.get("format"),
        "taxonomies": _taxonomies(post, get_object(accepted, "taxonomies", "properties"), remarks),
        "meta": meta,
        "meta_rows": [key for key in get_list(post, "meta_rows") if key in meta],
    }
    # A new page is closed to both; what a new post is depends on the site's settings.
    for key in ("comment_status", "ping_status"):
        copied[key] = (post["type"], post.get(key)) != ("page", "closed") and post.get(key)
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
        remarks=remarks,
    )
    if post.get("password"):
        args["password"] = ""
        original.calls[0].links["password",] = "{{input.password}}"
        original.inputs["password"] = {"type": "string", "minLength": 1, "writeOnly": True}
        remarks.append("The original has a password, so each run asks for one.")
    return original


def _meta(post: dict[str, Any], registered: Schema, remarks: list[str]) -> dict[str, Any]:
    meta = {}
    for key, value in get_object(post, "meta").items():
        # A registered key that is missing takes its default, which may not be blank.
        if _OWN_META.match(key) or (value == "" and key not in registered):
            continue
        if key == "_wp_page_template" and (post.get("template") or value == "default"):
            continue
        if '"__PHP_Incomplete_Class_Name":' in json.dumps(value):
            remarks.append(f"The meta {key} is left out: it holds a PHP object.")
        else:
            meta[key] = value
    if isinstance(meta.get("_elementor_data"), str):
        # As a structure, a quote in a value cannot break it.
        with suppress(ValueError):
            meta["_elementor_data"] = json.loads(meta["_elementor_data"])
    return meta


def _taxonomies(post: dict[str, Any], assignable: Schema, remarks: list[str]) -> dict[str, Any]:
    # These have arguments of their own, and a new page is no translation of what the original translates.
    apart = ["category", "post_tag", "post_format"]
    apart += ["language", "post_translations"] if post.get("language") else []
    terms = {name: ids for name, ids in get_object(post, "taxonomies").items() if ids and name not in apart}
    if internal := [name for name in terms if name not in assignable]:
        remarks.append(f"Its terms in {', '.join(internal)} are left out: no step can assign them.")
    return {name: ids for name, ids in terms.items() if name in assignable}
