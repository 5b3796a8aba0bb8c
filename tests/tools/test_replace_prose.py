"""Find and replace changes what visitors read, and leaves the machinery."""

import html
import json
import random
import re
from html.parser import HTMLParser
from unicodedata import category, normalize

import httpx

from tests.support.stand_ins import stand_in
from tests.tools.test_find_replace import put, stored

SAME = None
IMAGE = '<img src="/wp-content/uploads/2027/Acme-team.png" srcset="a/Acme.png 2x" alt="{0} team"> {0}, {1}'
CENTERED = (
    '<!-- wp:paragraph {{"align":"center","style":{{"color":{{"text":"var:preset|color|center"}}}}}} -->'
    '<p class="has-text-align-center" style="color:red">The {} of {}</p><!-- /wp:paragraph -->'
)
HOSTS = "acme.com.au my-acme.com www.{0} {0}. ?u=%2F%2F{0}%2F"
DELI = "Zoé's Deli, Zoé’s Deli, Zo&eacute;&#8217;s&nbsp;Deli, Zo&#xE9;&rsquo;s\n Deli"
SHARED = '<a href="//x.test/?u={}%2Fa">'
INK = '<b style="color:{};background:rgba({}, .5);border:1px solid {}80;fill:url(a,{})">#333</b>'
STYLE = '<b style="border-color:{}">a</b>'
# The content, find, replace, the new content, a word of the reason for what is left, and any flags.
CASES = [
    (IMAGE.format("Acme", 2027), "Acme", "Bolt", IMAGE.format("Bolt", 2027), "address"),
    (IMAGE.format("Acme", 2027), "2027", "2028", IMAGE.format("Acme", 2028), "address"),
    (IMAGE, "/uploads/2027/", "/uploads/2028/", IMAGE.replace("2027", "2028"), ""),
    (IMAGE, "Acme", "Bolt", IMAGE.replace("Acme", "Bolt"), "", "include_addresses"),
    ("Acme.com, hi@Acme.co.uk, https://x.test/Acme", "Acme", "Bolt", SAME, "address"),
    ("Acme. See acme.com.", "acme.com", "bolt.com", "Acme. See bolt.com.", ""),
    (HOSTS.format("acme.com"), "acme.com", "bolt.com", HOSTS.format("bolt.com"), ""),
    ("//a.co.uk //a.co/b //a.com", "//a.co", "//b.co", "//a.co.uk //b.co/b //a.com", ""),
    (CENTERED.format("center", "color"), "center", "centre", CENTERED.format("centre", "color"), "class"),
    (CENTERED.format("center", "color"), "color", "colour", CENTERED.format("center", "colour"), "class"),
    ('<p class="old">old</p>', "old", "new", '<p class="new">new</p>', "", "include_code"),
    ('<!--more-->[more][more link="more"]<style>.more{}</style>', "more", "less", SAME, "class"),
    ("[read more] <img alt=more>", "more", "a lot", "[read a lot] <img alt=a&#032;lot>", ""),
    ('<option value="red">red</option>', "red", "blue", '<option value="red">blue</option>', "class"),
    (DELI, "Zoé's Deli", "X", "X, X, X, X", ""),
    (DELI, "Zoé’s Deli", "X", "X, X, X, X", ""),
    ('"Go" -- 3x4...', "“Go” — 3×4…", "X", "X", ""),
    ("Donau&shy;dampf&shy;schiff", "Donaudampfschiff", "Boot", "Boot", ""),
    ("caf&eacute; caf", "caf", "bar", "caf&eacute; bar", ""),
    ("Zoe\u0301, Zoé, Zoe", "Zoé", "X", "X, X, Zoe", ""),
    ("Zoe\u0301, Zoé, Zoe", "Zoe\u0301", "X", "X, X, Zoe", ""),
    ("Zoe\u0301s Zoe", "Zoe", "X", "Zoe\u0301s X", ""),
    ("Vie\u0323\u0302t и\u0306 か\u3099", "Việt й が", "X", "X", ""),
    ("AcmeBank.com WWW.ACMEBANK.COM", "acmebank.com", "bolt.com", "bolt.com WWW.bolt.com", ""),
    ("//Acme.com/a //acme.com/A", "//acme.com/a", "//b.com/c", "//b.com/c //acme.com/A", ""),
    ("/caf%c3%a9/ /caf%C3%A9/ /café/", "/café/", "/thé/", "/th%C3%A9/ /th%C3%A9/ /thé/", ""),
    ("/caf%c3%a9/ /café/", "/caf%C3%A9/", "/tea/", "/tea/ /tea/", ""),
    (
        SHARED.format("http%3A%2F%2Fa.com"),
        "http://a.com",
        "https://b.com/c",
        SHARED.format("https%3A%2F%2Fb.com%2Fc"),
        "",
    ),
    (
        SHARED.format("http%3A%5C%2F%5C%2Fa.com"),
        "http://a.com",
        "http://b.com",
        SHARED.format("http%3A%2F%2Fb.com"),
        "",
    ),
    ("?to=hi%40a.com hi@a.com", "hi@a.com", "yo@b.com", "?to=yo%40b.com yo@b.com", ""),
    ("/a%2Fb/ /a/b/", "/a%2Fb/", "/c%2Fd/", "/c%2Fd/ /a/b/", ""),
    (SHARED.format("Zo%C3%A9%20Deli"), "Zoé Deli", "A & B", SAME, "address"),
    (
        SHARED.format("Zo%C3%A9%20Deli"),
        "Zoé Deli",
        "A & B",
        SHARED.format("A%20%26%20B"),
        "",
        "include_addresses",
    ),
    (
        INK.format("#333", "51, 51, 51", "#333333", "%23333333"),
        "#333333",
        "#05a",
        INK.format("#05a", "0, 85, 170", "#0055aa", "%230055aa"),
        "number",
    ),
    (
        STYLE.format("hsl(15, 100%, 40%) hsla(15deg 100% 40% / .5) hsl(15,100%,41%)"),
        "#cc3300",
        "#05a",
        STYLE.format("hsl(210, 100%, 33.3%) hsla(210deg 100% 33.3% / .5) hsl(15,100%,41%)"),
        "",
    ),
    # As a colour picker rounds it.
    (STYLE.format("hsl(210, 40%, 17%)"), "#1a2b3c", "#000", STYLE.format("hsl(0, 0%, 0%)"), ""),
    (
        STYLE.format("#c30 rgb(204,51,0) hsl(15,100%,40%)"),
        "hsl(15, 100%, 40%)",
        "rgb(0, 0, 255)",
        STYLE.format("#0000ff rgb(0,0,255) hsl(240,100%,50%)"),
        "",
    ),
    (
        STYLE.format("#CC3300 #cc330000 hsl(15,100%,40%)"),
        "#cc3300",
        "var(--brand)",
        STYLE.format("var(--brand) #cc330000 hsl(15,100%,40%)"),
        "another spelling",
    ),
    (
        f"{normalize('NFD', '서울 맛집, 힣 서울 맛집')}, 서울 맛집",
        "서울 맛집",
        "X",
        "X, " + normalize("NFD", "힣") + " X, X",
        "",
    ),
    ("가힣 각", normalize("NFD", "가힣"), "X", "X 각", ""),
    ("a - b -- c – d", "--", "—", "a - b — c – d", ""),
    ("<b>Big</b> sale. Big sale", "Big sale", "Offer", "<b>Big</b> sale. Offer", "splits"),
    ("<b>A</b>cme", "Acme", "Bolt", SAME, "splits"),
    ("<p>Big</p><p> sale</p>Big\n\nsale", "Big sale", "Offer", SAME, ""),
    ('#1 <b style="color:#1a1a1a">', "#1", "#2", '#2 <b style="color:#1a1a1a">', ""),
]
UK = "0113 496 0123, (0113) 496-0123, 01134960123, "
UK += "+44 (0)113 496 0123, 0044 113.496.0123, 0113&nbsp;496&#8211;0123"
LINKS = '<a href="tel:+44{0}"></a><a href="tel:0{0}"></a><a href="https://wa.me/44{0}"></a>'
NEW_UK = "020 7946 0999, " * 3 + "+44 20 7946 0999, " * 2 + "020 7946 0999"
PHONES = [
    (UK, "0113 496 0123", "020 7946 0999", NEW_UK, ""),
    (UK, "+441134960123", "020 7946 0999", NEW_UK, ""),
    (LINKS.format(1134960123), "0113 496 0123", "020 7946 0999", LINKS.format(2079460999), ""),
    (
        '<a href="tel:%2B44-113-496-0123">',
        "0113 496 0123",
        "+33 1 99 00 12 34",
        '<a href="tel:+33199001234">',
        "",
    ),
    ("(212) 555-0123 or 1-212-555-0123", "212.555.0123", "646-555-0199", "646-555-0199 or 646-555-0199", ""),
    ("0114 496 0123, 0113 496 01234, (0113) 496 0123", "496 0123", "496 0999", SAME, ""),
    ('<img src="/van-01134960123.png">', "0113 496 0123", "020 7946 0999", SAME, "address"),
    ("0113 <b>496</b> 0123", "0113 496 0123", "020 7946 0999", SAME, "splits"),
]


