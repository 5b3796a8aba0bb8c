"""The manual's Ansible example, run by Ansible."""

import json
import re
import sys

from respira_tui.starters import starters
from tests.support.manual import example, run_script


def test_check_mode_previews_and_changed_is_true_only_for_a_change(wordpress, site, tmp_path):
    site.create(starters()["location-pages"])
    (tmp_path / "site.yml").write_text(example("docs/many-sites.md", "ansible.builtin.command"))
    host = {
        "ansible_connection": "local",
        "ansible_python_interpreter": sys.executable,
        "wordpress_path": str(wordpress.path),
        "branch": {"name": "Leeds", "address": "1 High Street", "phone": "0113 496 0123"},
    }
    (tmp_path / "hosts.json").write_text(json.dumps({"wordpress": {"hosts": {"acme": host}}}))
    env = wordpress.env | {"HOME": str(tmp_path), "LANG": "C.UTF-8", "ANSIBLE_PIPELINING": "1"}

    def changed(options=""):
        said = run_script(f"ansible-playbook -i hosts.json site.yml {options} </dev/null", tmp_path, env)
        pages = wordpress.sql("SELECT ID FROM wp_posts WHERE post_type = 'page' AND post_title = 'Leeds'")
        return re.search(r"changed=(\d+)", said)[1], len(pages)

    assert [changed("--check"), changed(), changed(), changed("--check")] == [
        ("1", 0),
        ("1", 1),
        ("0", 1),
        ("0", 1),
    ]
