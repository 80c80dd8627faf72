"""Follow a reference through scopes, imports and base classes to its definition."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from accord.analysis.expressions import Member, Module, Name, Reference, Space, spell, walk
from accord.analysis.facts import WHOLE_MODULE, WILDCARD, Definition, Kind, Layer, Scope
from accord.analysis.languages.language import Language
from accord.analysis.resolution.hierarchy import Hierarchy
from accord.analysis.resolution.inference import Inference
from accord.analysis.resolution.memo import Memo
from accord.analysis.resolution.project import File, Project
from accord.analysis.resolution.values import Found, Missing, Namespace, Object, Outcome, Symbol, Type, Value


class Resolver:
    """For one language in one tree. What it cannot work out is unknown, and is never called missing."""

    def __init__(self, project: Project, language: Language) -> None:
        self.project = project
        self.language = language
        self.memo = Memo()
        self.inference = Inference(self)
        self.hierarchy = Hierarchy(self)
        self._open: list[Reference] = []

    def resolve(self, file: File, reference: Reference, space: Space = Space.ANY) -> Outcome:
        """`space` applies if the reference names none, as an import does not."""
        self._open.append(reference)
        try:
            return self.memo.get((file, id(reference), space), lambda: self._resolve(file, reference, space), reference)
        finally:
            self._open.pop()

    def find_in(self, owner: Value | None, name: str, space: Space) -> Outcome:
        match owner:
            case Namespace():
                return self.memo.get((owner, name, space), lambda: self._find_in_namespace(owner, name, space))
            case Type() | Object():
                return self.hierarchy.find_member(owner, name, space)
        return None

    def find_in_scope(self, file: File, scope: Scope, name: str, space: Space, seen: int | None = None) -> Outcome:
        """Among a scope's own definitions, and then in whatever it imports wholesale."""
        definitions = [
            each for each in scope.definitions.get(name, ()) if each.answers(space) and not self._is_open(each)
        ]
        if seen is not None and scope.is_local:
            definitions = self._in_force(definitions, seen)
        if definitions:
            return self._follow([Symbol(file, each) for each in definitions], space)
        wildcards = scope.definitions.get(WILDCARD, ())
        outcome = first_found(self._find_through(Symbol(file, each), name, space) for each in wildcards)
        if isinstance(outcome, Missing) and (scope.is_dynamic or name in scope.macro_words):
            return None
        return outcome

    def _is_open(self, definition: Definition) -> bool:
        """An import cannot supply its own target, as `from . import a` or `use a::a` would seem to."""
        steps = walk([definition.value]) if definition.kind is Kind.IMPORT else ()
        return any(step is reference for step in steps for reference in self._open)

    def _resolve(self, file: File, reference: Reference, space: Space) -> Outcome:
        if isinstance(reference, Module):
            namespace = self.language.find_module(self.project, file.path, reference.name)
            return Found(namespace=namespace) if namespace else Missing()
        space = reference.space or space
        if isinstance(reference, Member):
            outcome = self.find_in(self.inference.evaluate(file, reference.of), reference.name, space)
        else:
            outcome = first_found(self._search_outwards(file, reference, space))
        return self._as_seen_from(file, outcome)

    def can_access(self, symbol: Symbol, user: File) -> bool:
        return symbol.file is user or self.language.can_access(symbol, user)

    def _as_seen_from(self, user: File, outcome: Outcome) -> Outcome:
        named = (outcome.imports[:1] or outcome.symbols) if isinstance(outcome, Found) else ()
        is_hidden = named and not any(self.can_access(symbol, user) for symbol in named)
        return Missing(hidden=named[0]) if is_hidden else outcome

    def _search_outwards(self, file: File, name: Name, space: Space) -> Iterator[Outcome]:
        for index, scope in file.facts.enclosing(name.scope):
            if not scope.holds_members:
                yield self.find_in_scope(file, scope, name.name, space, name.seen)
            elif self.language.sees_members:
                yield self.hierarchy.find_member(Object(Type.of_scope(file, index)), name.name, space)
            elif index == name.scope and self.language.runs_class_bodies:
                if space is Space.FIXTURE or any(
                    each.order <= name.seen for each in scope.definitions.get(name.name, ())
                ):
                    yield self.find_in_scope(file, scope, name.name, space)
            if scope.layer is Layer.MODULE and self.language.isolates_modules:
                break
        yield self.language.find_ambient(self, file, name)
        if name.name in self.language.builtins:
            yield None

    def _in_force(self, definitions: list[Definition], seen: int) -> list[Definition]:
        """Of several variables of one name, the last to be declared above the use."""
        variables = [each for each in definitions if each.kind is Kind.VARIABLE]
        if earlier := [each for each in variables if each.order <= seen]:
            annotated = [each for each in earlier if each.type] if self.language.hoists_locals else []
            return (annotated or earlier)[-1:]
        return (
            definitions
            if self.language.hoists_locals
            else [each for each in definitions if each.kind is not Kind.VARIABLE]
        )

    def _find_in_namespace(self, namespace: Namespace, name: str, space: Space) -> Outcome:
        outcome: Outcome = Missing()
        if file := self.project.file(namespace.path):
            index = namespace.scope
            if index == 0 and self.language.hides_unexported:
                index = file.facts.exports or 0
            scope = file.facts.scopes[index]
            outcome = self.find_in_scope(file, scope, name, space)
            if isinstance(outcome, Missing) and WHOLE_MODULE in scope.definitions:
                return self._find_in_whole_module(file, scope, name, space)
        elif namespace.path:
            return None
        if isinstance(outcome, Found):
            return outcome
        beside = self.language.find_beside(self, namespace, name)
        return beside if isinstance(beside, Found) else first_found((outcome, beside))

    def _find_in_whole_module(self, file: File, exports: Scope, name: str, space: Space) -> Outcome:
        whole = self.find_in_scope(file, exports, WHOLE_MODULE, Space.ANY)
        return whole if name == "default" else self.find_in(self.inference.value_of(whole), name, space)

    def _find_through(self, wildcard: Symbol, name: str, space: Space) -> Outcome:
        def search() -> Outcome:
            target = self.inference.evaluate(wildcard.file, wildcard.definition.value)
            if not isinstance(target, Namespace) and not (isinstance(target, Type) and target.file):
                return Missing(frozenset({spell(wildcard.definition.value)}))
            if isinstance(target, Namespace) and not self._offers(target, name):
                return Missing()
            outcome = self._as_seen_from(wildcard.file, self.find_in(target, name, space))
            return replace(outcome, imports=(wildcard, *outcome.imports)) if isinstance(outcome, Found) else outcome

        # Modules may import each other wholesale, and going round again finds nothing new.
        return self.memo.get((wildcard.file, id(wildcard.definition), name, space), search, in_cycle=Missing())

    def _offers(self, namespace: Namespace, name: str) -> bool:
        """Whether a wildcard import may take this name, given a list such as Python's `__all__`."""
        file = self.project.file(namespace.path)
        if not file or file.facts.exports is None or self.language.hides_unexported:
            return True
        return name in file.facts.scopes[file.facts.exports].definitions

    def _follow(self, symbols: list[Symbol], space: Space) -> Outcome:
        """Go on from an import to what it imports."""
        if own := tuple(symbol for symbol in symbols if symbol.definition.kind is not Kind.IMPORT):
            return Found(own)
        outcomes = [self._follow_import(symbol, space) for symbol in symbols]
        return max(outcomes, key=lambda outcome: (isinstance(outcome, Found), bool(getattr(outcome, "symbols", ()))))

    def _follow_import(self, symbol: Symbol, space: Space) -> Outcome:
        target = symbol.definition.value
        if not isinstance(target, Reference):
            return Found((symbol,))
        outcome = self.resolve(symbol.file, target, space)
        if (
            isinstance(outcome, Missing)
            and space is not Space.ANY
            and isinstance(self.resolve(symbol.file, target), Found)
        ):
            outcome = None  # It brings in something else of this name, and is not broken.
        if isinstance(outcome, Found):
            return replace(outcome, imports=(symbol, *outcome.imports))
        is_broken = isinstance(outcome, Missing) and isinstance(target, Member) and not outcome.doubts
        return outcome if is_broken else Found(imports=(symbol,))


def first_found(outcomes: Iterable[Outcome]) -> Outcome:
    """The first answer that is found or unknown. If there is none, the name is missing, with every doubt."""
    doubts: frozenset[str] = frozenset()
    hidden = None
    for outcome in outcomes:
        if not isinstance(outcome, Missing):
            return outcome
        doubts, hidden = doubts | outcome.doubts, hidden or outcome.hidden
    return Missing(doubts, hidden)
