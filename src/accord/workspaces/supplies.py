"""Give a checkout what Git does not: copied files, and whatever set-up builds. Each is renewed only when stale."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from accord.config import Workspace
from accord.git.checkouts import Checkout, locate, untracked_roots
from accord.paths import path_matcher
from accord.redaction import note_copies
from accord.workspaces import artifacts, files
from accord.workspaces.copies import copy_originals, find_originals
from accord.workspaces.setup_command import Launch, digest_inputs, run_setup

RECORD_NAME = "accord-supplies"


class _Record(msgspec.Struct):
    inputs: str = ""  # Set-up's, when it last ran.
    originals: dict[str, str] = {}  # The version of each file that was copied.
    built: list[str] = []  # What set-up made or changed.
    fingerprints: dict[str, str] = {}  # All that was supplied, as we left it.


class Delivery(NamedTuple):
    ran_setup: bool
    not_ignored: list[str]  # Files that the settings name, but that were not copied.


class Supplies:
    """The record lies in the worktree's Git folder, and is absent while supplies are being written."""

    def __init__(self, checkout: Checkout, settings: Workspace) -> None:
        self.checkout = checkout
        self.settings = settings
        self._file = checkout.git_dir / RECORD_NAME
        self._is_kept = path_matcher(settings.keep)
        try:
            self._record, self.are_complete = msgspec.json.decode(self._file.read_bytes(), type=_Record), True
        except (FileNotFoundError, UnicodeError, msgspec.DecodeError):
            self._record, self.are_complete = _Record(), False

    @property
    def built(self) -> list[str]:
        return self._record.built

    @property
    def copied(self) -> list[str]:
        return list(self._record.originals)

    def is_cache(self, path: str) -> bool:
        place = self._locate(path)
        return artifacts.is_build_cache(place) or self._is_kept(f"{path}/" if files.is_folder(place) else path)

    def is_reusable(self, path: str) -> bool:
        """Whether an untracked path holds nobody's work: a cache, or a supply just as it was supplied."""
        if self.is_cache(path):
            return True
        if path in self._record.fingerprints:
            return files.fingerprint(self._locate(path)) == self._record.fingerprints[path]
        return artifacts.is_dependencies(self._locate(path))

    def is_work(self, path: str) -> bool:
        """Whether an untracked path may hold something that no tool can make again."""
        return not (artifacts.is_litter(self._locate(path)) or self.is_reusable(path))

    def has_same_inputs(self) -> bool:
        return self._record.inputs == digest_inputs(self.checkout, self.settings)

    def require_setup(self) -> None:
        """Have it run at the next delivery, whatever its inputs."""
        if self.are_complete:
            self._save(msgspec.structs.replace(self._record, inputs=""))

    def deliver(self, main: Path | None, launch: Launch) -> Delivery:
        """For a checkout that holds nothing but its commit and what is reusable."""
        old = self._record
        originals = find_originals(main, self.settings.copy) if main else {}
        wanted = [path for path, mark in originals.items() if old.originals.get(path) != mark or self._lacks(path)]
        withdrawn = old.originals.keys() - originals.keys()
        inputs = digest_inputs(self.checkout, self.settings)
        rebuild = bool(inputs) and (inputs != old.inputs or self._spoils_build([*wanted, *withdrawn]))
        note_copies(self.checkout.git_dir, (str(locate(Path(), path)) for path in originals))
        if self.are_complete and not (wanted or withdrawn or rebuild):
            return Delivery(False, [])
        self._file.unlink(missing_ok=True)
        self._withdraw(withdrawn)
        refused = set(wanted) - copy_originals(main, self.checkout, wanted) if main else set()
        fingerprints, built = self._fingerprints(), [path for path in old.built if not self._lacks(path)]
        if rebuild:
            run_setup(self.checkout.path, main, self.settings, launch)
            before, fingerprints = fingerprints, self._fingerprints()
            built = [path for path, mark in fingerprints.items() if before.get(path) != mark or path in built]
        copied = {path: mark for path, mark in originals.items() if path not in refused}
        self._save(_Record(inputs, copied, built, fingerprints))
        return Delivery(rebuild, sorted(refused))

    def _spoils_build(self, renewed: Iterable[str]) -> bool:
        """Whether something that set-up made is gone, or is about to be overwritten by a copy."""
        built = set(self.built)
        overwritten = any(not built.isdisjoint((path, *files.ancestors(path))) for path in renewed)
        return overwritten or any(map(self._lacks, built))

    def _withdraw(self, paths: Iterable[str]) -> None:
        """Delete copies whose originals are gone, unless the commit has since put something of its own there."""
        if paths:
            untracked = set(untracked_roots(self.checkout.git))
            for path in paths:
                if not (self._lacks(path) or untracked.isdisjoint((path, *files.ancestors(path)))):
                    files.delete(self._locate(path))

    def _fingerprints(self) -> dict[str, str]:
        contents = self.checkout.contents()
        places = {path: self._locate(path) for path in (*contents.extras, *contents.submodules)}
        return {
            path: "" if self.is_cache(path) else files.fingerprint(place)
            for path, place in places.items()
            if not artifacts.is_litter(place)
        }

    def _save(self, record: _Record) -> None:
        self._file.write_bytes(msgspec.json.encode(record))
        self._record, self.are_complete = record, True

    def _lacks(self, path: str) -> bool:
        return not os.path.lexists(self._locate(path))

    def _locate(self, path: str) -> Path:
        return locate(self.checkout.path, path)
