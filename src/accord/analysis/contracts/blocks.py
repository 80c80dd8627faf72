"""Find the structure of formats that have no grammar here, by their brackets."""

import re
from collections.abc import Iterator

from accord.analysis.contracts.document import Document, UnreadableError

_SLASH_COMMENT = r"\"[^\"\n]*\"|(//[^\n]*|/\*(?s:.*?)(?:\*/|\Z))"
_MAX_DEPTH = 100


def blanked(text: str, pattern: str) -> str:
    """The text with spaces for the pattern's first group, so that offsets and lines stay as they are."""
    return re.sub(pattern, lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text)


def braced_statements(document: Document, end: str) -> Iterator[tuple[tuple[str, ...], str, int]]:
    """Each statement, with the headings of the blocks around it and its line. A heading comes as an empty statement."""
    text = blanked(document.text, _SLASH_COMMENT)
    headings: list[str] = []
    for match in re.finditer(rf"(?=\S)((?:\"[^\"\n]*\"|[^{{}}{end}])*+)([{{}}{end}]|\Z)", text):
        statement, line = match[1].strip(), document.line_at(match.start())
        if match[2] == "{":
            headings.append(statement)
            yield tuple(headings), "", line
        elif statement:
            yield tuple(headings), statement, line
        if len(headings) > _MAX_DEPTH:
            raise UnreadableError("nested too deeply")
        if match[2] == "}":
            if not headings:
                raise UnreadableError(f"it does not parse, from line {line}")
            headings.pop()
    if headings:
        raise UnreadableError("it does not parse: a brace is left open")


def split_at_commas(text: str, start: int) -> Iterator[tuple[str, int]]:
    """The items of a list, with their offsets, up to the bracket that closes it or the end of the text."""
    depth = 0
    for mark in re.compile(r"'[^']*'|[(),]|\Z").finditer(text, start):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if depth < 0 or not mark[0] or (mark[0] == "," and not depth):
            item = text[start : mark.start()].lstrip()
            yield item, mark.start() - len(item)
            start = mark.end()
        if depth < 0:
            return
