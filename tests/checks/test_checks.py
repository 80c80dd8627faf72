import subprocess
import sys
from pathlib import Path

import pytest

from support import branches, count_runs

FINDER = """
import sys
from importlib.util import spec_from_file_location

class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        return spec_from_file_location(name, "{source}/shop/__init__.py") if name == "shop" else None

sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("style", ["path", "import hook"])
def test_an_editable_install_of_the_main_checkout_does_not_hide_a_broken_candidate(repo, tmp_path, style):
    repo.commit({"src/shop/__init__.py": "PRICE = 1\n", ".gitignore": ".venv\n__pycache__\n"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", repo.path / ".venv"], check=True)
    (packages,) = repo.path.glob(".venv/lib/python*/site-packages")
    (packages / "dependency.py").touch()
    (packages / "shop.pth").write_text(f"{repo.path}/src" if style == "path" else "import _shop_editable")
    (packages / "_shop_editable.py").write_text(FINDER.format(source=repo.path / "src"))
    test = "import dependency, shop; assert shop.PRICE == 1"
    repo.accord("checks", "set", "test", "--", repo.path / ".venv/bin/python", "-c", test)
    repo.branch("harmless", {"README": "1"})
    repo.branch("breaks", {"src/shop/__init__.py": "PRICE = 2\n"})
    repo.branch("deletes", {"src/shop/__init__.py": None})
    outcome = repo.accord("land", "harmless", "breaks", "deletes").data
    assert branches(outcome["landed"]) == ["harmless"]
    assert [each["code"] for each in outcome["rejected"]] == ["CHECK_FAILED"] * 2


def test_a_projects_own_sitecustomize_still_runs(repo, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os; os.environ['MARK'] = 'yes'")
    repo.accord("checks", "set", "test", "--", sys.executable, "-c", "import os; assert os.environ['MARK']")
    repo.branch("side", {"a": "1"})
    assert repo.accord("land", "side", PYTHONPATH=str(tmp_path)).status == 0


def test_a_check_sees_no_uncommitted_file_and_no_secret(repo, store):
    repo.set_check('test -e a && test ! -e helper && test -z "$MY_API_TOKEN"')
    side = repo.branch("side", {"a": "1"})
    side.write({"helper": "1"})
    (landed,) = side.accord("land", MY_API_TOKEN="hush").data["landed"]
    assert ("the latest edits" if store else "helper") in landed["notes"][0]


def test_what_a_check_edits_does_not_land_or_reach_the_next_one(repo):
    repo.commit({"a": "0\n"})
    repo.set_check("test ! -e litter && grep -qx 0 a && touch litter && echo 1 > a")
    for name in ("one", "two"):
        repo.branch(name, {name: "1"})
        assert repo.accord("land", name).status == 0
    assert (repo.read("a"), repo.files_on("main")) == ("0\n", {"a", "one", "two"})


def test_every_check_must_pass_and_only_those_whose_paths_changed_run(repo, tmp_path):
    settings = f"""
        [checks]
        first = "test ! -e bad"
        last = ["true"]
        docs = {{ run = "touch {tmp_path}/docs-ran", paths = ["*.md"] }}
    """
    repo.commit({"accord.toml": settings})
    repo.branch("bad", {"bad": "1"})
    assert repo.accord("land", "bad").data["rejected"][0]["check"]["name"] == "first"
    assert not (tmp_path / "docs-ran").exists()
    repo.branch("docs", {"guide/intro.md": "1"})
    assert repo.accord("land", "docs").status == 0
    assert (tmp_path / "docs-ran").exists()


def test_checks_run_side_by_side(repo, tmp_path):
    meet = "touch {0}/{1}; until test -e {0}/{2}; do sleep 0.05; done"
    lines = [f'{a} = {{ run = "{meet.format(tmp_path, a, b)}", timeout = 20 }}' for a, b in ("xy", "yx")]
    repo.commit({"accord.toml": "\n".join(["[checks]", *lines])})
    repo.branch("side", {"a": "1"})
    assert repo.accord("land", "side").status == 0


@pytest.mark.parametrize("wrapper", ['["env", "WRAPPED=1"]', '"env WRAPPED=1"'])
def test_a_wrapper_encloses_the_check(repo, wrapper):
    repo.commit({"accord.toml": f"[checks]\ntest = 'test $WRAPPED = 1'\n[gate]\nwrapper = {wrapper}\n"})
    repo.branch("side", {"a": "1"})
    assert repo.accord("land", "side").status == 0


@pytest.mark.parametrize(
    "wrapper", ["env MARK=a#b\n", "env MARK=a#b  # Don't leak.", "env 'MARK=a#b' ' #=1'\n# Why.\n"]
)
def test_a_wrapper_that_ends_in_a_line_break_or_a_comment_still_runs_the_check_inside(repo, wrapper):
    repo.commit({"accord.toml": f'[checks]\ntest = "echo [$MARK]; false"\n[gate]\nwrapper = """{wrapper}"""\n'})
    repo.branch("side", {"a": "1"})
    (rejected,) = repo.accord("land", "side").data["rejected"]
    assert rejected["check"]["stdout"] == "[a#b]\n"


def test_a_timeout_is_not_remembered(repo, tmp_path):
    repo.accord("checks", "set", "test", "--timeout=0.5", "--", f"test -e {tmp_path}/quick || sleep 60")
    side = repo.branch("side", {"a": "1"})
    side.accord("changeset", "publish", "--summary=Work")
    result = side.accord("changeset", "validate", "cs-1")
    assert (result.status, result.data["exit_code"], "Timed out" in result.data["stderr"]) == (1, None, True)
    Path(tmp_path / "quick").touch()
    assert side.accord("changeset", "validate", "cs-1").data["passed"]


def test_the_operators_check_wins_and_an_agent_cannot_weaken_it(repo):
    repo.commit({"accord.toml": '[checks]\ntest = "false"\n'})
    for command in (("set", "test", "--", "true"), ("remove", "test")):
        assert repo.accord("checks", *command, CLAUDECODE="1").error["code"] == "FORBIDDEN"
    runs = repo.set_check("true")
    assert [each["source"] for each in repo.accord("checks", "list").data] == ["operator"]
    repo.branch("side", {"a": "1"})
    assert (repo.accord("land", "side").status, count_runs(runs)) == (0, 1)
    assert [each["run"] for each in repo.accord("checks", "remove", "test").data] == ["false"]


@pytest.mark.parametrize("pattern", ["./src", "./src/*.py", "*.{pyi,py}", "{lib,src}/**/*.{py,pyi}"])
def test_paths_written_as_for_a_shell_do_not_switch_a_check_off(repo, pattern):
    repo.accord("checks", "set", "test", "--path", pattern, "--", "test", "!", "-e", "src/bad.py")
    repo.branch("side", {"src/bad.py": "1"})
    assert repo.accord("land", "side").data["rejected"][0]["code"] == "CHECK_FAILED"
