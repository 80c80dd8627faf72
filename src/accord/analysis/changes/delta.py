"""What changed in one source file. It depends on the two versions alone, and is cached by them."""

import re
from bisect import bisect_right
from collections import Counter
from functools import partial

from msgspec import Struct
from tree_sitter import Node

from accord.analysis.changes.edits import Edit, find_edits
from accord.analysis.changes.mentions import Mentions
from accord.analysis.changes.units import unchanged_units
from accord.analysis.changes.uses import NewUse, find_new_uses
from accord.analysis.expressions import Site
from accord.analysis.languages.language import Language
from accord.analysis.nodes import syntax_errors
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
    line = errors[0].start_point.row + 1 if errors else None
    # A new file has no earlier facts to fall back on, so what parses of it is better than nothing.
    if errors and (old or not all(map(_is_slight, errors))):
        has_markers = _CONFLICT_MARKER.search(new_content)
        objection = "it holds conflict markers" if has_markers else f"it does not parse, from line {line}"
        return Delta(objection=objection, half_written=True)
    # A file that has moved sees other modules from where it is now, so nothing in it counts as unchanged.
    old_same, new_same = unchanged_units(language.reader, old_root, new_root) if len(set(paths)) == 1 else ([], [])
    before = _read_changes(language, grammar, paths[0], old, old_root, old_same)
    after = _read_changes(language, grammar, paths[1], new, new_root, new_same)
    delta = _between(before, _spans(old_same), after, _spans(new_same))
    delta.objection = f"line {line} does not parse; the rest was analysed" if errors else None
    return delta


def _between(before: File | None, old_same: list[Span], after: File | None, new_same: list[Span]) -> Delta:
    delta = Delta(find_edits(before, after), unchanged=new_same, was_read=True)
    if after:
        sites = _changed_sites(after, new_same)
        delta.mentioned = frozenset(Mentions(after.facts).of(*sites))
        delta.uses = find_new_uses(before, _changed_sites(before, old_same), after, sites)
    if before and after and before.folder != after.folder:
        namespace = partial(before.language.shared_namespace, before.path, before.facts)
        delta.relocated = frozenset(each.name for each in before.facts.definitions() if namespace(each))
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
    return not re.search(rb"\n|<<<|>>>|===", text) and all(
        text.count(pair[0]) == text.count(pair[1]) for pair in (b"()", b"[]", b"{}")
    )
