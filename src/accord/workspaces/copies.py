"""Bring ignored files, such as `.env`, from the main checkout, so that none of them leads back there."""

import os
from collections.abc import Sequence
from pathlib import Path

from accord.errors import AccordError, Code
from accord.git.checkouts import Checkout, locate, untracked_matching, untracked_roots
from accord.git.process import Git
from accord.workspaces import artifacts, files, virtualenvs

INCLUDE_FILE = ".worktreeinclude"
MAX_INCLUDE_KIB = 64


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
    for folder in {locate(checkout.path, folder) for path in ignored for folder in files.ancestors(path)}:
        if virtualenvs.is_virtualenv(folder):
            virtualenvs.relocate(folder, main, checkout.path)
    return ignored


def _included(file: Path) -> list[str]:
    if file.is_file() and file.stat().st_size > MAX_INCLUDE_KIB * 1024:
        raise AccordError(Code.RESOURCE_LIMIT, f"{file} is over {MAX_INCLUDE_KIB} KiB.", "Name folders, or use `*`.")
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
        copy.symlink_to(_retargeted(original, main))


def _retargeted(link: Path, main: Path) -> Path:
    """A link into the main checkout becomes relative, and so stays within its copy. Any other leads where it did."""
    target = Path(os.path.normpath(link.parent / link.readlink()))
    inside = next((each for each in (target, Path(os.path.realpath(target))) if each.is_relative_to(main)), None)
    return Path(os.path.relpath(inside, link.parent)) if inside else target
