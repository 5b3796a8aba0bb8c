import json

import pytest

from respira_tui.errors import RespiraError
from respira_tui.playbook.format.files import read_playbook, write_playbook

LONG = "<p>Zoé</p>\n" * 50


def pages(playbook_id="site", **contents):
    steps = [
        {"tool": "respira_create_page", "capture": name, "args": {"content": content}}
        for name, content in contents.items()
    ]
    return {"id": playbook_id, "steps": steps}


def kept(tmp_path, definition):
    file = tmp_path / f"{definition['id']}.json"
    file.write_text(json.dumps(definition))
    return file


def test_a_text_is_read_as_an_editor_saved_it(tmp_path):
    (tmp_path / "about.html").write_bytes("\ufeff<p>Zoé</p>\r\n<p>Two</p>\r\n".encode())
    file = kept(tmp_path, pages(about={"$file": "about.html"}))
    assert read_playbook(file) == pages(about="<p>Zoé</p>\n<p>Two</p>")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../secret", "outside"),
        ("link", "outside"),
        (".env", "hidden"),
        ("gone.html", "No such file"),
        ("latin.html", "UTF-8"),
        ("big.html", "1 MB"),
        (7, "not a file's name"),
    ],
)
def test_other_files_are_refused(tmp_path, name, cause):
    (folder := tmp_path / "playbooks").mkdir()
    for file in (tmp_path / "secret", folder / ".env"):
        file.write_text("key")
    (folder / "link").symlink_to(tmp_path / "secret")
    (folder / "latin.html").write_bytes(b"Zo\xe9")
    (folder / "big.html").write_text("x" * 2**21)
    with pytest.raises(RespiraError, match=cause):
        read_playbook(kept(folder, pages(about={"$file": name})))


def test_texts_stay_in_their_files_when_steps_move_and_change(tmp_path):
    file = tmp_path / "site.json"
    write_playbook(file, pages(about=LONG, team=f"{LONG}Team", short="Hi"), split=True)
    assert not write_playbook(file, read_playbook(file), split=True)

    newer = pages(new="New", team="Edited team", about=LONG, short="Hi")
    write_playbook(file, newer)
    assert read_playbook(file) == newer
    assert [step["args"]["content"] for step in json.loads(file.read_text())["steps"]] == [
        "New",
        {"$file": "site-team-content.html"},
        {"$file": "site-about-content.html"},
        "Hi",
    ]


def test_a_shared_file_does_not_change_under_its_other_users(tmp_path):
    (tmp_path / "footer.html").write_text("Old")
    footer = {"$file": "footer.html"}
    one, other = kept(tmp_path, pages("one", a=footer, b=footer)), kept(tmp_path, pages("other", a=footer))
    for newer in (pages("one", a="New", b="Old"), pages("one", a="Line\r\nbreak", b="Also new")):
        write_playbook(one, newer)
        assert read_playbook(one) == newer
        assert read_playbook(other) == pages("other", a="Old")
