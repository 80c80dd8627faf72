"""The members of a type: its own, those added from outside, and those that it inherits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from accord.analysis.expressions import Space, last_name
from accord.analysis.facts import CONSTRUCTOR, Layer, Trait
from accord.analysis.resolution.values import LOOSE, Found, Missing, Object, Outcome, Symbol, Type

if TYPE_CHECKING:
    from accord.analysis.resolution.resolver import Resolver


class Hierarchy:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._language = resolver.language

    def lineage(self, start: Type) -> list[Type]:
        """A type and all that gives it members, in the order in which they are searched."""
        return self._resolver.memo.get(("lineage", start), lambda: self._lineage(start)) or [Type("?")]

    def members(self, start: Type) -> dict[str, Symbol]:
        """The nearest member of each name."""
        ancestors = reversed(self.lineage(start))
        return {symbol.definition.name: symbol for ancestor in ancestors for symbol in ancestor.members()}

    def doubts(self, start: Type, name: str) -> frozenset[str]:
        """The ancestors that cannot be searched, and might have this member."""
        foreign = [ancestor for ancestor in self.lineage(start) if not ancestor.file]
        return frozenset(ancestor.name for ancestor in foreign if self._language.may_inherit(ancestor, name))

    def is_dynamic(self, start: Type, name: str) -> bool:
        scopes = [ancestor.scope for ancestor in self.lineage(start)]
        return any(scope and (scope.is_dynamic or name in scope.macro_words) for scope in scopes)

    def find_member(self, receiver: Type | Object, name: str, space: Space) -> Outcome:
        start = self.unwrap(receiver.type if isinstance(receiver, Object) else receiver)
        if not start or not (start.file or start.name == "&&"):
            return None
        if isinstance(receiver, Type) and not receiver.file and receiver.name != "&&":
            return None  # `Box::new` is not a member of what the box holds.
        if symbols := self._declarations(start, name, space):
            return Found(tuple(symbols), receiver=Object(start) if isinstance(receiver, Object) else start)
        if name in self._language.universal_members or self.is_dynamic(start, name):
            return None
        return Missing(self.doubts(start, name))

    def unwrap(self, wrapped: Type | None) -> Type | None:
        """The type whose members a value has, behind any pointer or `| None`."""
        while wrapped and not wrapped.file:
            if wrapped.name == "|":
                rest = [each for each in wrapped.arguments if not (each and each.name in self._language.null_types)]
                wrapped = rest[0] if len(rest) == 1 else None
            elif (wrapped.name == LOOSE or wrapped.name in self._language.wrappers) and wrapped.arguments:
                wrapped = wrapped.arguments[0]
            else:
                break
        return wrapped

    def _declarations(self, start: Type, name: str, space: Space) -> list[Symbol]:
        gathers = self._language.overloads and space is Space.METHOD and name != CONSTRUCTOR
        symbols: list[Symbol] = []
        for ancestor in self.lineage(start):
            # Each of a type's extensions may have a method of one name, as `From<A>` and `From<B>` do.
            is_extension = ancestor.scope and ancestor.scope.layer is Layer.EXTENSION and ancestor.name == start.name
            if not (gathers or is_extension) and any(Trait.ASSIGNED not in each.definition.traits for each in symbols):
                break
            symbols += [symbol for symbol in ancestor.members(name) if symbol.definition.answers(space)]
        # An assignment in a method says less about a member than its declaration does.
        return [symbol for symbol in symbols if Trait.ASSIGNED not in symbol.definition.traits] or symbols

    def _lineage(self, start: Type) -> list[Type]:
        if not start.file:
            if start.name != "&&":
                return [start]
            return [ancestor for part in start.arguments for ancestor in self.lineage(part or Type("?"))]
        added = self._language.extensions(self._resolver, start)
        own = [start, *(Type(start.name, start.arguments, file, index) for file, index in added)]
        inherited = [ancestor for each in own for base in self.bases(each) for ancestor in self.lineage(base)]
        # A shared ancestor comes after all that derive from it.
        return own + list(dict.fromkeys(reversed(inherited)))[::-1]

    def bases(self, derived: Type) -> list[Type]:
        if not (derived.file and derived.scope):
            return []
        evaluate = self._resolver.inference.evaluate_type
        return [
            self.unwrap(evaluate(derived.file, base, derived.bindings)) or Type(last_name(base) or "?")
            for base in derived.scope.bases
        ]
