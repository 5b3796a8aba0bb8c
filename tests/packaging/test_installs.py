"""Each way of installing gives a program that does the whole job from outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.support.manual import CHECKOUT, example, shell_script
from tests.support.programs import require

UV = find_uv_bin()
# Taken now, before each test gets XDG folders of its own, so that downloads are shared.
DEVELOPERS_CACHE = {"XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))}


def sh(*command, cwd=None, env=None):
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The checkout as it is now, uncommitted work included, as a repository of its own."""
    git, copy = require("git"), tmp_path_factory.mktemp("repository")
    listed = sh(git, "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT)
    for name in listed.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    sh(git, "init", "-q", cwd=copy)
    sh(git, "add", ".", cwd=copy)
    settings = ["-c", "user.name=test", "-c", "user.email=test@example.test", "-c", "commit.gpgsign=false"]
    sh(git, *settings, "commit", "-qm", "Copy", cwd=copy)
    return copy


def from_wheel(repository, folder):
    # The wheel is built from the source archive, so this shows that both are complete.
    sh(UV, "build", "--python", sys.executable, "--out-dir", folder, repository, env=DEVELOPERS_CACHE)
    sh(UV, "venv", "--python", sys.executable, folder / "venv", env=DEVELOPERS_CACHE)
    sh(UV, "pip", "install", "--python", folder / "venv", *folder.glob("*.whl"), env=DEVELOPERS_CACHE)
    return folder / "venv/bin"


def as_the_readme_says(program):
    lines = (line.partition("#")[0].split() for line in example("README.md", "uv tool install").splitlines())
    return next(words[1:] for words in lines if words[0] == program)


def with_pip(repository, folder):
    sh(sys.executable, "-m", "venv", folder / "venv")
    sh(
        folder / "venv/bin/pip",
        *as_the_readme_says("pip"),
        "--no-compile",
        cwd=repository,
        env=DEVELOPERS_CACHE,
    )
    return folder / "venv/bin"


def from_git(repository, folder):
    sh(UV, "venv", "--python", sys.executable, folder / "venv", env=DEVELOPERS_CACHE)
    sh(UV, "pip", "install", "--python", folder / "venv", f"git+{repository.as_uri()}", env=DEVELOPERS_CACHE)
    return folder / "venv/bin"


def as_uv_tool(repository, folder):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    sh(
        UV,
        *as_the_readme_says("uv"),
        "--python",
        sys.executable,
        cwd=repository,
        env=DEVELOPERS_CACHE | places,
    )
    return folder / "bin"


@pytest.mark.parametrize("install", [from_wheel, with_pip, from_git, as_uv_tool])
def test_the_installed_command_does_the_tutorial(install, repository, make_wordpress, tmp_path):
    programs = install(repository, tmp_path)
    wordpress = make_wordpress(plugin=False)
    env = {"PATH": f"{programs}:{os.environ['PATH']}", "RESPIRA_SITE": str(wordpress.path), "PYTHONPATH": ""}
    said = sh("bash", "-euc", shell_script("docs/tutorial.md"), cwd=tmp_path, env=env)
    assert ("AcmeBank case study" in said, "Restored 1 object" in said) == (True, True)
    assert wordpress.sql("SELECT ID FROM wp_posts WHERE post_title LIKE 'Acme%'") == []
    assert [session.kind for session in wordpress.connect("local").sessions()] == ["restore", "run"]

    python = (programs / "respira-tui").resolve().with_name("python")
    themes = sh(python, "-c", "from respira_tui.ui.themes import *; print(*theme_files())", cwd=tmp_path)
    assert set(themes.split()) == {file.stem for file in (CHECKOUT / "themes").glob("[!.]*")} != set()
