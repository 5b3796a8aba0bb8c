import base64
import random

import pytest

from respira_tui.errors import RespiraError
from respira_tui.site.uploads import file_value, with_files, with_inline_files
from tests.support.checked import Checked, playbook, png

HERO = playbook(
    "hero",
    ("upload_media", {"file": "{{input.hero}}", "title": "{{input.handle}}"}, {"capture": "image"}),
    inputs={"hero": {"type": "string", "format": "file"}, "handle": {"type": "string"}},
)


def waiting_parts(wordpress):
    return wordpress.sql("SELECT position FROM wp_respira_tui_uploads")


@pytest.mark.parametrize(("database", "kind"), [("mariadb", "rest"), ("sqlite", "ssh"), ("sqlite", "local")])
def test_20_mb_fit_128_mb_of_memory_and_requests_of_1_mb(make_wordpress, database, kind, tmp_path):
    wordpress = make_wordpress(database)
    limits = """
        ini_set( 'memory_limit', '128M' );
        if ( (int) ( $_SERVER['CONTENT_LENGTH'] ?? 0 ) > 1 << 20 ) { http_response_code( 413 ); exit; }"""
    wordpress.mu_plugin("small-host", limits)
    file = tmp_path / "Annual report.pdf"
    file.write_bytes(b"%PDF-1.4\n" + random.Random(1).randbytes(20 << 20))
    tools = Checked(wordpress, kind)

    sent, described = file_value(tools.site, file), file_value(tools.site, file, preview=True)
    tools.run(HERO, {"hero": sent}, previewed_with={"hero": described})

    assert next(wordpress.content.rglob("Annual-report.pdf")).read_bytes() == file.read_bytes()
    assert "Annual report.pdf (20 MB)" in tools.preview.model_dump_json()
    assert waiting_parts(wordpress) == []
    tools.finish()


def test_the_command_line_uploads_only_for_file_inputs(cli, wordpress, site, tmp_path):
    site.create(HERO)
    (tmp_path / "café.png").write_bytes(png())
    run = ("run", "hero", "--arg", "hero=@café.png", "--arg", "handle=@acme", "--json")

    assert cli(*run, "--preview", on=wordpress, expect=0).json["changes"][0]["action"] == "created"
    assert waiting_parts(wordpress) == []
    image = cli(*run, on=wordpress, expect=0).json["result"]["image"]
    assert (image["filename"], image["title"]) == ("cafe.png", "@acme")
    missing = cli("call", "respira_upload_media", "--arg", "file=@gone.png", on=wordpress, expect=1)
    assert "gone.png: there is no such file" in missing.stderr


def test_an_upload_serves_one_run_of_its_sender(tools, as_role, tmp_path):
    author, contributor = as_role("author"), as_role("contributor")
    (file := tmp_path / "a.png").write_bytes(png())
    sent = file_value(tools.site, file)

    assert (
        tools.refused("upload_media", file=sent, site=author, foreseen=False).code
        == "respira_upload_not_found"
    )
    assert tools("upload_media", file=sent)["filename"] == "a.png"
    assert tools.refused("upload_media", file=sent, foreseen=False).code == "respira_upload_not_found"
    with pytest.raises(RespiraError, match="may not upload files"):
        file_value(contributor, file)


def test_no_file_is_sent_while_another_is_faulty(wordpress, site, tmp_path):
    site.create(HERO)
    (tmp_path / "a.png").write_bytes(png())
    (tmp_path / "empty.png").touch()
    with (tmp_path / "huge.png").open("wb") as huge:
        huge.truncate(129 << 20)
    schema = {"properties": {"images": {"type": "array", "items": {"type": "string", "format": "file"}}}}

    for other, cause in {"empty.png": "is empty", "huge.png": "limit of 128 MB", ".": "not a file"}.items():
        with pytest.raises(RespiraError, match=cause):
            with_files(site, schema, {"images": f"a.png, {other}"}, folder=tmp_path)
    assert waiting_parts(wordpress) == []


def test_an_agents_large_file_goes_ahead_and_its_paths_stay_unread(tools, tmp_path):
    (file := tmp_path / "a.png").write_bytes(png() + bytes(600_000))
    schema = {"properties": {"file": {"format": "file"}}}
    inline = {"file": "data:image/png;base64," + base64.b64encode(file.read_bytes()).decode()}

    sent = with_inline_files(tools.site, schema, inline)

    assert len(sent["file"]) < 100
    assert tools("upload_media", **sent)["filename"] == "upload.png"
    assert with_inline_files(tools.site, schema, {"file": str(file)}) == {"file": str(file)}
