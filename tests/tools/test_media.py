import base64

from tests.support.checked import AWKWARD, PNG, png

FORBIDDEN = "respira_insufficient_permissions"


def test_an_upload_has_its_texts_and_thumbnails(any_tools):
    image = base64.b64encode(png(400, 300)).decode()
    made = any_tools(
        "upload_media", file=image, filename="Our team.png", title=AWKWARD, alt=AWKWARD, caption="<b>Us</b>"
    )

    assert (made["title"], made["alt"], made["caption"]) == (AWKWARD, AWKWARD, "<b>Us</b>")
    assert (made["filename"], made["mimeType"], made["width"]) == ("Our-team.png", "image/png", 400)
    assert any(name.endswith("Our-team-150x150.png") for name in any_tools.state()[1])
    assert any_tools("get_media", id=made["id"]) == made


def test_a_data_url_needs_no_name_and_no_record_keeps_it(tools):
    made = tools("upload_media", file=f"data:image/png;base64,{PNG}", mimeType="image/png")

    assert made["filename"] == "upload.png"
    assert PNG[:40] not in tools.site.session(tools.last.session_id).model_dump_json()
    assert PNG[:40] not in tools.preview.model_dump_json()


def test_what_is_no_acceptable_file_is_refused(tools, wordpress):
    on_server = str(wordpress.path / "wp-includes/images/w-logo-blue.png")
    text = base64.b64encode(b"just some ordinary words").decode()

    for path in (on_server, f"file://{on_server}"):
        assert (
            "not a path on the server" in tools.refused("upload_media", file=path, filename="a.png").message
        )
    assert tools.refused("upload_media", file=text, filename="a.php").code == "respira_file_type_refused"
    assert (
        "not image/jpeg"
        in tools.refused("upload_media", file=PNG, filename="a.png", mime_type="image/jpeg").message
    )
    error = tools.refused("upload_media", file=text, filename="a.png", foreseen=False)
    assert error.code == "respira_file_type_refused"
    assert tools("upload_media", file=PNG, filename="../../a.png")["filename"] == "a.png"


def test_sideloading_keeps_to_addresses_that_wordpress_trusts(tools, wordpress):
    (wordpress.path / "photo").write_bytes(png())
    (wordpress.path / "notes.txt").write_text("some ordinary words")
    # The site's own server, on a port that WordPress's safe functions do not allow unless told.
    by_name = wordpress.url.replace("127.0.0.1", "localhost")
    assert tools.refused("sideload_image", url=f"{by_name}/photo").code == "respira_unsafe_url"

    made = tools("sideload_image", url=f"{wordpress.url}/photo", alt="A photo")

    assert (made["filename"], made["alt"]) == ("photo.png", "A photo")
    assert [effect.kind for effect in tools.last.effects] == ["http"]
    assert (
        "not image"
        in tools.refused("sideload_image", url=f"{wordpress.url}/notes.txt", foreseen=False).message
    )


def test_updates_change_only_what_is_given(tools):
    first, second = (tools("upload_media", file=PNG, filename=f"{name}.png", caption="Kept") for name in "ab")
    for uploaded in (first, second):
        del uploaded["sizes"], uploaded["filesize"]

    assert tools("update_media", id=first["id"], alt="One") == first | {"alt": "One"}
    items = [{"id": first["id"], "alt": "One"}, {"id": second["id"], "title": AWKWARD}]
    batch = tools("update_media_batch", items=items)
    assert (batch["updated"], batch["media"][1]) == (1, second | {"title": AWKWARD})
    error = tools.refused(
        "update_media_batch", items=[{"id": first["id"], "alt": "Two"}, {"id": 1, "alt": "x"}]
    )
    assert error.code == "respira_media_not_found"


def test_lists_filter_by_alt_text_type_and_name(any_tools):
    bare = any_tools("upload_media", file=PNG, filename="my_photo.png")
    described = any_tools("upload_media", file=PNG, filename="my-photo.png", alt="Described")
    notes = any_tools(
        "upload_media", file=base64.b64encode(b"some ordinary words").decode(), filename="notes.txt"
    )

    def found(**filters):
        return [entry["id"] for entry in any_tools("list_media", **filters)["media"]]

    assert found() == [notes["id"], described["id"], bare["id"]]
    assert found(missing_alt=True) == found(filename="my_photo.png") == [bare["id"]]
    assert found(mime_type="text") == [notes["id"]]
    assert found(filename=described["url"].replace(".png", "-300x200.png?v=2")) == [described["id"]]
    assert found(filename="photo.png") == found(filename="") == []


def test_roles_keep_to_their_own_files(tools, as_role):
    author, contributor = as_role("author"), as_role("contributor")
    theirs = tools("upload_media", file=PNG, filename="admin.png")
    own = tools("upload_media", file=PNG, filename="own.png", site=author)

    assert tools("list_media", site=author)["total"] == 1
    assert tools("update_media", id=own["id"], alt="Mine", site=author)["alt"] == "Mine"
    assert tools.refused("update_media", id=theirs["id"], alt="Mine", site=author).code == FORBIDDEN
    assert tools.refused("upload_media", file=PNG, post_parent=1, site=author).code == FORBIDDEN
    assert tools.refused("upload_media", file=PNG, site=contributor).code == FORBIDDEN
