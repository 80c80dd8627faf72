"""The names that a node declares: a definition's, an import's, a key, the target of an assignment."""

from collections.abc import Iterator

from tree_sitter import Node

from accord.mending.languages import Language

_NAME_SUFFIXES = ("identifier", "identifier_pattern", "dotted_name", "_key")


def declared_names(node: Node, language: Language) -> frozenset[bytes]:
    if node.type not in language.named_by and not _is_name(node):
        return frozenset()
    if title := _title(node, language):
        return frozenset({title})
    names = set(_names(node, language))
    # `err := f()` declares its one name, but `n, err := f()` may reuse it.
    names -= language.scratch_names if len(names) > 1 or node.type.endswith("function_declaration") else {b"_"}
    signature = _signature(node, language)
    return frozenset(name + signature for name in names)


def _title(statement: Node, language: Language) -> bytes:
    call = statement.child(0) if statement.child_count else None
    arguments = call.child_by_field_name("arguments") if call and call.type in language.titled else None
    if call is None or arguments is None or arguments.named_child_count < 2:
        return b""
    title, *_, last = arguments.named_children
    if title.type not in language.literals or "function" not in last.type:
        return b""
    return b"%s %s" % (call.children[0].text, (title.text or b"")[1:-1])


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
    if node.type not in language.overloaded_by:
        return b""
    types: list[Node] = []
    for part in filter(None, map(node.child_by_field_name, language.overloaded_by[node.type])):
        typed = part.named_children if part.type in language.listings else []
        types += [each.child_by_field_name("type") or each for each in typed] or [part]
    return b"(%s)" % b",".join((each.text or b"").lstrip(b"*") for each in types)
