"""Questions about what a part is, answered from its language's data."""

import re

from accord.mending.languages import Role
from accord.mending.outline import Part

# What counts only at the top: an interpreter, an encoding, or a Rust module's own attributes and documentation.
TOP_COMMENT = re.compile(rb"#!|#.*coding[:=]|/[/*]!")

_CONSTRUCTORS = (b"__init__", b"constructor")
_MAX_CALLEE_BYTES = 200
_TALLY = re.compile(rb"([^\s=]{1,200}?) ?(?:[-+*/]=|= ?\1 ?[-+*/])")  # `n += 1`, or `n = n + 1`.
_TAKING = re.compile(rb"\b(?:next|pop|popleft|shift|read[lL]ine|poll|recv)\(|\w\+\+|\+\+\w|= ?<-")


def has_role(part: Part, role: Role) -> bool:
    return part.listing is not None and part.listing.role is role


def has_fixed_place(part: Part) -> bool:
    """Whether the grammar gives it a slot of its own, such as a function's body, and not a place in a list."""
    return part.parent is None or part.parent.listing is None


def is_token(part: Part) -> bool:
    return not part.children or part.kind in part.language.literals


def is_import(part: Part) -> bool:
    """Whether it is a statement that imports, or one of the names in one."""
    listing = part.parent.listing if part.parent else None
    if not part.is_element or not listing or listing.noun != "imports":
        return part.kind in part.language.imports
    following = part.neighbour(1)
    return not (following and following.kind == "'import'")  # Python's module stands in one list with its names.


def follows_blank_line(part: Part) -> bool:
    return part.gap.count(b"\n") > 1


def is_step(part: Part) -> bool:
    """Whether it is a statement whose place among its neighbours matters."""
    is_statement = part.is_element and part.parent is not None and has_role(part.parent, Role.STATEMENTS)
    return is_statement and part.kind not in part.language.declarations


def is_exit(part: Part) -> bool:
    exits = part.language.exits
    return part.kind in exits or (part.kind == "expression_statement" and part.children[0].kind in exits)


def falls_through(part: Part) -> bool:
    """Whether it is a case that runs on into the one below it."""
    if part.kind not in part.language.falls_through:
        return False
    while part.listing and part.elements:
        part = part.elements[-1]
    return not is_exit(part)


def is_one_of_a_kind(part: Part) -> bool:
    """Whether two sides that both add it must mean the same one. A bare call or a list's element may be meant twice."""
    if part.kind == "line":
        return heading_level(part) > 0
    if is_step(part) and (_TALLY.match(part.text) or _TAKING.search(part.first_line)):
        return False
    is_punctuation = not part.is_comment and not (part.is_element and part.words)
    return is_punctuation or bool(part.names) or is_exit(part)


def heading_level(line: Part) -> int:
    """From 1 for a changelog's headings, in Markdown, reStructuredText or AsciiDoc, and 0 for other lines."""
    if line.parent is None or line.parent.kind != "changelog":
        return 0
    if b"\n" in line.text:
        return b"=-~^".index(line.text[-1]) + 1
    marks = re.match(rb"(#+|=+) ", line.text)
    return len(marks[1]) if marks else 0


def callee(part: Part) -> bytes:
    """For a list of parameters or arguments, the last word of the name that the function is called by."""
    called = b""
    if part.parent and has_role(part, Role.ARGUMENTS):
        called = part.source[max(part.parent.start, part.start - _MAX_CALLEE_BYTES) : part.start]
    elif part.parent and has_role(part, Role.PARAMETERS):
        owners = (plain_name(min(each.names)) for each in part.parent.lineage() if each.names)
        called = next((name for name in owners if name not in _CONSTRUCTORS), b"")
    return b"".join(re.findall(rb"\w+", called)[-1:])


def plain_name(name: bytes) -> bytes:
    """Without the types that tell overloads apart."""
    return name.partition(b"(")[0]
