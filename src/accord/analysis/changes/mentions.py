"""The words through which an expression may depend on a definition, as far as its own file shows."""

import re
from collections.abc import Iterator

from accord.analysis import expressions as ex
from accord.analysis.facts import WILDCARD, Definition, Facts, Layer

_WORD = re.compile(r"[\w$-]+")


class Mentions:
    """It follows a variable to its type and an import to its origin, and opens no other file."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._extensions = [scope for scope in facts.scopes if scope.layer is Layer.EXTENSION]

    def of(self, *roots: ex.Expr) -> set[str]:
        words: set[str] = set()
        pending: list[ex.Expr | None] = list(roots)
        seen: set[int] = set()
        while pending:
            if (expr := pending.pop()) is not None and id(expr) not in seen:
                seen.add(id(expr))
                words.update(self._words(expr))
                pending += ex.children(expr)
                pending += self._leads(expr)
        return words

    def _words(self, expr: ex.Expr) -> Iterator[str]:
        match expr:
            case ex.Name():
                yield expr.name
                for scope in self._extensions:
                    if ex.last_name(scope.subject) == expr.name and not scope.bases:
                        yield from scope.definitions
            case ex.Member():
                yield expr.name
                if isinstance(expr.of, ex.Reference):
                    yield f"{expr.of.name.rpartition('.')[2]}.{expr.name}"
            case ex.Module():
                yield from _WORD.findall(expr.name) or [expr.name]
            case ex.Record():
                yield from (field.keyword for field in expr.fields if field.keyword)
            case ex.Body():
                yield self._facts.scopes[expr.scope].name.rpartition(".")[2]
            case ex.Subtype():
                yield from self._facts.scopes[expr.scope].definitions

    def _leads(self, expr: ex.Expr) -> Iterator[ex.Expr | None]:
        if isinstance(expr, ex.Body | ex.Subtype):
            scope = self._facts.scopes[expr.scope]
            yield from (scope.subject, *scope.bases)
        for definition in self._definitions(expr) if isinstance(expr, ex.Name) else ():
            yield definition.type or definition.value
            if definition.body is not None:
                yield from self._facts.scopes[definition.body].bases

    def _definitions(self, name: ex.Name) -> list[Definition]:
        wildcards: list[Definition] = []
        for _, scope in self._facts.enclosing(name.scope):
            if definitions := scope.definitions.get(name.name):
                return definitions
            wildcards += scope.definitions.get(WILDCARD, ())
        return wildcards