def replace(site, find, new, **more):
    run = site.call("respira_find_replace", {"find": find, "replace": new, "whole_words": True} | more)
    assert run.status == "succeeded", run.error
    return run


def test_prose_changes_and_what_is_left_is_listed(wordpress):
    site = wordpress.connect("local")
    for content, find, new, expected, reason, *flags in [
        *CASES,
        *((*case, "phone_number") for case in PHONES),
    ]:
        put(wordpress, content=content)

        run = replace(site, find, new, post_ids=[1], **dict.fromkeys(flags, True))

        assert stored(wordpress)["content"] == (expected or content)
        assert [reason in left["reason"] for left in run.result["skipped"]] == ([True] if reason else []), (
            content
        )


def test_one_word_under_an_unknown_key_is_listed(wordpress, site):
    put(wordpress, meta={"flavour": "vanilla"}, options={"shop": '{"scoop":["vanilla"]}'})
    left = replace(site, "vanilla", "mint").result["skipped"]
    assert [(one["object"], "switch" in one["reason"]) for one in left] == [
        ("post:1", True),
        ("option:shop", True),
    ]


def test_switches_stay_and_the_front_page_with_them(wordpress, site):
    wordpress.php("update_option( 'show_on_front', 'page' ); update_option( 'page_on_front', 2 );")
    put(
        wordpress,
        meta={"seo_title": "%%page%% page", "layout": "page", "show_title": "page", "tagline": "page"},
    )
    code = ["a.page { color: red }", "break: page;", "var(--page)", "page, serif", "a=1&b=page"]
    put(wordpress, options={f"extra{number}": value for number, value in enumerate(code)})
    before = stored(wordpress)

    for find, new in (("page", "leaf"), ("open", "shut"), ("2", "3"), ("UTF", "X")):
        replace(site, find, new, include_code=find == "open")

    changed = {name: value for name, value in stored(wordpress).items() if before[name] != value}
    assert changed == {"seo_title": "%%page%% leaf", "tagline": "leaf"}
    assert "This is an example leaf." in httpx.get(wordpress.url, trust_env=False).text
    assert replace(site, "Nowhere", "X").notes[0].startswith('No match: "Nowhere"')


