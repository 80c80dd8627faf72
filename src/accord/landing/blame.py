"""Find which change in a failed batch is to blame, in few runs of its check."""

import re
from collections.abc import Callable, Sequence

_TROUBLE = re.compile(r"(?i)fail|error|panic|exception|assert|broken|\bbad\b|not ok|[✗✕●]|\w[:(]\d|\bline \d")
_PATH = re.compile(r"[\w@+./-]+")


def first_bad(count: int, fails: Callable[[int], bool], suspect: int | None = None) -> int:
    """The length of a prefix that fails while the one before it does not, given that all `count` fail.

    The suspect is tried first. Only prefixes are tried, so of two changes that fail together the later is blamed.
    """
    good, bad = 0, count
    guesses = [suspect, suspect - 1] if suspect else []
    while bad - good > 1:
        guesses = [guess for guess in guesses if good < guess < bad]
        length = guesses.pop(0) if guesses else (good + bad) // 2
        good, bad = (good, length) if fails(length) else (length, bad)
    return bad


def pointed_at(output: str, changes: Sequence[Sequence[str]]) -> list[int]:
    """The changes, counted from 1, whose files the output names. A line that reports trouble outweighs the rest."""
    lines = output.splitlines()
    for evidence in ([line for line in lines if _TROUBLE.search(line)], lines):
        mentions = {word.rstrip(".").removeprefix("./") for word in _PATH.findall("\n".join(evidence))}
        for named in ({tail for mention in mentions for tail in _tails(mention)}, mentions):
            # A tool may print more of a path than the repository has, or only its end.
            by_end = named is mentions
            found = [
                place
                for place, paths in enumerate(changes, 1)
                if any(named.intersection(_tails(path) if by_end else [path]) for path in paths)
            ]
            if found:
                return found
    return []


def _tails(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
