"""Protocol Buffers, and the code that builds their messages."""

import re
from collections.abc import Iterator

from accord.analysis.contracts.blocks import braced_statements
from accord.analysis.contracts.document import PYTHON, Document, Reader
from accord.analysis.contracts.literals import calls
from accord.analysis.contracts.terms import ANY, Definition, Family, Use
from accord.analysis.nodes import line_of, text_of

_FIELD = r"(?:(required|optional|repeated)\s+)?(?:(map\s*<[^>]*>|[\w.]+)\s+)?(\w+)\s*=\s*(\d+)"


def _definitions(document: Document) -> Iterator[Definition]:
    for headings, statement, line in braced_statements(document, ";"):
        owners = [words[1] for each in headings if (words := each.split())[1:] and words[0] in ("message", "enum")]
        place = f"{document.path} {'.'.join(owners)}"
        if not owners or statement.startswith("option "):
            continue
        if not statement and headings[-1].startswith(("message", "enum")):
            yield Definition(Family.MESSAGE, (owners[-1],), line)
        elif field := re.match(_FIELD, statement):
            number, is_required = field[4], field[1] == "required"
            yield Definition(Family.MESSAGE, (owners[-1], field[3]), line, number, f"{place} {number}", is_required)


def _types(document: Document) -> Iterator[Use]:
    for match, line in document.find(r"^[ \t]*(?:(?:required|optional|repeated) +)?(?:\w+\.)*([A-Z]\w*) +\w+ *= *\d"):
        yield Use(Family.MESSAGE, (match[1],), line)


def _constructions(document: Document) -> Iterator[Use]:
    """`users_pb2.User(id=1)` in Python, and `pb.User{Id: 1}` in Go."""
    imported = re.findall(r"\w+", " ".join(re.findall(r"_pb2 import (\([^)]*|.*)", document.text)))
    by_name = rf"|\b(?=(?:{'|'.join(imported)})\()" if imported else ""
    for call in calls(document, rf"(?:(?:pb2?|proto|v\d)\.{by_name})([A-Z]\w*)[({{]"):
        yield Use(Family.MESSAGE, (call.match[1],), call.line, given=call.given or None)
        yield from (Use(Family.MESSAGE, (call.match[1], name), line_of(at)) for name, at in call.keywords.items())


def _getters(document: Document) -> Iterator[Use]:
    for match, line in document.find_in_code(r"\.Get([A-Z]\w*)\(\)"):
        yield Use(Family.MESSAGE, (ANY, match[1]), line, is_sure=False)


def _builders(document: Document) -> Iterator[Use]:
    for call in calls(document, r"\.(?:set|addAll|add)([A-Z]\w*)\("):
        if builder := re.match(r"(?:\w+\.)*(\w+)\s*\.newBuilder\(", text_of(call.node)):
            yield Use(Family.MESSAGE, (builder[1], call.match[1]), document.line_at(call.match.start()))


DEFINERS = [Reader(r"\.proto$", _definitions, defines=(Family.MESSAGE,))]
USERS = [
    Reader(r"\.proto$", _types),
    Reader(rf"{PYTHON}|\.go$", _constructions, ("pb", "proto")),
    Reader(r"\.go$", _getters, ("pb.", "proto")),
    Reader(r"\.java$", _builders, ("newBuilder",)),
]
