"""Block markup for the element tools' tests."""

import base64

from tests.support.checked import png

_ALL_PATTERNS = """
    $patterns = array();
    foreach ( glob( get_theme_root() . '/*/patterns/*.php' ) as $file ) {
        ob_start();
        include $file;
        $patterns[ basename( dirname( $file, 2 ) ) . '/' . basename( $file ) ] = ob_get_clean();
    }
    return $patterns;"""


def block(name, html, attributes=""):
    return f"<!-- wp:{name} {attributes}{' ' if attributes else ''}-->\n{html}\n<!-- /wp:{name} -->"


def paragraph(text):
    return block("paragraph", f"<p>{text}</p>")


def heading(text, level=2):
    attributes = f'{{"level":{level}}}' if level != 2 else ""
    return block("heading", f'<h{level} class="wp-block-heading">{text}</h{level}>', attributes)


def buttons(*labels):
    links = (f'<a class="wp-block-button__link wp-element-button" href="/buy">{text}</a>' for text in labels)
    inner = page(*(block("button", f'<div class="wp-block-button">{link}</div>') for link in links))
    return block("buttons", f'<div class="wp-block-buttons">{inner}</div>')


def container(name, *children, attributes=""):
    return block(name, f'<div class="wp-block-{name}">{page(*children)}</div>', attributes)


def page(*blocks):
    return "\n\n".join(blocks)


def card(title):
    picture = block("image", '<figure class="wp-block-image"><img src="/old.png" alt=""/></figure>')
    return container("column", picture, heading(title, 3), buttons("Buy"))


PRICES = page(
    heading("Our prices"),
    paragraph('It&#8217;s <a href="/terms">cheap</a> &amp; good'),
    container("columns", card("Basic"), card("Pro")),
    heading("Contact"),
    container(
        "group", paragraph("<strong>Call us</strong>"), attributes='{ "metadata":{"name":"Footnote"} }'
    ),
    block("html", '<iframe src="https://example.test/map"></iframe>'),
)


def add_page(wordpress, content, **columns):
    code = "return wp_insert_post( wp_slash( $columns ) );"
    defaults = {
        "post_type": "page",
        "post_status": "publish",
        "post_title": "Prices",
        "post_content": content,
    }
    return wordpress.php(code, columns=defaults | columns)


def content_of(wordpress, post_id):
    return wordpress.php("return get_post( $id )->post_content;", id=post_id)


def add_picture(site, width=1200, height=400, **more):
    file = base64.b64encode(png(width, height)).decode()
    return site.call("respira_upload_media", {"file": file, "filename": "new.png", **more}).result["id"]


def bundled_patterns(wordpress):
    """Every pattern of every theme that comes with WordPress, by file."""
    return wordpress.php(_ALL_PATTERNS)
