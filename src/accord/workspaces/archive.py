"""What is kept of a removed workspace: its files that differ from HEAD, its Git folder, and the objects they need.

An archive is a folder in the repository's Git folder, readable by its owner alone. It owes nothing to the store, and
it counts only once its manifest has been written.
"""

import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from accord.git.checkouts import Checkout, locate
from accord.git.refs import pin, unpin
from accord.git.repository import Repository
from accord.git.salvage import pack_unshared, unpack
from accord.workspaces import files, virtualenvs
from accord.workspaces.records import Tenancy
from accord.workspaces.scrubbing import FIXTURES

_MANIFEST, _PACK, _FILES, _GIT_STATE = "manifest.json", "objects.pack", "files", "git"
_SECONDS_TO_FINISH = 86_400


class Manifest(msgspec.Struct):
    id: str
    removed_at: str
    origin: str  # The folder that it was in.
    tenancy: Tenancy
    head: str
    branch: str | None  # The one that it was on.
    tips: dict[str, str]
    paths: list[str]  # Where it differed from `head`. A path that is not among the saved files had been deleted.
    work: list[str]  # In words, what had not landed.


def new_id(name: str) -> str:
    return f"{name}@{time.time_ns() // 1_000_000}"


def save(repository: Repository, checkout: Checkout, manifest: Manifest, shared: str) -> None:
    """Changes nothing in the checkout. `shared` is a commit of the target, whose objects need no saving."""
    folder = folder_of(repository, manifest.id)
    folder.parent.mkdir(mode=0o700, exist_ok=True)
    folder.mkdir()
    try:
        pin(repository.git, {_pin_name(manifest.id): shared})
        pack_unshared(checkout, [manifest.head, *manifest.tips.values()], shared, folder / _PACK)
        _save_git_state(checkout, folder / _GIT_STATE)
        _duplicate_present(manifest.paths, checkout.path, folder / _FILES)
        (folder / "draft").write_bytes(msgspec.json.encode(manifest))
        (folder / "draft").replace(folder / _MANIFEST)
    except BaseException:
        discard(repository, manifest.id)
        raise


def recover_objects(repository: Repository, manifest: Manifest) -> None:
    unpack(repository.git, folder_of(repository, manifest.id) / _PACK)


def lay_over(repository: Repository, checkout: Checkout, manifest: Manifest) -> None:
    """Turn a checkout of the manifest's `head` into the workspace that was saved."""
    folder = folder_of(repository, manifest.id)
    for path in manifest.paths:
        if not files.is_behind_link(place := locate(checkout.path, path)):
            files.delete(place)
    _duplicate_present(manifest.paths, folder / _FILES, checkout.path)
    for place in filter(virtualenvs.is_virtualenv, (locate(checkout.path, path) for path in manifest.paths)):
        virtualenvs.relocate(place, Path(manifest.origin), checkout.path)
    _restore_git_state(folder / _GIT_STATE, checkout)


def all_archives(repository: Repository) -> list[Manifest]:
    """The newest first. One that is damaged is left out, and so is never discarded."""
    manifests = filter(None, map(_read_manifest, _root(repository).glob(f"*/{_MANIFEST}")))
    return sorted(manifests, key=lambda each: each.removed_at, reverse=True)


def damaged_archives(repository: Repository, name: str) -> list[Path]:
    saved = _root(repository).glob(f"*/{_MANIFEST}")
    folders = (file.parent for file in saved if not _read_manifest(file))
    return [folder for folder in folders if name in (folder.name, folder.name.partition("@")[0])]


def _read_manifest(file: Path) -> Manifest | None:
    try:
        manifest = msgspec.json.decode(file.read_bytes(), type=Manifest)
    except (FileNotFoundError, UnicodeError, msgspec.DecodeError):
        return None
    return manifest if manifest.id == file.parent.name else None


def discard(repository: Repository, identifier: str) -> None:
    folder = folder_of(repository, identifier)
    (folder / _MANIFEST).unlink(missing_ok=True)
    files.delete(folder)
    unpin(repository.git, [_pin_name(identifier)])


def discard_unfinished(repository: Repository) -> None:
    """Those that a killed process began, whose workspaces were therefore never touched."""
    for folder in _root(repository).glob("*@*"):
        with suppress(FileNotFoundError):  # Restored, and so discarded, as we looked.
            if not (folder / _MANIFEST).exists() and folder.stat().st_mtime < time.time() - _SECONDS_TO_FINISH:
                discard(repository, folder.name)


def folder_of(repository: Repository, identifier: str) -> Path:
    return _root(repository) / identifier


def _root(repository: Repository) -> Path:
    return (repository.state_dir / "removed").resolve()


def _pin_name(identifier: str) -> str:
    return f"removed/{identifier}"


def _save_git_state(checkout: Checkout, destination: Path) -> None:
    for entry in checkout.git_dir.iterdir():
        if entry.name not in FIXTURES and entry.suffix != ".lock":
            files.duplicate(entry, destination / entry.name)


def _restore_git_state(source: Path, checkout: Checkout) -> None:
    for saved in source.iterdir():
        place = checkout.git_dir / saved.name
        if not (saved.name == "modules" and place.exists()):  # Set-up's submodules know where they now are.
            files.delete(place)
            files.duplicate(saved, place)


def _duplicate_present(paths: list[str], source: Path, destination: Path) -> None:
    for path in paths:
        if os.path.lexists(place := locate(source, path)) and not files.is_behind_link(place):
            files.duplicate(place, locate(destination, path), share=True)
