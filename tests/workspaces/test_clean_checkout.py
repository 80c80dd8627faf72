import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from accord.config import parse_settings
from accord.errors import AccordError
from accord.git.repository import Repository
from accord.workspaces.clean import clean_checkout
from accord.workspaces.places import is_internal

from support import Repo


def lend(repo, settings="", commit="HEAD"):
    policy = parse_settings(settings.encode(), "accord.toml")
    return clean_checkout(Repository(repo.path), repo.git("rev-parse", commit), policy, lambda: None)


def test_nothing_that_the_last_check_did_survives(project):
    with lend(project) as first:
        slot = Repo(first)
        slot.git("update-index", "--assume-unchanged", "src/app.py")
        slot.git("update-index", "--skip-worktree", "package.json")
        slot.write({"src/app.py": "two\n", "package.json": "[]\n", "docs/a.md": None, "new": "", "build/out": ""})
        slot.write({"src/__pycache__/app.pyc": "", "node_modules/left/index.js": ""})
        (first / "src/empty").mkdir()
        slot.git("init", "--quiet", "src")
    with lend(project) as second:
        assert second == first
        assert (slot.read("src/app.py"), slot.read("package.json"), slot.read("docs/a.md")) == ("one\n", "{}\n", "a\n")
        assert [each.name for each in (second / "src").iterdir()] == ["app.py"]
        assert slot.git("status", "--porcelain", "--ignored") == "!! .env\n!! node_modules/"


def test_it_is_full_internal_outside_the_checkout_and_runs_no_hook(project):
    project.git("sparse-checkout", "set", "src")
    project.write({".git/hooks/post-checkout": f"#!/bin/sh\ntouch {project.path}/hooked\n"})
    (project.path / ".git/hooks/post-checkout").chmod(0o755)
    with lend(project) as path:
        assert (path / "docs/a.md").exists()
        assert not path.is_relative_to(project.path)
    repository = Repository(project.path)
    assert [is_internal(repository, each) for each in repository.worktrees()] == [False, True]
    assert not (project.path / "hooked").exists()


def test_checks_at_once_get_a_checkout_each(project):
    all_inside = Barrier(6, timeout=60)

    def borrow(_):
        with lend(project) as path:
            all_inside.wait()
            return path

    with ThreadPoolExecutor(6) as threads:
        assert len(set(threads.map(borrow, range(6)))) == 6


@pytest.mark.parametrize(
    "damage",
    [
        lambda path, git_dir: shutil.rmtree(path),
        lambda path, git_dir: shutil.rmtree(git_dir),
        lambda path, git_dir: (path / ".git").unlink(),
        lambda path, git_dir: (git_dir / "index.lock").touch(),
        lambda path, git_dir: (git_dir / "index").write_text("torn"),
        lambda path, git_dir: (git_dir / "HEAD").write_text("1" * 40),
        lambda path, git_dir: (git_dir / "HEAD").write_text(""),
    ],
    ids=["deleted", "pruned", "unlinked", "locked", "torn index", "commit gone", "torn HEAD"],
)
def test_a_damaged_checkout_is_repaired(project, damage):
    with lend(project) as path:
        damage(path, project.path / ".git/worktrees/1")
    commit = project.commit({"src/app.py": "two\n"})
    with lend(project) as path:
        assert (Repo(path).git("rev-parse", "HEAD"), Repo(path).read("src/app.py")) == (commit, "two\n")


def test_setup_runs_again_only_for_new_inputs_or_edited_dependencies(project, tmp_path):
    runs = tmp_path / "runs"
    settings = f'[workspace]\nsetup = "echo >> {runs}; mkdir node_modules; cp package.json node_modules/dep"'

    def installed():
        with lend(project, settings) as path:
            return path / "node_modules/dep", len(runs.read_text())

    assert installed()[1] == 1
    project.commit({"src/app.py": "two\n"})
    assert installed()[1] == 1
    project.commit({"package.json": "[]\n"})
    dependency, count = installed()
    assert count == 2
    dependency.write_text("patched by a check")
    assert (installed()[1], dependency.read_text()) == (3, "[]\n")


@pytest.mark.parametrize("tag", ["", "; touch build/CACHEDIR.TAG"], ids=["output", "cache"])
def test_what_setup_built_from_the_code_is_built_again(project, tag):
    settings = f'[workspace]\nsetup = "mkdir -p build; cat s*/*.py > build/app; echo >> docs/a.md{tag}"'
    for content in ("two\n", "six\n"):
        project.commit({"src/app.py": content})
        with lend(project, settings) as path:
            assert (Repo(path).read("build/app"), Repo(path).read("docs/a.md")) == (content, "a\n")


def test_setup_runs_under_the_wrapper_without_credentials(project, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "secret")
    settings = '[gate]\nwrapper = "env WRAPPED=yes"\n[workspace]\nsetup = "echo [$API_TOKEN] $WRAPPED; exit 3"'
    with pytest.raises(AccordError, match=r"exited with 3 .*\n\[\] yes") as raised, lend(project, settings):
        pass
    assert raised.value.code == "SETUP_FAILED"


def test_the_candidate_cannot_widen_or_redirect_what_is_copied(project, tmp_path):
    project.git("switch", "--quiet", "-c", "candidate")
    (tmp_path / "outside").mkdir()
    (project.path / "config").symlink_to(tmp_path / "outside")
    project.commit({".worktreeinclude": "*.local\n"})
    project.git("switch", "--quiet", "main")
    project.write({"keys.local": "secret", "config/build/key": "secret"})
    with lend(project, '[workspace]\ncopy = ["key"]', "candidate") as path:
        assert not (path / "keys.local").exists()
    assert not list((tmp_path / "outside").iterdir())


def test_copied_links_and_virtualenvs_lead_to_the_candidates_code(project):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", project.path / ".venv"], check=True)
    (next(project.path.glob(".venv/lib/*/site-packages")) / "app.pth").write_text(f"{project.path}/src\n")
    (project.path / "node_modules").mkdir()
    (project.path / "node_modules/app").symlink_to(project.path / "src")
    candidate = project.worktree("candidate")
    candidate.commit({"src/app.py": "print('candidate')\n"})
    with lend(project, '[workspace]\ncopy = ["node_modules", ".venv"]', "candidate") as path:
        assert (path / "node_modules/app").resolve() == path / "src"
        assert subprocess.check_output([path / ".venv/bin/python", "-c", "import app"]) == b"candidate\n"
