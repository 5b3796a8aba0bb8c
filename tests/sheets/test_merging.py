"""An import against a site that has moved on, and files that must not be imported."""

from unittest.mock import ANY

import httpx
import pytest

from respira_tui.errors import RespiraError
from respira_tui.html_text import visible_text
from respira_tui.jobs.importing import Import
from respira_tui.sheets.options import Source
from tests.sheets import saving
from tests.sheets.both_ways import export, failures, take_back


def posts(wordpress, column="post_title"):
    return wordpress.php(
        f"return array_column( get_posts( 'post_status=any&orderby=ID&order=asc' ), '{column}' );"
    )


def problems(site, path, **options):
    with pytest.raises(RespiraError) as refused:
        take_back(site, path, **options)
    return " ".join([refused.value.message, *(p["message"] for p in refused.value.data.get("problems", []))])


@pytest.fixture
def ids(wordpress):
    return wordpress.php(
        """$insert = fn( $title ) => wp_insert_post( [ 'post_title' => $title, 'post_excerpt' => 'Old' ] );
        return array_map( $insert, [ 'A', 'B', 'C' ] );"""
    )


def test_the_sites_edits_stay_or_are_conflicts(wordpress, site, file, ids):
    a, b, c = ids
    export(site, file, fields="title,excerpt,slug")
    saving.edit(
        file, {(a, "title"): "A2", (b, "title"): "B2", (b, "excerpt"): "New", (c, "slug"): "Sea Side"}
    )
    wordpress.php(
        "wp_update_post( [ 'ID' => $a, 'post_excerpt' => 'Theirs' ] );"
        "wp_update_post( [ 'ID' => $b, 'post_title' => 'Theirs' ] );",
        a=a,
        b=b,
    )

    (conflict,) = failures(take_back(site, file))

    assert 'title was changed on the site too, to "Theirs"' in conflict
    assert posts(wordpress)[1:] == ["A2", "Theirs", "C"]
    assert posts(wordpress, "post_excerpt")[1:] == ["Theirs", "Old", "Old"]
    assert failures(take_back(site, file, force=True)) == []
    assert posts(wordpress)[1:] == ["A2", "B2", "C"]
    assert posts(wordpress, "post_excerpt")[1:] == ["Theirs", "New", "Old"]
    # The slug is stored in another spelling than the cell's, which is no conflict.
    before = wordpress.dump()
    assert failures(take_back(site, file)) == []
    assert wordpress.dump() == before


def test_a_save_between_the_check_and_the_write_is_kept(wordpress, site, file):
    saving.edit(export(site, file, fields="title"), {(1, "title"): "Mine"})
    wordpress.mu_plugin(
        "overtake",
        """add_filter( 'wp_insert_post_data', function ( $data ) {
            $db = new PDO( 'sqlite:' . FQDB );
            $db->exec( "UPDATE wp_posts SET post_title = 'Theirs' WHERE ID = 1" );
            return $data;
        } );""",
    )

    assert len(failures(take_back(site, file))) == 1
    assert posts(wordpress) == ["Theirs"]


def test_new_rows_are_created_once(wordpress, site, file):
    before = wordpress.dump()
    export(site, file, fields="title,status,categories,meta.price")
    copy = dict(zip(*saving.read_csv(file), strict=True)) | {"id": "", "title": "Copy"}
    twin = {"title": "Twin", "categories": "News > Local", "meta.price": "5"}
    saving.edit(file, {}, add=[copy, twin, twin])
    assert "--create-terms" in next(take_back(site, file).rows.each("failed")).outcome["error"]["hint"]
    first = site.sessions()[0].id

    second = take_back(site, file, create_terms=True)
    wordpress.php("wp_update_post( [ 'ID' => get_posts( 's=Copy' )[0]->ID, 'post_title' => 'Renamed' ] );")
    assert failures(take_back(site, file.rename(file.with_name("moved.csv")))) == []

    assert posts(wordpress) == ["Hello world!", "Renamed", "Twin", "Twin"]
    assert posts(wordpress, "post_status") == ["publish", "publish", "draft", "draft"]
    file.write_text(file.with_name("moved.csv").read_text().replace(",5,", ",6,", 1))
    assert "An earlier import made" in failures(take_back(site, file))[0]
    assert len(posts(wordpress)) == 4
    site.restore(second.session_id)
    site.restore(first, force=True)
    assert wordpress.dump() == before


