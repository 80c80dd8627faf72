"""Read who owns which files from CODEOWNERS."""

import re
from collections import Counter
from collections.abc import Iterable

from accord.git.objects import Objects

_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")  # In the order in which GitHub looks.
# GitHub takes what follows a `#` for a comment, and ignores a line with a range of characters.
_IGNORED = re.compile(r"(?m)[ \t]#.*|^[ \t]*[^\s\[]*\[.*")


def owners_of(objects: Objects, commit: str, paths: Iterable[str]) -> list[str]:
    """Users and teams, those who own the most first. An email address names nobody that can be asked."""
    from codeowners import CodeOwners

    content = next(filter(None, (objects.read_file(commit, place) for place in _PLACES)), b"")
    rules = CodeOwners(_IGNORED.sub("", content.decode("utf-8-sig", errors="replace")))
    owned = Counter(name for path in paths for kind, name in rules.of(path) if kind != "EMAIL")
    return [name for name, _ in owned.most_common()]
