"""Take one name out of an import statement, or put one in, in the style of the file."""

import re
from codecs import BOM_UTF8
from itertools import takewhile

from tree_sitter import Node

from accord.analysis.languages.language import words
from accord.analysis.nodes import ancestors, parts
from accord.analysis.source import common_length
from accord.carrying.draft import Draft
from accord.mending.languages import BY_GRAMMAR
from accord.mending.traits import TOP_COMMENT

_STATEMENTS = words(
    "import_statement import_from_statement future_import_statement import_declaration use_declaration "
    "export_statement lexical_declaration variable_declaration"
)
_OPEN_LISTS = words("import_from_statement named_imports export_clause object_pattern use_list import_spec_list")
_LISTS = _OPEN_LISTS | words("import_statement import_clause")
_PREAMBLE = re.compile(r"comment|package_|hash_bang|inner_attribute")
_ABOUT_NEXT_LINE = re.compile(rb"/[/*].*(@ts-(ignore|expect-error)|-next-line|(biome|prettier)-ignore)")


class ImportedName:
    def __init__(self, root: Node, offset: int) -> None:
        name = root.descendant_for_byte_range(offset, offset + 1) or root
        path = [name, *ancestors(name)]
        self.statement = next((node for node in path if node.type in _STATEMENTS), root)
        inside = path[: path.index(self.statement)]
        self._levels = [(node, items) for node in inside if node in (items := _items(node.parent))]

    @property
    def is_at_top(self) -> bool:
        return self.statement.parent is not None and self.statement.parent.parent is None

    @property
    def has_company(self) -> bool:
        return any(len(items) > 1 for _, items in self._levels)

    @property
    def is_plain(self) -> bool:
        """Whether it can leave with no comment lost, and none or no attribute left to something else."""
        for item, items in self._levels:
            siblings = item.parent.children if item.parent and len(items) > 1 else []
            place = items.index(item)
            for comment in (each for each in siblings if "comment" in each.type):
                above = sum(each.start_byte < comment.start_byte for each in items)
                if above and above in (place, place + 1, len(items)) and comment != siblings[-1]:
                    return False
        return _with_annotations(self.statement) == self.statement

    def alone(self) -> bytes:
        """A statement that imports only this name."""
        inner = self._levels[0][0] if self._levels else self.statement
        text = _text(inner)
        for item, items in self._levels:
            text, inner = _replace(item, inner.byte_range, text), item.parent or item
            is_bare = inner.type in ("use_list", "import_spec_list") and text != b"self"
            text = text if is_bare else _replace(inner, (items[0].start_byte, items[-1].end_byte), text)
        return _replace(self.statement, inner.byte_range, text)

    def remove_from(self, draft: Draft) -> None:
        for item, items in self._levels:
            if item.parent and item.parent.type == "use_list" and len(items) == 2 and b"self" not in map(_text, items):
                return draft.splice(*item.parent.byte_range, _text(items[1 - items.index(item)]))
            if (index := items.index(item)) + 1 < len(items):
                return draft.splice(item.start_byte, items[index + 1].start_byte, b"")
            if index:
                return draft.splice(items[index - 1].end_byte, item.end_byte, b"")
        start, end = self.statement.byte_range
        comment = self.statement.next_sibling
        if comment and comment.is_extra and comment.start_point.row == self.statement.end_point.row:
            end = comment.start_byte + len(_text(comment).rstrip())
        blank = draft.newline * 2
        is_set_apart = draft.content.endswith(blank, 0, start) and draft.content.startswith(blank, end)
        ending = blank if is_set_apart else draft.newline
        return draft.splice(start, end + len(ending) * draft.content.startswith(ending, end), b"")


def add_import(draft: Draft, statement: bytes) -> None:
    """Into a list from the same module if there is one, and otherwise beside the import that is most like it."""
    root = draft.parse()
    in_time = takewhile(lambda node: not _needs(draft, node, statement), root.children)
    imports = [node for node in in_time if _is_import(node)]
    if _join(draft, [node for node in imports if _with_annotations(node) == node], statement):
        return
    if not imports:
        _add_first(draft, root, statement)
        return
    language = BY_GRAMMAR[draft.grammar.name]
    key, section = language.collations[0], language.import_section
    fellows = [node for node in imports if section(_text(node)) == section(statement)]
    nearest, gap = (_most_alike(fellows, statement), draft.newline) if fellows else (imports, draft.newline * 2)
    if earlier := [node for node in nearest if key(_text(node)) < key(statement)]:
        at = _end_of_line(draft, earlier[-1])
        draft.splice(at, at, gap + statement)
    else:
        at = _with_annotations(nearest[0]).start_byte
        draft.splice(at, at, statement + gap)


