import os
import shlex
import subprocess
import sys

import pytest


def diagnoses(repo, subject):
    return [each for each in repo.accord("doctor", PATH=os.defpath).data["diagnoses"] if each["subject"] == subject]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"go.mod": "module m"}, "go test ./..."),
        ({"Cargo.toml": ""}, "cargo test"),
        ({"package.json": '{"scripts": {"test": "node --test"}}', "yarn.lock": ""}, "yarn run test"),
        ({"tests/test_it.py": ""}, "python3 -m pytest -q"),
        ({"Makefile": "test:\n\ttrue\n"}, "make test"),
    ],
)
def test_proposes_a_check_that_fits_as_a_command_that_works(repo, files, command):
    repo.commit(files)
    proposal = diagnoses(repo, "checks")[0]["hints"][0].partition(": accord ")[2]
    assert repo.accord(*shlex.split(proposal)).data["run"] == command.split()


def test_says_that_uncommitted_checks_do_not_count(repo):
    repo.write({"accord.toml": '[checks]\ntest = "true"\n'})
    assert "committed" in diagnoses(repo, "checks")[0]["hints"][0]


def test_says_first_that_a_clean_checkout_lacks_an_ignored_folder(repo):
    repo.commit({".gitignore": "node_modules\n", "package-lock.json": "{}"})
    repo.write({"node_modules/.bin/jest": ""})
    repo.accord("checks", "set", "test", "--", "node_modules/.bin/jest")
    assert [each["level"] for each in diagnoses(repo, "checks")] == ["error", "warning"]
    assert repo.accord("doctor", PATH=os.defpath).status == 1


def test_names_generated_code_that_a_clean_checkout_lacks_and_its_remedy_works(repo):
    repo.commit({".gitignore": "_version.py\nscratch.py\n", "shop/__init__.py": "from ._version import number\n"})
    repo.write({"shop/_version.py": "number = 1\n", "scratch.py": ""})
    repo.accord("checks", "set", "test", "--", sys.executable, "-B", "-c", "import shop")
    repo.branch("work", {"notes.txt": "x"})
    (hint,) = diagnoses(repo, "checks")[1]["hints"]
    assert ("shop/_version.py" in hint, "scratch" in hint) == (True, False)

    assert hint in repo.accord("land", "work").data["rejected"][0]["hints"]
    assert "itself failed" in diagnoses(repo, "checks")[2]["message"]

    subprocess.run(hint.partition("copied: ")[2], shell=True, check=True)
    assert repo.accord("land", "work").status == 0
    assert [each["level"] for each in diagnoses(repo, "checks")] == ["ok"]


def test_a_fresh_clone_of_a_node_project_is_told_to_install_its_packages(repo):
    repo.commit({"package.json": '{"scripts": {"test": "jest"}, "devDependencies": {"jest": "29"}}'})
    assert 'setup = "npm install"' in repo.screen("doctor")
