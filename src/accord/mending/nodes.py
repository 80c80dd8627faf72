"""Even out what the grammars do differently: where comments and line ends go, and what counts as an error."""

from tree_sitter import Node

from accord.mending.languages import Language


def is_valid(root: Node, language: Language) -> bool:
    faulty = [root] if root.has_error else []
    while faulty:
        node = faulty.pop()
        if node.is_error and node.is_extra and language.misread and language.misread.fullmatch(node.text or b""):
            continue
        within = [child for child in node.children if child.has_error]
        if node.is_error or not within:
            return False
        faulty += within
    return True


def code_children(node: Node, language: Language) -> list[Node]:
    """The children other than comments and line ends, with each transparent one dissolved into its own."""
    found, pending = [], node.children[::-1]
    while pending:
        child = pending.pop()
        # A transparent list, such as a union, dissolves only into another of its kind.
        if child.type in language.transparent and (child.type == node.type or child.type not in language.listings):
            pending += child.children[::-1]
        elif _is_code(child) and (child.child_count or (child.text or b"").strip()):
            found.append(child)
    return found


def code_end(node: Node, language: Language) -> int:
    """Grammars let a node swallow the comments after it, though they are more often about what comes next."""
    while node.child_count and node.type not in language.literals:
        last: Node | None = node.child(node.child_count - 1)
        while last and not _is_code(last):
            last = last.prev_sibling
        if last is None:
            break
        node = last
    return node.end_byte


def has_open_edge(node: Node, edge: int, language: Language) -> bool:
    """Whether it begins (0) or ends (-1) with a list that has no bracket there."""
    while language.unbracketed and (children := code_children(node, language)):
        if node.type in language.unbracketed:
            return children[edge].is_named
        node = children[edge]
    return False


def _is_code(node: Node) -> bool:
    return not node.is_extra and node.end_byte > node.start_byte
