"""Merge one file, as a Git merge driver. It needs no repository."""

from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from accord.context import Context
from accord.errors import AccordError, Code
from accord.git.merge import merge_lines
from accord.mending.files import mend_file
from accord.mending.outline import MAX_BYTES
from accord.operations import Name, operation


class FileMerge(Struct):
    clean: bool
    mended: list[str]


@operation("merge-file", local=True, positional=("base", "ours", "theirs", "path"), is_yes=lambda merge: merge.clean)
def merge_file(
    context: Context,
    base: Name,
    ours: Name,
    theirs: Name,
    path: Name,
    marker_size: Annotated[int, Meta(ge=1, le=200)] = 7,
) -> FileMerge:
    """Merge one file by its syntax, where both sides made additions that commute.

    The result overwrites OURS. If it cannot be mended, OURS gets Git's conflict markers and the exit status is 1.

    Args:
        base: The common ancestor's version.
        ours: Our version.
        theirs: Their version.
        path: The file's real name, which gives its language.
        marker_size: The length of conflict markers.
    """
    files = [context.directory / name for name in (base, ours, theirs)]
    old, mine, other = map(_read, files)
    if merge_lines(files[0], files[1], files[2], marker_size):
        return FileMerge(True, [])
    is_whole = max(map(len, (old, mine, other))) <= MAX_BYTES
    if mended := mend_file(old, mine, other, path) if is_whole else None:
        files[1].write_bytes(mended.content)
    return FileMerge(bool(mended), mended.notes if mended else [])


def _read(file: Path) -> bytes:
    """No further than shows that it is too large to mend."""
    try:
        with file.open("rb") as reader:
            return reader.read(MAX_BYTES + 1)
    except OSError as error:
        hint = "Give three files and a name: accord merge-file BASE OURS THEIRS PATH"
        raise AccordError(Code.INVALID_INPUT, f"{file} cannot be read: {error.strerror}.", hint) from None
