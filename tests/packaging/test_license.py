"""The plugin is shipped apart from the package, so it carries its own copy of the license."""

import zipfile

from respira_tui.site.bundle import PLUGIN_FOLDER
from respira_tui.site.install import write_zip
from tests.support.manual import CHECKOUT


def test_the_plugins_zip_has_the_projects_license(tmp_path):
    write_zip(tmp_path / "bridge.zip")
    plugin = zipfile.Path(tmp_path / "bridge.zip", f"{PLUGIN_FOLDER}/")
    assert (plugin / "LICENSE.txt").read_text() == (CHECKOUT / "LICENSE").read_text()
