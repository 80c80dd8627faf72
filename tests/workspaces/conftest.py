from pathlib import Path

import pytest

from support import Repo


class Project(Repo):
    def new(self, name, *options, **variables):
        return Repo(Path(self.accord("workspace", "new", name, *options, **variables).data["path"]))

    def remove(self, name):
        return self.accord("workspace", "remove", name).data

    def restore(self, name, *options):
        return Repo(Path(self.accord("workspace", "restore", name, *options).data["path"]))

    def listed(self):
        return {each["name"]: each for each in self.accord("workspace", "list").data["workspaces"]}

    def configure(self, *lines):
        self.commit({"accord.toml": "\n".join(["[workspace]", *lines])})


@pytest.fixture
def project(repo):
    """A small project with an ignored `.env`, which its `.worktreeinclude` names."""
    repo.commit(
        {
            ".gitignore": ".env\n*.local\nnode_modules/\nbuild/\n.venv/\n__pycache__/\n",
            ".worktreeinclude": ".env\n",
            "src/app.py": "one\n",
            "docs/a.md": "a\n",
            "package.json": "{}\n",
        }
    )
    repo.write({".env": "KEY=main\n"})
    return Project(repo.path)