def _needs(draft: Draft, node: Node, statement: bytes) -> bool:
    """Whether it may use the imported name as the file is loaded, so that an import below it would come too late."""
    if BY_GRAMMAR[draft.grammar.name].hoists or node.is_extra or _is_import(node) or _is_docstring(node):
        return False
    return node.type != "function_definition" and re.findall(rb"\w+", statement)[-1] in re.findall(rb"\w+", _text(node))


def _with_annotations(node: Node) -> Node:
    """The first of the attributes and directives that apply to a statement, or else the statement."""
    while (above := node.prev_sibling) and (above.type == "attribute_item" or _ABOUT_NEXT_LINE.match(_text(above))):
        node = above
    return node


def _add_first(draft: Draft, root: Node, statement: bytes) -> None:
    """With a blank line on each side of it, or the two that Python has above a definition."""
    end = _end_of_preamble(draft, root)
    start = end or len(BOM_UTF8) * draft.content.startswith(BOM_UTF8)
    code = draft.content[start:].lstrip(b"\r\n")
    is_definition = draft.grammar.name == "python" and code.startswith((b"def ", b"async def ", b"class ", b"@"))
    above, below = draft.newline * 2 if end else b"", draft.newline * (3 if is_definition else 2)
    draft.splice(start, start, above + statement + below)
    blank = start + len(above + statement + below)
    if (code_at := len(draft.content) - len(code)) > blank:
        draft.splice(blank, code_at, b"")


def _most_alike(imports: list[Node], statement: bytes) -> list[Node]:
    likeness = [common_length(_text(node), statement) for node in imports]
    return [node for node, each in zip(imports, likeness, strict=True) if each == max(likeness)]


def _join(draft: Draft, imports: list[Node], statement: bytes) -> bool:
    is_go = draft.grammar.name == "go"
    listed = b"import (%s)" % statement.removeprefix(b"import ") if is_go else statement
    new_statement = draft.grammar.parse(listed + b"\n").root_node.children[0]
    if not (new := _open_list(new_statement)):
        return False
    for node in imports:
        if (items := _open_list(node)) and _frame(node, items) == _frame(new_statement, new):
            _insert(draft, items, _text(new[0]), b"" if is_go else b",")
            return True
    return False


def _insert(draft: Draft, items: list[Node], text: bytes, comma: bytes) -> None:
    indentation = draft.content[items[0].start_byte - items[0].start_point.column : items[0].start_byte]
    separator = comma + (b" " if indentation.strip() else draft.newline + indentation)
    place = max((index for index, item in enumerate(items, 1) if _text(item) < text), default=0)
    if place < len(items):
        draft.splice(items[place].start_byte, items[place].start_byte, text + separator)
    else:
        draft.splice(items[-1].end_byte, items[-1].end_byte, separator + text)


def _open_list(node: Node) -> list[Node]:
    """The outermost list in a statement that takes any number of names."""
    return _items(node) if node.type in _OPEN_LISTS else next(filter(None, map(_open_list, node.children)), [])


def _frame(statement: Node, items: list[Node]) -> bytes:
    return re.sub(rb"""[\s(){},;'"]""", b"", _replace(statement, (items[0].start_byte, items[-1].end_byte), b""))


def _items(node: Node | None) -> list[Node]:
    if not node or node.type not in _LISTS:
        return []
    origin = node.child_by_field_name("module_name") or node.child_by_field_name("source")
    return [child for child in parts(node) if child != origin]


def _is_import(node: Node) -> bool:
    return node.type in _STATEMENTS and bool(re.match(rb"import|from|(pub\S* )?use|.*= require\(", _text(node)))


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"


def _end_of_preamble(draft: Draft, root: Node) -> int:
    """A comment with no blank line below it belongs to the code that follows."""
    end = 0
    for node in root.children:
        if not (_is_docstring(node) or _PREAMBLE.search(node.type)):
            break
        at = _end_of_line(draft, node)
        if (
            "comment" not in node.type
            or TOP_COMMENT.match(_text(node))
            or draft.content.startswith(draft.newline * 2, at)
        ):
            end = at
    return end


def _end_of_line(draft: Draft, node: Node) -> int:
    end = draft.content.find(draft.newline, node.start_byte + len(_text(node).rstrip()))
    return len(draft.content) if end < 0 else end


def _replace(node: Node, span: tuple[int, int], text: bytes) -> bytes:
    whole = _text(node)
    return whole[: span[0] - node.start_byte] + text + whole[span[1] - node.start_byte :]


def _text(node: Node) -> bytes:
    return node.text or b""
