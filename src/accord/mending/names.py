"""The names that a node declares: a definition's, an import's, a key, the target of an assignment."""

from collections.abc import Iterator

from tree_sitter import Node

from accord.mending.languages import Language

_NAME_SUFFIXES = ("identifier", "identifier_pattern", "_key")


def declared_names(node: Node, language: Language) -> frozenset[bytes]:
    if node.type not in language.named_by and not _is_name(node):
        return frozenset()
    names = set(_names(node, language))
    # `err := f()` declares its one name, but `n, err := f()` may reuse it.
    names -= language.scratch_names if len(names) > 1 or node.type.endswith("function_declaration") else {b"_"}
    return frozenset(name + _signature(node, language) for name in names)


def _names(root: Node, language: Language) -> Iterator[bytes]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in language.named_by:
            pending += _naming_children(node, language)
        else:
            yield (node.text or b"").strip(b"\"'`")


def _naming_children(node: Node, language: Language) -> list[Node]:
    for field in language.named_by[node.type]:
        if field == "*":
            children = [child for child in node.named_children if child.type in language.named_by or _is_name(child)]
            # A key is all the name there is: the pairs under a TOML table's are not part of it.
            return children[:1] if children and children[0].type.endswith("_key") else children
        if children := node.children_by_field_name(field):
            return [child for child in children if child.is_named]
    return []


def _is_name(node: Node) -> bool:
    return node.type.endswith(_NAME_SUFFIXES)


def _signature(node: Node, language: Language) -> bytes:
    field = language.overloaded_by.get(node.type)
    parameters = node.child_by_field_name(field) if field else None
    if parameters is None:
        return b""
    types = (parameter.child_by_field_name("type") or parameter for parameter in parameters.named_children)
    return b"(%s)" % b",".join((each.text or b"").lstrip(b"*") for each in types)
