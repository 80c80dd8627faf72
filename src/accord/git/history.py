"""Ask about ancestry."""

from accord.git.process import Git


def merge_bases(git: Git, one: str, other: str) -> list[str]:
    """The best common ancestors: none for unrelated histories, several after a criss-cross merge."""
    return git.text("merge-base", "--all", one, other, accept=(0, 1)).split()


def is_ancestor(git: Git, ancestor: str, descendant: str) -> bool:
    output = git.attempt("merge-base", "--is-ancestor", ancestor, descendant)
    if output.status > 1:
        raise git.failure("merge-base", output)
    return output.status == 0