def test_files_that_would_write_to_the_wrong_place_are_refused(wordpress, site, file, ids, tmp_path):
    a, b, _ = ids
    wordpress.php(
        "update_post_meta( $a, 'long', str_repeat( 'x', 40000 ) ); update_post_meta( $a, 'city', 'Łódź' );",
        a=a,
    )
    rows = saving.read_csv(export(site, file, fields="title,link,meta.long,meta.city"))
    other, before = tmp_path / "other.csv", wordpress.dump()

    def edited(cells, add=()):
        return problems(site, saving.edit(file, cells, add, other))

    assert f"exported with the id {a}, not {b}" in edited({(a, "id"): str(b)})
    assert "has been changed" in edited({(a, "_exported"): rows[1][-1][:20] + "zz" + rows[1][-1][22:]})
    assert "cannot be written" in edited({(a, "link"): "/new"})
    assert "would lose its end" in edited({(a, "meta.long"): "y" + "x" * 32766})
    assert "needs a title" in edited({}, [{"meta.city": "Oslo"}])
    assert "too" in edited({}, [dict(zip(rows[0], rows[1], strict=True)) | {"title": "Copy"}])
    assert "lost its id column" in problems(site, saving.write_csv(other, [row[1:] for row in rows]))
    assert "_exported" in problems(site, saving.write_csv(other, [row[:-1] for row in rows]))
    assert "not page" in problems(site, file, type_name="page")
    other.write_bytes(file.read_text("utf-8-sig").replace("Łódź", "Lódz").encode("cp1252"))
    assert "encoding cannot hold" in problems(site, other, source={"encoding": "cp1252"})
    site.known_info = site.info.model_copy(update={"url": "https://staging.example.com"})
    assert "another site" in problems(site, file)
    assert wordpress.dump() == before


def test_a_credential_under_a_plain_name_stays_out_of_the_file(wordpress, site, file):
    wordpress.php("update_post_meta( 1, 'relay', 'smtp://shop:hunter2@mail.example.test' );")
    export(site, file, fields="title,meta.relay")
    assert saving.read_csv(file)[1][2] == "••••••"


def test_secrets_stay_out_of_the_file_and_on_the_site(wordpress, site, file):
    wordpress.php(
        "update_post_meta( 1, 'api_key', 'sk-4711' );"
        "update_post_meta( 1, 'smtp', [ 'host' => 'a', 'password' => 'hunter2' ] );"
    )
    export(site, file, fields="title,meta.api_key,meta.smtp")
    assert "sk-4711" not in file.read_text()
    assert "hunter2" not in file.read_text()
    settings = saving.read_csv(file)[1][3]
    changed = saving.edit(
        file, {(1, "meta.smtp"): settings.replace('"a"', '"b"')}, target=file.with_name("b.csv")
    )
    assert "mask of a secret" in problems(site, changed)

    job = take_back(site, saving.edit(file, {(1, "title"): "New", (1, "meta.api_key"): "sk-0815"}))

    stored = "return [ get_post_meta( 1, 'api_key', true ), get_post_meta( 1, 'smtp', true )['password'] ];"
    assert wordpress.php(stored) == ["sk-0815", "hunter2"]
    assert "sk-0815" not in site.session(job.session_id).model_dump_json() + str(
        job.rows.shown(job.rows.at(2))
    )


def test_an_author_exports_only_what_they_may_edit(wordpress, file):
    wordpress.add_user("ann", "author")
    wordpress.php("wp_insert_post( [ 'post_title' => 'Hers', 'post_author' => username_exists( 'ann' ) ] );")
    site = wordpress.connect(user="ann")

    assert [row[1:3] for row in saving.read_csv(export(site, file, fields="title,author"))[1:]] == [
        ["Hers", "ann"]
    ]
    assert site.request("POST", "/sheets/post/rows", fields=["title"], ids=[1])["rows"] == []
    with pytest.raises(RespiraError, match="may not"):
        export(site, file, fields="meta._private")


