"""Recognise the untracked folders that tools make, which are nobody's work."""

from pathlib import Path

from accord.workspaces.files import is_folder
from accord.workspaces.virtualenvs import is_only_virtualenv, is_virtualenv

_DEPENDENCY_NAMES = frozenset({"node_modules", "bower_components", ".venv", ".pnpm-store", ".terraform"})
_CACHE_NAMES = frozenset({".gradle", ".turbo", ".parcel-cache", ".zig-cache"})
_LITTER_NAMES = frozenset({"__pycache__", ".pytest_cache", ".DS_Store"})


def is_dependencies(path: Path) -> bool:
    """Installed packages, or the record of an editable install."""
    named = path.name in _DEPENDENCY_NAMES or path.suffix == ".egg-info"
    return is_folder(path) and (named or is_only_virtualenv(path))


def is_build_cache(path: Path) -> bool:
    """A cache whose tool notices that the sources have changed. Cargo, mypy and Ruff tag theirs."""
    if not is_folder(path) or is_dependencies(path) or is_virtualenv(path) or is_litter(path):
        return False
    is_cargos = path.name == "target" and path.with_name("Cargo.toml").exists()
    return is_cargos or path.name in _CACHE_NAMES or (path / "CACHEDIR.TAG").exists()


def is_litter(path: Path) -> bool:
    """Worth neither keeping nor saving. Bytecode misses an edit of the same size made within the same second."""
    return path.name in _LITTER_NAMES
