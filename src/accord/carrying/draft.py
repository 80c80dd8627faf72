"""A merged file under repair, which remembers where each of its original bytes has gone."""

from tree_sitter import Node

from accord.analysis.source import Source
from accord.syntax import Grammar


class Draft:
    def __init__(self, grammar: Grammar, original: Source) -> None:
        self.grammar = grammar
        self.original = original
        self.source = original
        self.newline = b"\r\n" if original.lines[0].endswith(b"\r") else b"\n"
        self._splices: list[tuple[int, int, int]] = []

    @property
    def content(self) -> bytes:
        return self.source.content

    def parse(self) -> Node:
        return self.grammar.parse(self.content).root_node

    def splice(self, start: int, end: int, text: bytes) -> None:
        self.source = Source(self.content[:start] + text + self.content[end:])
        self._splices.append((start, end, len(text)))

    def where(self, offset: int | None) -> int | None:
        """The place now of an offset in the original. A word that was replaced keeps its start."""
        for start, end, length in self._splices:
            if offset is None or start < offset < end or (start == offset < end and not length):
                return None
            if offset >= end:
                offset += length - (end - start)
        return offset