def test_an_address_or_a_colour_changes_in_styles_and_fonts(any_wordpress):
    site = any_wordpress.connect()
    any_wordpress.php("""
        wp_update_custom_css_post( 'a > b { color: #FFEEDD; background: url(https://old.test/a.png) }' );
        $face = array( 'fontFamily' => 'Inter', 'src' => 'https://old.test/inter.woff2' );
        $face = wp_slash( json_encode( $face ) );
        wp_insert_post( array( 'post_type' => 'wp_font_face', 'post_content' => $face ) );
        $styles = array( 'version' => 3, 'isGlobalStylesUserThemeJSON' => true );
        $styles['styles']['color']['text'] = '#ffeedd';
        $id = WP_Theme_JSON_Resolver::get_user_global_styles_post_id();
        wp_update_post( array( 'ID' => $id, 'post_content' => json_encode( $styles ) ) );""")

    runs = [
        replace(site, find, new)
        for find, new in (("https://old.test", "https://new.test"), ("#ffeedd", "#123abc"), ("Inter", "X"))
    ]

    page = httpx.get(any_wordpress.url, trust_env=False).text
    assert [run.result["total"] for run in runs] == [2, 2, 0]
    assert "a > b { color: #123abc; background: url(https://new.test/a.png) }" in page
    assert (page.count("#123abc"), "#ffeedd" in page.lower()) == (2, False)
    assert [site.restore(run.session_id).status for run in (runs[1], runs[0])] == ["restored"] * 2


