"""`--arg NAME=@FILE` for text, and Markdown in particular."""

import httpx

from tests.support.checked import playbook

POST = "## Größe\r\n\r\nIt is **big** [gallery]\r\n"
SHOWN = "<strong>big</strong> &#091;gallery]"


def test_a_markdown_file_becomes_blocks_once_or_is_refused(cli, wordpress, site, tmp_path):
    (tmp_path / "post.md").write_bytes(POST.encode("utf-16"))
    (tmp_path / "old.txt").write_bytes(POST.encode("cp1252"))

    def content():
        return site.call("respira_read_post", {"id": 1}).result["content"]

    call = ("call", "respira_update_post", "--arg", "id=1", "--arg")
    cli(*call, "content=@post.md", "--arg", "title=@handle", on=wordpress, expect=0)
    blocks, page = content(), httpx.get(f"{wordpress.url}/?p=1", follow_redirects=True).text
    assert blocks.startswith('<!-- wp:heading -->\n<h2 class="wp-block-heading">Größe</h2>')
    assert SHOWN in blocks
    assert ("<strong>big</strong>" in page, "@handle" in page) == (True, True)
    for value, cause in (("content=@gone.md", "No such file"), ("content=@old.txt", "not UTF-8")):
        assert cause in cli(*call, value, on=wordpress, expect=1).stderr

    templates = {
        "whole": "{{input.body}}",
        "filtered": "{{input.body | markdown}}",
        "inside": "<p>{{input.body}}</p>",
    }
    for name, template in templates.items():
        step = ("update_post", {"id": 1, "content": template}, {"label": "Write the post"})
        site.create(playbook(name, step, inputs={"body": {"type": "string"}}))
        site.call("respira_update_post", {"id": 1, "content": ""})
        done = cli("run", name, "--arg", "body=@post.md", on=wordpress, expect=int(name == "inside"))
        if name == "inside":
            assert "{{input.body | markdown}}" in done.stderr
        else:
            assert content() == blocks
            assert "✓ 1 Write the post  respira_update_post" in done.stdout
