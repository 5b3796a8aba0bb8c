"""`make --from-page` on every block pattern of WordPress's own themes."""

import re
from dataclasses import replace

from respira_tui.playbook.making.from_page import CREATE, from_page
from respira_tui.playbook.making.marking import Mark

PAGES = """
    add_filter( 'wp_revisions_to_keep', '__return_zero' );
    foreach ( glob( get_theme_root() . '/*/patterns/*.php' ) as $file ) {
        ob_start();
        include $file;
        $page = array( 'post_type' => 'page', 'post_title' => 'About us', 'post_content' => ob_get_clean() );
        $ids[] = wp_insert_post( wp_slash( $page ) );
    }
    return $ids;"""
CONTENTS = "return array_map( fn ( $id ) => get_post( $id )->post_content, $ids );"
# Words of the patterns' prose, and words that their markup uses too.
WORDS = (
    "the and About more Read post center right left page text image date small large full cover header base"
)
MARKS = [Mark(f"w{number}", word) for number, word in enumerate(WORDS.split())]
# What a visitor reads: text between tags, and the settings and attributes that hold some.
SHOWN = re.compile(
    r"""(?<=>)[^<]+|\b(?:alt|title|aria-label)="[^"]*"|"(?:alt|name|label|placeholder|prefix|content|\w+(?:Text|Label))":"(?:[^"\\]|\\.)*\""""
)


def test_a_playbook_reproduces_each_pattern_and_varies_only_its_words(wordpress, site):
    ids = wordpress.php(PAGES)
    assert len(ids) > 100
    pages = site.call("respira_list_pages", {"all": True}).result["pages"]
    pages = [page for page in pages if page["id"] in ids]
    schema = next(tool.args for tool in site.catalogue.tools if tool.name == CREATE)
    varied = 0

    for start in range(0, len(pages), 60):
        some = pages[start : start + 60]
        originals = [from_page(page, schema) for page in some]
        # Many pages to a playbook, to save requests.
        calls = [replace(one.calls[0], capture=f"p{at}") for at, one in enumerate(originals)]
        returns = {call.capture: f"{{{{{call.capture}.id}}}}" for call in calls}
        definition, _ = replace(originals[0], label=f"From {start}", calls=calls, returns=returns).playbook(
            MARKS
        )
        saved = site.create(definition)

        def contents(args, saved=saved):
            outcome = site.run(saved.id, args)
            assert outcome.status == "succeeded", outcome.error
            return wordpress.php(CONTENTS, ids=list(outcome.result.values()))

        same, other = contents(dict(MARKS)), contents({mark.name: 'Zoé\'s "A&B" -->' for mark in MARKS})
        for page, copy, variant in zip(some, same, other, strict=True):
            assert copy == page["content"]
            assert SHOWN.sub("", variant) == SHOWN.sub("", page["content"])
            varied += variant != copy

    assert varied > 50
