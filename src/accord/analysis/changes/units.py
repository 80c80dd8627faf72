"""Find the declarations that two versions of a file have in common, so that only the rest need be read."""

from collections import Counter

from tree_sitter import Node

from accord.analysis.languages.reader import Reader

_PREFIXES = ("attribute_item", "decorator")  # Grammars that set these beside what they apply to.


def unchanged_units(reader: type[Reader], old: Node, new: Node) -> tuple[list[Node], list[Node]]:
    """The nodes on each side whose text the other side has too, in the same container."""
    old_units, new_units = _units(old), _units(new)
    shared = Counter(text for text, _ in old_units) & Counter(text for text, _ in new_units)
    old_same, old_rest = _split(reader, old_units, shared.copy())
    new_same, new_rest = _split(reader, new_units, shared)
    for heading in old_rest.keys() & new_rest.keys():
        inner_old, inner_new = unchanged_units(reader, old_rest[heading], new_rest[heading])
        old_same += inner_old
        new_same += inner_new
    return old_same, new_same


def _units(parent: Node) -> list[tuple[bytes, Node]]:
    units, prefix = [], b""
    for node in parent.named_children:
        if node.type in _PREFIXES:
            prefix += node.text or b""
        elif not node.is_extra:
            units.append((prefix + (node.text or b""), node))
            prefix = b""
    return units


def _split(
    reader: type[Reader], units: list[tuple[bytes, Node]], shared: Counter[bytes]
) -> tuple[list[Node], dict[bytes, Node]]:
    """The shared units, and the body of each changed container by its heading."""
    same, bodies = [], {}
    for text, node in units:
        if shared[text]:
            shared[text] -= 1
            same.append(node)
        elif body := reader.body_of(node):
            bodies[text[: len(text) - (node.end_byte - body.start_byte)]] = body
    return same, bodies
