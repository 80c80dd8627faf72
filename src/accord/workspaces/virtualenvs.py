"""Python's virtualenvs, which have their own path and the project's written into them."""

import re
from pathlib import Path

_SITE = "lib/*/site-packages"
_ORIGINS = f"{_SITE}/*.dist-info/direct_url.json"
_HOLDING_PATHS = ("pyvenv.cfg", "bin/*", f"{_SITE}/*.pth", f"{_SITE}/*.egg-link", f"{_SITE}/__editable__*.py", _ORIGINS)
_MADE_BY_TOOLS = frozenset(
    {"pyvenv.cfg", "bin", "etc", "include", "lib", "lib64", "man", "share", ".gitignore", ".lock", "CACHEDIR.TAG"}
)


def is_virtualenv(path: Path) -> bool:
    return not path.is_symlink() and (path / "pyvenv.cfg").exists()


def is_only_virtualenv(path: Path) -> bool:
    """`python -m venv .` makes one of a folder that holds its user's own files too."""
    return is_virtualenv(path) and (
        "venv" in path.name or _MADE_BY_TOOLS.issuperset(each.name for each in path.iterdir())
    )


def holds_copy_of_project(virtualenv: Path) -> bool:
    """Whether it has a package installed from a folder, and not as editable, as by `pip install .`."""
    origins = (file.read_bytes().replace(b" ", b"") for file in virtualenv.glob(_ORIGINS))
    return any(b'"dir_info"' in origin and b'"editable":true' not in origin for origin in origins)


def relocate(virtualenv: Path, old_root: Path, new_root: Path) -> None:
    """For one that came from another checkout. Or else it would import that one's code, and install into it."""
    old = re.compile(re.escape(bytes(old_root)) + rb"(?![\w.-])")
    for file in [file for pattern in _HOLDING_PATHS for file in virtualenv.glob(pattern)]:
        is_own = file.is_file() and file.resolve() == file
        if is_own and old.search(content := file.read_bytes()) and b"\0" not in content:
            mode = file.stat().st_mode
            file.unlink()  # It may be a hard link.
            file.write_bytes(old.sub(lambda _match: bytes(new_root), content))
            file.chmod(mode)
