"""What a visitor sees of a site's header."""

import html
import re

import httpx

_CLASSIC = {
    "style.css": "/* Theme Name: Plain */",
    "functions.php": "<?php register_nav_menu( 'top', 'Top' );",
    "index.php": """<html><head><?php wp_head(); ?></head><body>
        <header><nav><?php wp_nav_menu( array( 'theme_location' => 'top' ) ); ?></nav></header>
        <main><?php echo esc_html( get_theme_mod( 'motto' ) ); ?></main>
        <?php wp_footer(); ?></body></html>""",
}


def visit(url):
    return httpx.get(url, follow_redirects=True).text


def header_links(wordpress, part="header"):
    """The labels on the home page, with a - for each submenu that one is in."""
    navigation = visit(wordpress.url).partition(f"<{part}")[2].partition("<nav")[2].partition("</nav")[0]
    labels, depth = [], 0
    for tag, label in re.findall(r"<(/?li)\b|<a\b[^>]*>(.*?)</a>", navigation, re.DOTALL):
        depth += {"li": 1, "/li": -1, "": 0}[tag]
        if not tag:
            labels.append("-" * (depth - 1) + html.unescape(re.sub(r"<[^>]*>", "", label)))
    return labels


def use_classic_theme(wordpress):
    """It has one menu location, `top`. The first page view saves some theme mods."""
    (folder := wordpress.content / "themes" / "plain").mkdir()
    for name, text in _CLASSIC.items():
        (folder / name).write_text(text)
    wordpress.php("switch_theme( 'plain' );")
    visit(wordpress.url)
