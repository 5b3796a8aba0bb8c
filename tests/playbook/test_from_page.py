import pytest

from respira_tui.errors import RespiraError
from respira_tui.playbook.making.from_page import from_page


def test_a_page_that_no_playbook_can_hold_is_refused_before_it_is_marked():
    with pytest.raises(RespiraError, match="This page is larger than 1 MB"):
        from_page({"id": 7, "type": "page", "title": "Long", "content": "x" * 2**20}, {})
