"""Say what was mended, in a few words for each place."""

from accord.mending.outline import Part
from accord.mending.traits import callee, plain_name
from accord.mending.versions import Versions

_MAX_NAME = 60


class Notes:
    def __init__(self) -> None:
        self._lines: dict[str, None] = {}

    @property
    def lines(self) -> list[str]:
        return list(self._lines) or ["both made the same edit"]

    def record(self, parent: Versions, children: list[Versions]) -> None:
        """Note what the two sides did among one part's children. A child that both edited has its own note."""
        ours = [child.ours for child in children if child.ours and not child.theirs]
        theirs = [child.theirs for child in children if child.theirs and not child.ours]
        if ours and theirs and parent.part.listing:
            self._lines[f"both added {_noun(parent.part, ours + theirs)} to {_place(parent.part)}"] = None
        elif not any(child.base != child.ours != child.theirs != child.base for child in children):
            self._lines[f"both edited separate parts of {_place(parent.part)}"] = None


def _noun(parent: Part, added: list[Part]) -> str:
    assert parent.listing is not None
    kinds = {part.kind for part in added if not part.is_comment}
    if kinds and kinds <= parent.language.imports:
        return "imports"
    return "definitions" if kinds and kinds <= parent.language.declarations else parent.listing.noun


def _place(part: Part) -> str:
    name = callee(part) or next((min(each.names) for each in part.lineage() if len(each.names) == 1), b"")
    if not name:
        return "the file"
    words = plain_name(name).decode(errors="replace").split()
    return f"`{' '.join(words)[:_MAX_NAME]}`"
