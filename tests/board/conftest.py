import json

import pytest

from support import cli


class Board:
    """A project on a store of its own, with or without a repository."""

    def __init__(self, folder, *options):
        self.folder, self.options = folder, options

    def __call__(self, *arguments, **variables):
        return cli("-C", self.folder, "--json", *self.options, *arguments, **variables)

    def screen(self, *arguments):
        return cli("-C", self.folder, *self.options, *arguments).stdout

    def plan(self, *tasks):
        drafts = [{"title": task} if isinstance(task, str) else task for task in tasks]
        return self("project", "plan", *(f"--task={json.dumps(draft)}" for draft in drafts))

    def task(self, number):
        return next(task for task in self("task", "list").data if task["id"] == number)

    def act(self, verb, task, agent, *options):
        return self("task", verb, task, "--agent", agent, *options)

    def submit(self, task, agent, content="Done"):
        return self("review", "submit", task, content, "--agent", agent)

    def review(self, submission, verdict, agent, comments="Because"):
        return self("review", "post", submission, verdict, "--agent", agent, "--comments", comments)


@pytest.fixture
def board(tmp_path, store):
    """With no repository."""
    board = Board(tmp_path, f"--db={store or 'board.db'}")
    board("project", "create", "A bakery's shop", "--constraint=No new dependency")
    return board


@pytest.fixture
def team(repo):
    repo.commit({"shop.py": "def price(item):\n    return 1\n", "old.txt": "1\n"})
    repo.set_check("test ! -e bad")
    team = Board(repo.path)
    team("project", "create", "A bakery's shop")
    return team
