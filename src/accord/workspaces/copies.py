"""Bring ignored files, such as `.env`, from the main checkout, so that none of them leads back there."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from accord.errors import AccordError, Code
from accord.git.checkouts import Checkout, locate, untracked_matching, untracked_roots
from accord.git.process import Git
from accord.workspaces import artifacts, files

INCLUDE_FILE = ".worktreeinclude"

# Where a virtualenv spells out its own path, or the project's.
_HOLDS_PATHS = re.compile(r"(^|/)(bin/[^/]+|pyvenv\.cfg|[^/]+\.(pth|egg-link)|__editable__[^/]+\.py|direct_url\.json)$")


def find_originals(main: Path, patterns: Sequence[str]) -> dict[str, str]:
    """The untracked files that the patterns or `.worktreeinclude` name, each with a mark of its version."""
    patterns = [*patterns, *_included(main / INCLUDE_FILE)]
    if not patterns:
        return {}
    git = Git(main)
    roots = [root for root in untracked_roots(git) if _is_searched(locate(main, root), patterns)]
    return {path: files.signature(locate(main, path).lstat()) for path in untracked_matching(git, patterns, roots)}


def copy_originals(main: Path, checkout: Checkout, paths: Sequence[str]) -> set[str]:
    """Returns those copied: the ones that the checkout ignores, so that a secret is not committed by accident."""
    reachable = [path for path in paths if not files.is_behind_link(locate(checkout.path, path))]
    ignored = checkout.ignored_among(reachable) if reachable else set()
    for path in ignored:
        _copy(main, checkout.path, path)
    return ignored


def _included(file: Path) -> list[str]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n") if file.is_file() else []
    except UnicodeDecodeError:
        raise AccordError(Code.INVALID_INPUT, f"{file} is not UTF-8 text.", "Save it as UTF-8.") from None
    return [line.rstrip() for line in lines if line.strip() and not line.startswith("#")]


def _is_searched(root: Path, patterns: Sequence[str]) -> bool:
    """`.env` does not mean those that packages ship, so a tool's folder is entered only if a pattern names it."""
    made_by_tool = artifacts.is_litter(root) or artifacts.is_dependencies(root) or artifacts.is_build_cache(root)
    return not made_by_tool or any(root.name in pattern.split("/") for pattern in patterns)


def _copy(main: Path, root: Path, path: str) -> None:
    original, copy = locate(main, path), locate(root, path)
    files.delete(copy)
    files.duplicate(original, copy)
    if original.is_symlink():
        copy.unlink()
        copy.symlink_to(_retargeted(original, main, root))
    elif _HOLDS_PATHS.search(path) and original.is_file() and _is_in_virtualenv(main, path):
        _rewrite_paths(copy, main, root)


def _retargeted(link: Path, main: Path, root: Path) -> Path:
    """A link into the main checkout leads to the same place in this one. Any other leads where it did."""
    target = Path(os.path.normpath(link.parent / link.readlink()))
    inside = next((each for each in (target, Path(os.path.realpath(target))) if each.is_relative_to(main)), None)
    return root / inside.relative_to(main) if inside else target


def _is_in_virtualenv(main: Path, path: str) -> bool:
    return any(artifacts.is_virtualenv(locate(main, folder)) for folder in files.ancestors(path))


def _rewrite_paths(file: Path, main: Path, root: Path) -> None:
    """Or else the copy's `pip` would install into the main checkout's virtualenv, and import its code."""
    content = file.read_bytes()
    if b"\0" not in content:
        file.write_bytes(re.sub(re.escape(bytes(main)) + rb"(?![\w.-])", lambda _match: bytes(root), content))
