"""Small plugins that behave as real ones do, for the tests that cannot have those."""

from pathlib import Path

_SET_UP = {"yoast": "Stand_In_Yoast::install();", "redirection": "Red_Item::install();"}


def stand_in(wordpress, name):
    wordpress.mu_plugin(name, (Path(__file__).with_name("stand-ins") / f"{name}.php").read_text())
    if name in _SET_UP:
        wordpress.php(_SET_UP[name])
