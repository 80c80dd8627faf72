"""Find your way around a syntax tree, in any grammar."""

from collections.abc import Iterator

from tree_sitter import Node


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra] if node else []


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


def child_of_type(node: Node | None, *types: str) -> Node | None:
    return next((child for child in node.children if child.type in types), None) if node else None


def flattened(node: Node) -> list[Node]:
    """The operands of a chain such as `a | b | c`, which is a tree as deep as it is long."""
    operands, pending = [], [node]
    while pending:
        if (current := pending.pop()).type == node.type:
            pending += reversed(parts(current))
        else:
            operands.append(current)
    return operands


def descendants(node: Node | None) -> Iterator[Node]:
    pending = [node] if node else []
    while pending:
        yield (current := pending.pop())
        pending.extend(current.named_children)


def line_of(node: Node) -> int:
    return node.start_point.row + 1


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


def syntax_errors(root: Node) -> list[Node]:
    errors, pending = [], [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            errors.append(node)
        elif node.has_error:
            pending += reversed(node.children)
    return errors
