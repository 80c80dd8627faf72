"""Real repositories for tests."""

import subprocess
import textwrap


class Repo:
    """A checkout: the main one or a linked worktree."""

    def __init__(self, path):
        self.path = path

    @classmethod
    def create(cls, path, *options):
        path.mkdir()
        repo = cls(path)
        repo.git("init", "--quiet", "--initial-branch=main", *options)
        repo.commit(message="Start")
        return repo

    def git(self, *arguments):
        done = subprocess.run(["git", *map(str, arguments)], cwd=self.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes the file."""
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                file.unlink()
            elif isinstance(content, bytes):
                file.write_bytes(content)
            else:
                file.write_text(textwrap.dedent(content).removeprefix("\n"))

    def read(self, name):
        return (self.path / name).read_text()

    def commit(self, files=None, message="Change"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def worktree(self, branch, start="main"):
        path = self.path.parent / branch
        self.git("worktree", "add", "--quiet", "-b", branch, path, start)
        return Repo(path)
