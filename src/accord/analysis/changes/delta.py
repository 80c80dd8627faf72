"""What changed in one source file. It depends on the two versions alone, and is cached by them."""

import re
from bisect import bisect_right
from collections import Counter

from msgspec import Struct
from tree_sitter import Node

from accord.analysis.changes.edits import Edit, find_edits
from accord.analysis.changes.mentions import Mentions
from accord.analysis.changes.units import unchanged_units
from accord.analysis.changes.uses import NewUse, find_new_uses
from accord.analysis.expressions import Site
from accord.analysis.languages.language import Language
from accord.analysis.languages.reader import syntax_errors
from accord.analysis.resolution.project import File
from accord.analysis.source import Source
from accord.syntax import Grammar

_CONFLICT_MARKER = re.compile(rb"^<{7}( |\r?$)", re.MULTILINE)

Span = tuple[int, int]


class Delta(Struct, array_like=True):
    edits: list[Edit] = []
    uses: list[NewUse] = []
    mentioned: frozenset[str] = frozenset()
    unchanged: list[Span] = []  # In the new version, in order.
    relocated: frozenset[str] = frozenset()  # The names that a moved file has taken out of their package.
    objection: str | None = None  # Why the file, or a part of it, was not read.
    half_written: bool = False
    was_read: bool = False


def is_within(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, offset, key=lambda span: span[0])
    return index > 0 and offset < spans[index - 1][1]


def find_delta(
    language: Language, grammar: Grammar, paths: tuple[str, str], old: Source | None, new: Source | None
) -> Delta:
    old_content, new_content = (source.content if source else b"" for source in (old, new))
    old_root, new_root = language.reader.parse(grammar, old_content), language.reader.parse(grammar, new_content)
    errors = _new_errors(old_root, new_root)
    if errors and _CONFLICT_MARKER.search(new_content):
        return Delta(objection="it holds conflict markers", half_written=True)
    # A new file has no earlier facts to fall back on, so what parses of it is better than nothing.
    if errors and (old or not all(map(_is_slight, errors))):
        return Delta(objection=f"it does not parse, from line {errors[0].start_point.row + 1}", half_written=True)
    # A file that has moved sees other modules from where it is now, so nothing in it counts as unchanged.
    old_same, new_same = unchanged_units(language.reader, old_root, new_root) if len(set(paths)) == 1 else ([], [])
    try:
        before = _read_changes(language, grammar, paths[0], old, old_root, old_same)
        after = _read_changes(language, grammar, paths[1], new, new_root, new_same)
    except RecursionError:
        return Delta(objection="nested too deeply")
    delta = Delta(find_edits(before, after), unchanged=_spans(new_same), was_read=True)
    if before and after and before.folder != after.folder:
        shared = (
            each for each in before.facts.definitions() if language.shared_namespace(before.path, before.facts, each)
        )
        delta.relocated = frozenset(definition.name for definition in shared)
    if errors:
        delta.objection = f"line {errors[0].start_point.row + 1} does not parse; the rest was analysed"
    if after:
        sites = _changed_sites(after, delta.unchanged)
        delta.mentioned = frozenset(Mentions(after.facts).of(*sites))
        delta.uses = find_new_uses(before, _changed_sites(before, _spans(old_same)), after, sites)
    return delta


def _read_changes(
    language: Language, grammar: Grammar, path: str, source: Source | None, root: Node, same: list[Node]
) -> File | None:
    if source is None:
        return None
    unread = {node.id for node in same if not language.reader.is_link(node)}
    return File(path, language, source, language.reader(grammar, source.content, unread).read_file(root))


def _spans(nodes: list[Node]) -> list[Span]:
    return sorted(node.byte_range for node in nodes)


def _changed_sites(file: File | None, unchanged: list[Span]) -> list[Site]:
    return [site for site in file.sites.values() if not is_within(unchanged, site.at)] if file else []


def _new_errors(old_root: Node, new_root: Node) -> list[Node]:
    errors = syntax_errors(new_root)
    known = Counter(error.text for error in syntax_errors(old_root)) if errors else Counter()
    return [] if len(errors) <= known.total() else [error for error in errors if error.text not in known] or errors


def _is_slight(error: Node) -> bool:
    """Whether it is confined to a line, and so cannot have hidden or swallowed anything else."""
    text = error.type.encode() if error.is_missing else error.text or b""
    return b"\n" not in text and all(text.count(pair[0]) == text.count(pair[1]) for pair in (b"()", b"[]", b"{}"))
