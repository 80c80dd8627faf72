"""What a path says of a file: patterns in settings, and the files that tools rewrite."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from accord.errors import AccordError, Code

_MAX_SPELLINGS = 100
_LOCK_FILE = re.compile(r"(^|/)([^/]+\.lockb?|[^/]+-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum|[^/]+\.lockfile)$")
_CHANGELOG = re.compile(r"(?i)(^|/)(change[-_]?log|changes|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$")
ENV_FILE = re.compile(r"(^|/)(\.env(\.[\w.-]+)?|[\w.-]+\.env|env\.(example|sample|template))$")
_TEST = re.compile(
    r"(^|/)((tests?|__tests__|testdata|fixtures|e2e)/|(test_[^/]*|tests?|conftest)\.py$)"
    r"|[._](test|spec)\.(?!json|ya?ml)\w+$"
)


def path_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Patterns follow the rules of `.gitignore`. A shell's `./` and `{a,b}`, which match nothing there, count too."""
    if not patterns:
        return lambda _path: False
    from pathspec import GitIgnoreSpec  # Slow to import, and most settings have no pattern.

    try:
        return GitIgnoreSpec.from_lines(line for pattern in patterns for line in _spellings(pattern)).match_file
    except (ValueError, re.error) as error:
        message = f"One of the patterns {list(patterns)} cannot be read: {error}."
        raise AccordError(
            Code.INVALID_INPUT, message, "Correct it. Patterns follow the rules of `.gitignore`."
        ) from None


def _spellings(pattern: str) -> Iterator[str]:
    pieces = re.split(r"\{([^{},]*,[^{}]*)\}", re.sub(r"^(!?)\./(?=.)", r"\1/", pattern))
    choices = [piece.split(",") if place % 2 else [piece] for place, piece in enumerate(pieces)]
    if math.prod(map(len, choices)) > _MAX_SPELLINGS:
        raise ValueError(f"its braces make over {_MAX_SPELLINGS} patterns")
    return map("".join, product(*choices))


def is_lock_file(path: str) -> bool:
    return bool(_LOCK_FILE.search(path))


def is_env_file(path: str) -> bool:
    return bool(ENV_FILE.search(path))


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.search(path))
