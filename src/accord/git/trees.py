"""Build trees from other trees, with no index and no new process for each."""

import re
from collections.abc import Mapping

from accord.git.commits import Writer
from accord.git.objects import Entry, Objects
from accord.git.process import decode_path, encode_path

_FOLDER_MODE = b"40000"

# By name, each entry's mode and raw id.
_Folder = dict[bytes, tuple[bytes, bytes]]


class Trees:
    def __init__(self, objects: Objects, writer: Writer) -> None:
        self._objects = objects
        self._writer = writer
        self._folders: dict[str, _Folder] = {}

    def merge_disjoint(self, base: str | None, ours: str, theirs: str) -> str | None:
        """Merge trees that changed no path in common, as Git would. None if it takes a real merge to tell."""
        if ours == base or theirs == base:
            return theirs if ours == base else ours
        old, our_entries, their_entries = self._read(base), self._read(ours), self._read(theirs)
        merged = dict(our_entries)
        for name in {name for name, _ in old.items() ^ their_entries.items()}:
            was, mine, other = old.get(name), our_entries.get(name), their_entries.get(name)
            if mine != was:
                if not (mine and other and all(entry[0] == _FOLDER_MODE for entry in (was, mine, other) if entry)):
                    return None
                folder = self.merge_disjoint(was[1].hex() if was else None, mine[1].hex(), other[1].hex())
                if folder is None:
                    return None
                other = (_FOLDER_MODE, bytes.fromhex(folder))
            _put(merged, name, other)
        # A folder that both sides emptied between them may be a rename to Git.
        return self._write(merged) if merged else None

    def changed_paths(self, old: str | None, new: str | None, prefix: bytes = b"") -> list[str]:
        before, after = self._read(old), self._read(new)
        paths = []
        for name in sorted({name for name, _ in before.items() ^ after.items()}):
            entries = (before.get(name), after.get(name))
            old_folder, new_folder = (each[1].hex() if each and each[0] == _FOLDER_MODE else None for each in entries)
            if any(each and each[0] != _FOLDER_MODE for each in entries):
                paths.append(decode_path(prefix + name))
            if old_folder or new_folder:
                paths += self.changed_paths(old_folder, new_folder, prefix + name + b"/")
        return paths

    def replace(self, tree: str, files: Mapping[str, Entry]) -> str:
        """The tree with other entries at these paths."""
        for path, entry in files.items():
            tree = self._replace(tree, encode_path(path), entry)
        return tree

    def _replace(self, tree: str | None, path: bytes, entry: Entry) -> str:
        folder = dict(self._read(tree))
        name, _, rest = path.partition(b"/")
        if rest:
            inner = folder[name][1].hex() if name in folder else None
            entry = Entry(_FOLDER_MODE.decode(), self._replace(inner, rest, entry))
        folder[name] = (entry.mode.encode(), bytes.fromhex(entry.oid))
        return self._write(folder)

    def _read(self, tree: str | None) -> _Folder:
        if tree is None:
            return {}
        if tree not in self._folders:
            pattern = rb"(?s)0*(\d+) ([^\0]+)\0(.{%d})" % (len(tree) // 2)
            entries = re.findall(pattern, self._objects.read(tree))
            self._folders[tree] = {name: (mode, oid) for mode, name, oid in entries}
        return self._folders[tree]

    def _write(self, folder: _Folder) -> str:
        # Git sorts a folder as if its name ended in a slash.
        records = sorted(
            (name + b"/" if mode == _FOLDER_MODE else name, b"%s %s\0%s" % (mode, name, oid))
            for name, (mode, oid) in folder.items()
        )
        tree = self._writer.write("tree", b"".join(record for _, record in records))
        self._folders[tree] = folder
        return tree


def _put(folder: _Folder, name: bytes, entry: tuple[bytes, bytes] | None) -> None:
    if entry:
        folder[name] = entry
    else:
        del folder[name]
