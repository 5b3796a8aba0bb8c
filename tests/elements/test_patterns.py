"""The element tools on every pattern of the bundled themes, and their work in the real block editor."""

import re

from tests.elements.pages import (
    PRICES,
    add_page,
    add_picture,
    block,
    bundled_patterns,
    container,
    content_of,
    page,
)
from tests.support.block_editor import blocks_in_editor
from tests.support.checked import AWKWARD, playbook

MARKDOWN = """# Title

Some *text* with a [link](https://example.test/?a=1&b=2), `code` and 1 < 2.

- One
  1. Inner
- Two

> Quoted
>
> Twice

![A picture](https://example.test/a.png "Its title")

| Left | Right |
|:--|--:|
| a | **b** |

```html
<p>[gallery] &amp;</p>
```

---
"""
TEXT = f'{AWKWARD} <em>1 < 2</em>\n<a href="/x?a&amp;b">link</a> --> [x]'
COLORS = {"textColor": "accent-1", "backgroundColor": "#abc"}
MARKS = {"className": "one two", "anchor": "here", "metadata": {"name": 'A --> "name"'}}
# Types that no pattern has.
RARE = page(
    block("code", '<pre class="wp-block-code"><code>a</code></pre>'),
    block("verse", '<pre class="wp-block-verse">a</pre>'),
    block("preformatted", '<pre class="wp-block-preformatted">a</pre>'),
    block("pullquote", '<figure class="wp-block-pullquote"><blockquote><p>a</p></blockquote></figure>'),
    block("details", '<details class="wp-block-details"><summary>a</summary></details>'),
    block(
        "media-text",
        '<div class="wp-block-media-text is-stacked-on-mobile"><figure class="wp-block-media-text__media">'
        '<img src="/a.png" alt=""/></figure><div class="wp-block-media-text__content"></div></div>',
        '{"mediaType":"image"}',
    ),
    block(
        "file",
        '<div class="wp-block-file"><a href="/a.zip">a</a>'
        '<a href="/a.zip" class="wp-block-file__button wp-element-button" download>Get</a></div>',
        '{"id":77,"href":"/a.zip"}',
    ),
    block(
        "cover",
        '<div class="wp-block-cover has-parallax"><div class="wp-block-cover__image-background has-parallax"'
        ' style="background-position:50% 50%;background-image:url(/a.png)"></div><span aria-hidden="true"'
        ' class="wp-block-cover__background has-background-dim-100 has-background-dim"></span>'
        '<div class="wp-block-cover__inner-container"></div></div>',
        '{"url":"/a.png","hasParallax":true}',
    ),
    container("group"),
)


def each(kind, **args):
    return {"identifier_type": "type", "identifier_value": kind, "all": True, **args}


def changed_part(old, new):
    def shared(one, other):
        pairs = enumerate(zip(one, other, strict=False))
        return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))

    start = shared(old, new)
    end = shared(old[start:][::-1], new[start:][::-1])
    return old[start : len(old) - end], new[start : len(new) - end]


def test_changing_one_element_of_any_pattern_changes_no_other_byte(wordpress, site):
    patterns = list(bundled_patterns(wordpress).values())
    insert = "fn ( $text ) => wp_insert_post( wp_slash( array( 'post_content' => $text ) ) )"
    ids = wordpress.php(f"return array_map( {insert}, $patterns );", patterns=patterns)
    read = ("get_page_outline", {"post_id": "{{item}}"}, {"for_each": ids, "capture": "pages"})
    site.create(playbook("outlines", read))
    edits = []
    for post_id, outline in zip(ids, site.read("outlines", {}).result["pages"], strict=True):
        elements = outline["elements"]
        texts = [one for one in elements if one["type"] in ("paragraph", "heading", "button") and one["text"]]
        updates = {"text": "§", "drop_links": True} if texts else {"attributes": {"metadata": {"name": "§"}}}
        edits.append({"id": post_id, "path": (texts or elements)[-1]["path"], "updates": updates})
    args = {"post_id": "{{item.id}}", "identifier_type": "path", "identifier_value": "{{item.path}}"}
    step = ("update_element", args | {"updates": "{{item.updates}}"}, {"for_each": "{{input.edits}}"})
    site.create(playbook("each-pattern", step, inputs={"edits": {"type": "array"}}))
    before = wordpress.dump()

    run = site.run("each-pattern", {"edits": edits})

    assert run.error is None
    assert len(patterns) > 150
    saved = wordpress.php("return array_map( fn ( $id ) => get_post( $id )->post_content, $ids );", ids=ids)
    for old, new, edit in zip(patterns, saved, edits, strict=True):
        gone, added = changed_part(old, new)
        assert added == "§" if "text" in edit["updates"] else "§" in added
        assert not re.search(r"<!--|-->|</(p|h\d|div)>", gone + added), (gone, added)
    assert site.restore(run.session_id).status == "restored"
    assert wordpress.dump() == before