def random_site(rng, word, prose):
    """A post's content, meta and options, with `word` all through the machinery and `prose` in the words."""

    def words():
        return " ".join(
            rng.sample([prose, "and", "Ünï", f"({prose})", f"{prose}’s", f"{word}ing", "R&amp;D"], 4)
        )

    def address():
        return rng.choice(
            ["https://{0}.test/a", "/{0}/", "//a.test/?q={0}", "{0}-1.png", "mailto:{0}@a.test"]
        ).format(word)

    def block(depth=0):
        attributes = {"align": word, "className": f"is-{word} {word}", "url": address(), "alt": words()}
        attributes |= {"style": {"color": {"text": word}}, "metadata": {"name": word}, "fontFamily": word}
        comment = json.dumps(dict(rng.sample(sorted(attributes.items()), 4))).replace("&", "\\u0026")
        parts = [
            f'<p class="has-{word}" id={word} style="{word}: {word}" data-{word}="{word}">{words()}</p>',
            f"<a href='{address()}' title='{words()}' rel='{word}'>{address()}</a>",
            f'<{word}>[{word}] [{word} align="{word}" text="{words()}"]</{word}>',
            f"<script>{word}('{word}')</script><!-- {word} --><style>.{word}{{}}</style>",
            block(depth + 1) if depth < 2 else words(),
        ]
        return f"<!-- wp:{word} {comment} -->{' '.join(rng.sample(parts, 3))}<!-- /wp:{word} -->"

    settings = {"title": words(), "editor": f"<p>{words()}</p>", "align": word, "_css_classes": f"A {word}"}
    settings |= {"link": {"url": address()}, "icon": {"value": f"fas fa-{word}"}, word: word}
    tree = json.dumps(
        [{"id": word, "widgetType": word, "settings": settings}], ensure_ascii=rng.random() < 0.5
    )
    return {"post_content": block(), "meta_input": {"_elementor_data": tree, "mode": word, "all": settings}}


def test_a_prose_word_leaves_every_tag_class_address_and_setting(wordpress, site):
    words = ["center", "page", "open", "wide", "left"]

    def build(prose_of):
        return [
            random_site(random.Random(seed), words[seed % 5], prose_of(words[seed % 5])) for seed in range(60)
        ]

    insert = "return array_map( fn ( $post ) => wp_insert_post( wp_slash( $post ) ), $posts );"
    ids = wordpress.php(insert, posts=build(str))
    options = wordpress.dump()["wp_options"]

    for word in words:
        replace(site, word, f"new{word}")

    read = """
        $meta = fn ( $id ) => array_map( fn ( $all ) => maybe_unserialize( $all[0] ), get_post_meta( $id ) );
        foreach ( array_map( 'get_post', $ids ) as $post ) {
            $posts[] = array( 'post_content' => $post->post_content, 'meta_input' => $meta( $post->ID ) );
        }
        return $posts;"""
    assert wordpress.php(read, ids=ids) == build(lambda word: f"new{word}")
    assert wordpress.dump()["wp_options"] == options


