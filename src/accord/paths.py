"""Path patterns in settings, which follow the rules of `.gitignore`."""

from collections.abc import Callable, Sequence


def path_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    if not patterns:
        return lambda _path: False
    from pathspec import GitIgnoreSpec  # Slow to import, and most settings have no pattern.

    return GitIgnoreSpec.from_lines(patterns).match_file