def test_the_block_editor_finds_no_block_invalid(wordpress, site, tmp_path):
    wordpress.php("switch_theme( 'twentytwentyfive' );")
    picture = add_picture(site, alt='A "new" one')
    # A block whose text comes from elsewhere would be refused.
    original = page(*bundled_patterns(wordpress).values(), RARE).replace('"bindings"', '"unbound"')
    original = original.replace('wp:cover {"url"', 'wp:cover {"metadata":{"name":"Photo"},"url"')
    untouched, edited, small = (add_page(wordpress, text) for text in (original, original, PRICES))
    broken = add_page(wordpress, block("heading", "<p>Not a heading</p>"))
    media = {"media_id": picture}
    described = media | {"alt": f"{AWKWARD} [x]"}
    updates = {
        "paragraph": {"text": TEXT, "attributes": {"align": "right", "fontSize": "large"} | COLORS | MARKS},
        "heading": {"text": AWKWARD, "url": "/h", "attributes": {"level": 4, "textAlign": "center"} | COLORS},
        "button": {"text": AWKWARD, "url": "/b?a&b", "attributes": {"linkTarget": "_blank"} | COLORS | MARKS},
        "image": media | {"text": TEXT, "url": "/i", "attributes": {"align": "wide", "sizeSlug": "medium"}},
        "media-text": media | {"url": "/m"},
        "file": media,
        "group": {"attributes": {"textColor": "#123456", "align": "full"} | MARKS},
        "column": {"attributes": {"backgroundColor": "base"}},
        "quote": {"attributes": {"citation": "Someone"}},
        "navigation-link": {"text": "A & B", "url": "/n"},
    } | {
        kind: {"text": TEXT}
        for kind in ("list-item", "code", "verse", "preformatted", "pullquote", "details")
    }
    holders = ("cover", "media-text", "details", "quote", "list")
    steps = [
        *(
            ("update_element", each(kind, post_id=edited, updates=given | {"drop_links": True}))
            for kind, given in updates.items()
        ),
        *(("insert_element", each(kind, post_id=edited, content="In", position="end")) for kind in holders),
        ("update_element", each("Photo", identifier_type="admin_label", post_id=edited, updates=described)),
        ("remove_element", each("separator", post_id=edited)),
        ("insert_element", {"post_id": small, "content": "{{input.text | markdown}}"}),
        ("insert_element", {"post_id": small, "content": "<h3>Plain</h3>\n<p>HTML</p>\n\nand text"}),
        ("insert_element", {"post_id": small, "content": "Go", "as": "button", "url": "/go"}),
        ("insert_element", {"post_id": small, "content": "A caption", "media_id": picture}),
        ("duplicate_element", each("column", post_id=small)),
        ("remove_element", each("image", post_id=small, nth=1)),
        ("move_element", each("button", post_id=small, position="end", target_container_path="4")),
    ]
    site.create(playbook("every-edit", *steps, inputs={"text": {"type": "string"}}))
    assert site.run("every-edit", {"text": MARKDOWN}).error is None

    opened, before, after, control = blocks_in_editor(wordpress, [small, untouched, edited, broken], tmp_path)

    assert [one["valid"] for one in control] == [False]
    invalid = [one["html"] for one in opened + before + after if not one["valid"]]
    assert not invalid, "\n".join(invalid)
    assert len(opened) == content_of(wordpress, small).count("<!-- wp:")
    assert {"core/table", "core/code", "core/quote", "core/list-item"} < {one["name"] for one in opened}
    # The editor takes a class that it does not expect for a custom one, and calls the block valid.
    classes = [
        {name for one in blocks for name in one["attributes"].get("className", "").split()}
        for blocks in (before, opened + after)
    ]
    assert classes[1] - classes[0] <= {"one", "two", "language-html", "has-text-align-right"}
    images = [one["attributes"] for one in after if one["name"] == "core/image"]
    assert {(one["id"], one["url"].rpartition("/")[2], one["href"]) for one in images} == {
        (picture, "new-300x100.png", "/i")
    }
    assert {one["attributes"]["level"] for one in after if one["name"] == "core/heading"} == {4}
