from tests.support.checked import AWKWARD

SOMEONE = {"post_id": 1, "author": AWKWARD, "author_email": "reader@example.test"}


def test_a_comment_is_held_until_it_is_approved(any_tools):
    made = any_tools("create_comment", **SOMEONE, content=AWKWARD, parent=1)

    assert (made["author"], made["content"], made["status"], made["parent"]) == (AWKWARD, AWKWARD, "hold", 1)
    assert any_tools("list_comments", status="hold", postId=1)["comments"] == [made]
    assert any_tools("update_comment", id=made["id"], status=1)["status"] == "approved"
    assert any_tools("update_comment", id=made["id"], content="C:\\x")["content"] == "C:\\x"
    assert any_tools("get_comment", id=made["id"])["status"] == "approved"
    page = any_tools("list_comments", per_page=1, page=2)
    assert ([comment["id"] for comment in page["comments"]], page["total"]) == ([1], 2)
    assert any_tools("list_comments", before="2001-01-01")["total"] == 0
    assert [choice.id for choice in any_tools.site.search("comment", "C:")] == [made["id"]]
    assert any_tools.wordpress.mail() == []


def test_an_author_moderates_only_their_own_posts_and_rewrites_nothing(tools, as_role):
    author = as_role("author")
    post = tools("create_custom_post", type="post", title="Mine", status="publish", site=author)["id"]
    content = '<img src="a.png"> <a href="https://example.com">x</a>'
    made = tools("create_comment", **SOMEONE | {"post_id": post}, content=content)

    assert tools("update_comment", id=made["id"], status=1, site=author)["content"] == made["content"]
    assert "<img" in made["content"]
    for tool, args in {
        "update_comment": {"id": 1, "status": 0},
        "get_comment": {"id": 1},
        "list_comments": {},
        "create_comment": SOMEONE | {"content": "Hi"},
    }.items():
        assert tools.refused(tool, **args, site=author).code == "respira_insufficient_permissions"
    assert (
        "another post" in tools.refused("create_comment", **SOMEONE, content="Hi", parent=made["id"]).message
    )
