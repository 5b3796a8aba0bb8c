import pytest

from respira_tui.errors import RespiraError


def refusal(action, *args, **options):
    with pytest.raises(RespiraError) as caught:
        action(*args, **options)
    return caught.value
