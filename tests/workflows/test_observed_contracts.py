"""What a diff does to a contract counts as if it had been declared."""

import pytest

from support import branches

ROUTES = '@app.get("/users/{id}")\ndef user(id): ...\n'
DROP = {"migrations/2_drop.sql": "ALTER TABLE users DROP COLUMN email;\n"}


@pytest.fixture
def one(repo):
    repo.commit({"migrations/1_init.sql": "CREATE TABLE users (email text, name text);\n", "api.py": ROUTES})
    return repo.worktree("one")


def findings(repo):
    return [(each["kind"], each["severity"], each["scope"]["key"]) for each in repo.accord("check").data["findings"]]


def test_a_query_finds_an_agent_that_declared_nothing(repo, one):
    one.write(DROP)
    assert [each["agent_id"] for each in repo.accord("work", "query", "--scope=schema:users.email").data] == ["one"]
    assert repo.accord("work", "query", "--scope=schema:users.name").data == []


def test_a_plan_to_remove_a_route_warns_its_new_caller(repo, one):
    one.write({"web.ts": "fetch(`/users/${id}`)\n"})
    repo.plan("ada", "Retire the endpoint", "api:GET /users/:id=remove")
    assert [each[:2] for each in findings(repo)] == [("replace_vs_extend", "MEDIUM")]
    assert repo.inbox("one")


def test_an_undeclared_drop_is_drift_until_it_is_claimed(repo, one):
    one.plan("ada", "Retire the endpoint", "api:GET /users/:id=remove")
    one.write(DROP)
    assert findings(repo) == [("scope_drift", "MEDIUM", "users.email")]
    one.accord("work", "claim", "i-1", "--scope=schema:users.email=remove")
    assert findings(repo) == []


def test_drift_between_two_worktrees_has_the_scope_of_the_contract(repo, one):
    one.write(DROP)
    repo.worktree("two").write({"report.sql": "SELECT email FROM users;\n"})
    (found,) = repo.accord("check").data["findings"]
    assert (found["kind"], found["severity"], found["scope"]["kind"]) == ("contract_drift", "HIGH", "schema")


@pytest.mark.parametrize(
    "second",
    [{"report.sql": "SELECT email FROM users;\n"}, {"migrations/2_index.sql": "CREATE INDEX i ON users (name);\n"}],
    ids=["drift", "fork"],
)
def test_the_second_of_two_that_collide_does_not_land(repo, one, second):
    repo.set_check("true")
    repo.branch("first", DROP)
    repo.branch("second", second)
    result = repo.accord("land", "first", "second").data
    assert (branches(result["landed"]), branches(result["rejected"])) == (["first"], ["second"])
