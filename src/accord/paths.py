"""What a path says of a file: patterns in settings, and the files that tools rewrite."""

import re
from collections.abc import Callable, Sequence

from accord.errors import AccordError, Code

_LOCK_FILE = re.compile(r"(^|/)([^/]+\.lockb?|[^/]+-lock\.(json|yaml)|npm-shrinkwrap\.json|go\.sum|[^/]+\.lockfile)$")
_CHANGELOG = re.compile(r"(?i)(^|/)(change[-_]?log|changes|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$")
ENV_FILE = re.compile(r"(^|/)(\.env(\.[\w.-]+)?|[\w.-]+\.env|env\.(example|sample|template))$")
_TEST = re.compile(
    r"(^|/)((tests?|__tests__|testdata|fixtures|e2e)/|(test_[^/]*|tests?|conftest)\.py$)"
    r"|[._](test|spec)\.(?!json|ya?ml)\w+$"
)


def path_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Patterns follow the rules of `.gitignore`."""
    if not patterns:
        return lambda _path: False
    from pathspec import GitIgnoreSpec  # Slow to import, and most settings have no pattern.

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file
    except (ValueError, re.error) as error:
        message = f"One of the patterns {list(patterns)} cannot be read: {error}."
        raise AccordError(
            Code.INVALID_INPUT, message, "Correct it. Patterns follow the rules of `.gitignore`."
        ) from None


def is_lock_file(path: str) -> bool:
    return bool(_LOCK_FILE.search(path))


def is_env_file(path: str) -> bool:
    return bool(ENV_FILE.search(path))


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def is_changelog(path: str) -> bool:
    return bool(_CHANGELOG.search(path))