class Page(HTMLParser):
    """Markup taken apart by a parser other than the bridge's, into words and all else."""

    SHOWN = ("alt", "aria-label", "title", "placeholder")
    LABELS = re.compile(r"label|placeholder|alt|title|content|summary|prefix|\w+Text|ariaLabel|byline")

    def __init__(self, markup):
        super().__init__()
        self.words, self.machinery = [], []
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.machinery.append((tag, [pair for pair in attrs if pair[0] not in self.SHOWN]))
        self.words += [value or "" for name, value in attrs if name in self.SHOWN]

    def handle_endtag(self, tag):
        self.machinery.append(tag)

    def handle_data(self, data):
        self.words.append(data)

    def handle_comment(self, data):
        name, brace, rest = data.partition("{")
        attributes = json.loads(brace + rest.rstrip(" /")) if brace and "wp:" in name else {}
        self.words += [
            html.unescape(str(attributes.pop(key))) for key in list(attributes) if self.LABELS.fullmatch(key)
        ]
        self.machinery.append((name, attributes))


def test_common_words_leave_the_blocks_of_the_bundled_patterns_valid(wordpress, site):
    ids = wordpress.php("""
        foreach ( wp_get_themes() as $theme ) {
            foreach ( glob( $theme->get_stylesheet_directory() . '/patterns/*.php' ) as $file ) {
                ob_start();
                include $file;
                $page = array( 'post_type' => 'page', 'post_content' => wp_slash( ob_get_clean() ) );
                $ids[] = wp_insert_post( $page );
            }
        }
        return $ids;""")
    read = "return array_map( fn ( $id ) => get_post( $id )->post_content, $ids );"
    before = [Page(content) for content in wordpress.php(read, ids=ids)]
    words = ["the", "and", "center", "color", "page", "image", "post", "more", "Search", "About", "full", "a"]

    for word in words:
        replace(site, word, f"{word}é", post_types=["page"], max_objects=1000)

    word = re.compile(rf"(?<![^\W_])({'|'.join(words)})(?![^\W_])")
    for old, content in zip(before, wordpress.php(read, ids=ids), strict=True):
        new = Page(content)
        assert new.machinery == old.machinery
        assert new.words == [word.sub(r"\1é", text) for text in old.words]
    assert sum(bool(word.search(" ".join(page.words))) for page in before) > 2


def test_the_translations_of_settings_change_with_the_settings(wordpress, site):
    stand_in(wordpress, "polylang")
    wordpress.php("""
        update_term_meta( 1, '_pll_strings_translations', array( array( 'Acme', 'Acme France' ) ) );
        update_term_meta( 1, 'title', 'Acme' );""")
    replace(site, "Acme", "Bolt", scope=["options"])
    assert ["Bolt", "Bolt France"] in wordpress.php(
        "return get_term_meta( 1, '_pll_strings_translations', true );"
    )
    assert wordpress.php("return get_term_meta( 1, 'title', true );") == "Acme"


def test_every_letter_that_unicode_can_store_in_parts_is_found(wordpress, site):
    def has_parts(letter):
        whole, parts = normalize("NFC", letter), normalize("NFD", letter)
        return category(letter)[0] in "LM" and len(parts) > 1 and whole == letter

    letters = list(filter(has_parts, map(chr, [*range(0xC0, 0x3100), *range(0xAC00, 0xD7A4, 97)])))
    for start in range(0, len(letters), 400):
        text = " ".join(letters[start : start + 400])
        put(wordpress, content=normalize("NFD", text))
        replace(site, text, "Found", post_ids=[1])
        assert stored(wordpress)["content"] == "Found", text
