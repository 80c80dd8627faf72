"""The words through which an expression may depend on a definition, as far as its own file shows."""

import re
from collections.abc import Iterable, Iterator, Set

from accord.analysis import expressions as ex
from accord.analysis.facts import WILDCARD, Definition, Facts, Layer

_WORD = re.compile(r"[\w$-]+")


class Mentions:
    """It follows a variable to its type and an import to its origin, and opens no other file."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        # In Go, a type's methods decide which interfaces it can stand for, though no code names them.
        self._methods = {
            scope.name: scope.definitions for scope in facts.scopes if scope.layer is Layer.EXTENSION and facts.package
        }

    def of(self, *roots: ex.Expr) -> set[str]:
        return {word for expr in self._reach(roots, set()) for word in self._words(expr)}

    def select(self, sites: Iterable[ex.Site], words: Set[str]) -> Iterator[ex.Site]:
        """The sites that mention any of these words."""
        cleared: set[int] = set()
        for site in sites:
            seen = []
            for expr in self._reach([site], cleared):
                if not words.isdisjoint(self._words(expr)):
                    yield site
                    break
                seen.append(id(expr))
            else:
                cleared.update(seen)

    def _reach(self, roots: Iterable[ex.Expr], skipped: set[int]) -> Iterator[ex.Expr]:
        pending: list[ex.Expr | None] = list(roots)
        seen: set[int] = set()
        while pending:
            if (expr := pending.pop()) is not None and id(expr) not in seen and id(expr) not in skipped:
                seen.add(id(expr))
                yield expr
                pending += ex.children(expr)
                pending += self._leads(expr)

    def _words(self, expr: ex.Expr) -> Iterator[str]:
        match expr:
            case ex.Name():
                yield expr.name
                yield from self._methods.get(expr.name, ())
            case ex.Member():
                yield expr.name
                if isinstance(expr.of, ex.Reference):
                    yield f"{expr.of.name.rpartition('.')[2]}.{expr.name}"
            case ex.Module():
                yield from (expr.name, *_WORD.findall(expr.name))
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
