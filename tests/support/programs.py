"""Finding the programs that some tests need. In CI, the skips raised here fail the run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from respira_tui.demo.cache import cached, run_fetcher
from respira_tui.demo.conda import conda_bin


def require(program):
    found = shutil.which(program, path=os.environ["PATH"] + ":/usr/sbin:/usr/local/sbin")
    return Path(found) if found else pytest.skip(f"{program} is not installed")


def require_extension(php, extension):
    if subprocess.run([php, "-r", f"exit((int) !extension_loaded('{extension}'));"]).returncode:
        pytest.skip(f"{php} has no {extension} extension")


def conda_php(version):
    """PHP "7.4" or "8.5", for `make_wordpress(php=...)`."""
    return conda_bin("php", version) / "php"


def conda_mysql():
    return conda_bin("mysql-server", "8.4") / "mysqld"


def debian_wordpress():
    """Debian's WordPress 6.1, for `make_wordpress(source=...)`. Only unpacked: installing starts Apache."""
    apt_get, dpkg_deb = require("apt-get"), require("dpkg-deb")

    def fetch(folder):
        packages = ["wordpress", "wordpress-theme-twentytwentythree", "php-getid3"]
        run_fetcher([apt_get, "-qq", "download", *packages], folder)
        for package in folder.glob("*.deb"):
            run_fetcher([dpkg_deb, "-x", package, folder], folder)
            package.unlink()

    return cached("debian-wordpress", "Debian's WordPress", fetch) / "usr/share/wordpress"