def test_terms_media_and_added_columns(wordpress, site, file, tmp_path):
    made = wordpress.php(
        """$wear = wp_insert_term( 'Wear', 'category' )['term_id'];
        $top  = wp_insert_term( 'R&D', 'category' )['term_id'];
        $sub  = wp_insert_term( 'R&D', 'category', [ 'parent' => $wear, 'slug' => 'sub' ] )['term_id'];
        wp_set_post_categories( 1, [ $top, $sub ] );
        $image = wp_insert_attachment( [ 'post_title' => 'Cat', 'post_mime_type' => 'image/png' ], 'a.png' );
        return [ $wear, $top, $sub, $image ];"""
    )
    wear, top, sub, image = made
    headings, row = saving.read_csv(export(site, file, fields="categories"))
    assert row[1] == "> R&D, Wear > R&D"
    saving.write_csv(
        file, [[*headings, "Excerpt", "meta.new"], [*row[:1], f"{row[1]}, Wear", row[2], "Short", "x"]]
    )
    assert failures(take_back(site, file)) == []
    assert sorted(wordpress.php("return wp_get_post_categories( 1 );")) == [wear, top, sub]
    saving.write_csv(file, [[*headings, "title"], [*row, "Unseen"]])
    assert "title was not exported" in failures(take_back(site, file))[0]

    export(site, file, "category")
    before = wordpress.dump()
    saving.edit(file, {(sub, "parent"): "", (sub, "name"): "Lab"}, add=[{"name": "Hats", "parent": "Wear"}])
    job = take_back(site, file)
    assert failures(job) == failures(take_back(site, file)) == []
    assert wordpress.php(
        "return array_values( get_categories( [ 'parent' => $w, 'hide_empty' => 0, 'fields' => 'names' ]));",
        w=wear,
    ) == ["Hats"]
    site.restore(job.session_id)
    assert wordpress.dump() == before

    book = export(site, tmp_path / "media.xlsx", "media", missing_alt=True)
    saving.edit_workbook(book, {(image, "alt"): "007"})
    assert Import(site, Source(book)).rows.total == 1
    take_back(site, book)
    assert wordpress.php("return get_post_meta( $id, '_wp_attachment_image_alt', true );", id=image) == "007"


def test_a_future_date_takes_a_post_off_the_site_only_with_its_status(wordpress, site, file):
    export(site, file)
    saving.edit(file, {(1, "date"): "2072-01-04 09:00:00"})
    assert failures(take_back(site, file)) == [ANY]
    assert posts(wordpress, "post_status") == ["publish"]
    saving.edit(file, {(1, "status"): "future"})
    assert failures(take_back(site, file)) == []
    assert posts(wordpress, "post_status") == ["future"]


def test_typed_titles_show_and_a_status_takes_effect(wordpress, site, file):
    later = wordpress.php(
        "return wp_insert_post( [ 'post_title' => 'Later', 'post_status' => 'future',"
        " 'post_date' => '2090-01-01' ] );"
    )
    export(site, file)
    saving.edit(
        file,
        {(1, "title"): "Size <M> if a<b or c>d, <em>new</em><!-- x --> <3", (later, "status"): "publish"},
    )
    assert failures(take_back(site, file)) == [ANY]
    page = httpx.get(f"{wordpress.url}/?p=1", trust_env=False, follow_redirects=True, timeout=60).text
    assert ("Size <M> if a<b or c>d, new <3" in visible_text(page), "<em>new</em>" in page) == (True, True)
    saving.edit(file, {(later, "date"): "2020-01-01 09:00:00"})
    assert failures(take_back(site, file)) == []
    assert posts(wordpress, "post_status") == ["publish", "publish"]


def test_a_plugin_can_withhold_one_post(wordpress, ids, file):
    rule = f"'edit_post' === $cap && {ids[1]} === get_post( $args[0] )->ID ? [ 'do_not_allow' ] : $caps"
    wordpress.mu_plugin(
        "withhold", f"add_filter( 'map_meta_cap', fn ( $caps, $cap, $user, $args ) => {rule}, 10, 4 );"
    )
    rows = saving.read_csv(export(wordpress.connect(), file, fields="title", status="draft"))
    assert sorted(row[1] for row in rows[1:]) == ["A", "C"]


def test_a_new_parent_may_stand_anywhere_in_the_file(wordpress, site, file):
    export(site, file, "category")
    before = wordpress.dump()
    new = {"Wool": "wear > Socks & Co", "Socks & Co": "Wear", "Wear": "", "Hen": "Egg", "Egg": "Hen"}
    added = [{"name": name, "parent": parent} for name, parent in new.items()]
    saving.edit(file, {(1, "parent"): "Wool"}, add=added)
    job = Import(site, Source(file))
    job.preview(lambda _: None)
    assert job.tally() == "6 rows: 4 would run, 2 would fail."

    job = take_back(site, file)

    assert [job.rows.label(row) for row in job.rows.each("failed")] == ["new · Hen", "new · Egg"]
    path = wordpress.php("return get_category_parents( 1, false, '/' );")
    assert path == "Wear/Socks &amp; Co/Wool/Uncategorized/"
    site.restore(job.session_id)
    assert wordpress.dump() == before


