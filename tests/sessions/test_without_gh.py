from contextlib import closing

import pytest
from sessions.scripts import agent, tasks

from accord.git.objects import Objects
from accord.git.process import Git
from accord.git.repository import Repository
from accord.github.addresses import address_of
from accord.github.markdown import literal
from accord.github.owners import owners_of

BY_PULL_REQUEST = '[queue]\ndeliver = "pull_request"\n'


def test_with_no_gh_a_session_completes_locally(shop):
    shop.git("remote", "add", "origin", shop.path)
    session = shop.accord("run", "Goal", *tasks("One"), *agent()).data
    assert (session["state"], "`gh` is not installed" in session["notes"][0]) == ("COMPLETE", True)


def test_with_no_gh_land_says_so_and_moves_nothing(shop):
    shop.commit({"accord.toml": BY_PULL_REQUEST})
    shop.git("remote", "add", "origin", shop.path)
    (rejected,) = shop.branch("work", {"a.txt": "A\n"}).accord("land").data["rejected"]
    assert ("`gh` is not installed" in rejected["reason"], "a.txt" in shop.files_on("main")) == (True, False)


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("git@github.com:acme/shop.git", "github.com/acme/shop"),
        ("https://me:token@github.com/acme/shop.js/", "github.com/acme/shop.js"),
        ("ssh://git@ssh.github.com:443/acme/shop.git", "github.com/acme/shop"),
        ("/srv/acme/shop.git", "None"),
        ("file:///srv/acme/shop.git", "None"),
        ("mirrors/acme/shop", "None"),
    ],
)
def test_a_remotes_url_names_its_repository(repo, url, address):
    repo.git("remote", "add", "origin", url)
    assert str(address_of(Repository(repo.path), "origin")) == address


def test_text_in_a_table_cannot_leave_its_cell():
    assert literal("`a` |\n@b") == "`` `a` \\| @b ``"


@pytest.mark.sqlite_only
def test_setup_proposes_pull_requests_where_the_remote_is_on_github(shop):
    def proposes():
        return 'deliver = "pull_request"' in shop.screen("setup", "claude", "--dry-run")

    assert not proposes()
    shop.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    assert proposes()
    shop.commit({"accord.toml": BY_PULL_REQUEST})
    assert not proposes()


def test_a_line_of_codeowners_that_github_ignores_is_passed_over(shop):
    commit = shop.commit({"CODEOWNERS": "* @ann\n  [draft @bob\n"})
    with closing(Objects(Git(shop.path))) as objects:
        assert owners_of(objects, commit, ["billing.py"]) == ["@ann"]