def test_a_term_may_leave_a_parent_that_the_file_renames(wordpress, site, file):
    tea, wine = wordpress.php(
        """$add = fn( $name ) => wp_insert_term( $name, 'category', [ 'parent' => 1 ] )['term_id'];
        return [ $add( 'Tea' ), $add( 'Wine' ) ];"""
    )
    export(site, file, "category")
    wordpress.php("wp_update_term( $wine, 'category', [ 'parent' => $tea ] );", wine=wine, tea=tea)
    saving.edit(
        file,
        {(1, "name"): "Other", (tea, "parent"): "Drinks", (wine, "parent"): ""},
        add=[{"name": "Drinks", "parent": "Other"}],
    )

    (failure,) = failures(take_back(site, file))

    assert "parent was changed on the site too" in failure
    assert (
        wordpress.php("return get_category_parents( $wine, false, '/' );", wine=wine)
        == "Other/Drinks/Tea/Wine/"
    )


def codes(wordpress, ids):
    return wordpress.php("return array_map( fn( $id ) => get_post( $id )->code, $ids );", ids=ids)


@pytest.mark.parametrize(
    ("exported", "saved", "is_edit"),
    [
        (["007", "008", "009"], ["7", "008", "009"], True),
        (["19.90", "5.50", "1.25"], ["19.9", "5.50", "1.25"], True),
        (["2030-01-02 14:30:15"] * 3, ["2030-01-02", *["2030-01-02 14:30:15"] * 2], True),
        (["007", "008", "009"], ["7", "8", "009"], False),
        (["19.90", "5.55", "1.25"], ["19.9", "5.55", "1.25"], False),
        (["1.5", "0.7", "0.2"], ["01. Mai", "0.7", "0.2"], False),
    ],
)
def test_the_rest_of_a_column_tells_an_edit_from_a_respelling(
    wordpress, site, file, ids, exported, saved, is_edit
):
    code = "foreach ( $ids as $n => $id ) { update_post_meta( $id, 'code', $codes[ $n ] ); }"
    wordpress.php(code, ids=ids, codes=exported)
    export(site, file, fields="meta.code")
    saving.edit(file, {(one, "meta.code"): text for one, text in zip(ids, saved, strict=True)})
    line = 1 + [row[0] for row in saving.read_csv(file)].index(str(ids[0]))

    job = take_back(site, file)

    assert codes(wordpress, ids) == (saved if is_edit else exported)
    assert ("meta.code in line" in job.left_out()) != is_edit
    assert (line in job.counts_left_out()["respelt_rows"].get("meta.code", [])) != is_edit


def test_a_new_row_whose_title_is_corrected_is_not_created_again(wordpress, site, file):
    export(site, file, fields="title")
    take_back(site, saving.edit(file, {}, add=[{"title": "Teh fair"}]))
    take_back(site, saving.edit(file, {}, add=[{"title": "Another"}]))
    made = posts(wordpress, "ID")[1]
    file.write_text(file.read_text().replace("Teh fair", "The fair"))

    for force in (False, True):
        assert 'made "Teh fair" from a row of this file' in problems(site, file, force=force)

    file.write_text(file.read_text().replace(",The fair", f"{made},The fair"))
    take_back(site, saving.edit(file, {}, add=[{"title": "Third"}]), force=True)
    assert posts(wordpress) == ["Hello world!", "The fair", "Another", "Third"]


def test_a_file_of_ones_own_may_be_filled_with_other_rows(wordpress, site, file):
    for title in ("News of week 1", "News of week 2", "Opening hours"):
        take_back(site, saving.write_csv(file, [["title"], [title]]), type_name="post")

    saving.write_csv(file, [["title"], ["Opening hour"]])
    assert 'made "Opening hours"' in problems(site, file, type_name="post")
    assert posts(wordpress) == ["Hello world!", "News of week 1", "News of week 2", "Opening hours"]


def test_a_row_that_excel_broke_writes_nothing_even_by_force(wordpress, site, file):
    wordpress.php("update_post_meta( 1, 'long', str_repeat( 'words and more ', 3000 ) );")
    headings, (one, title, long, stamp) = saving.read_csv(export(site, file, fields="title,meta.long"))
    before = wordpress.dump()

    for piece in ([one, title, long[:32759], ""], ["", "and more", stamp, ""]):
        said = problems(site, saving.write_csv(file, [headings, piece]), force=True, type_name="post")
        assert "Excel's limit" in said or "the row is broken" in said

    assert wordpress.dump() == before
