"""What one file defines and uses. Facts depend on the file's bytes alone, so they are cached by content."""

from collections.abc import Iterator
from enum import StrEnum, auto

from msgspec import Struct

from accord.analysis.expressions import Expr, Site, Space, walk

# Names for definitions that have none of their own.
CONSTRUCTOR = "<new>"
CALL = "<call>"
WILDCARD = "*"
WHOLE_MODULE = "<module>"  # What a CommonJS module assigns to `module.exports`.


class Kind(StrEnum):
    VARIABLE = auto()
    FUNCTION = auto()
    CLASS = auto()
    INTERFACE = auto()
    VARIANT = auto()
    MODULE = auto()
    IMPORT = auto()
    TYPE_ALIAS = auto()
    TYPE_PARAMETER = auto()
    IMPLEMENTATION = auto()
    MACRO = auto()


class Trait(StrEnum):
    STATIC = auto()
    RECEIVER = auto()  # Called through its class, it takes the instance as a first argument.
    ABSTRACT = auto()  # A class that may leave members unimplemented.
    REQUIRED = auto()  # Every implementation or literal of its owner must supply it.
    OVERRIDE = auto()
    REPEATABLE = auto()  # It may share its name: an overload, a conditional definition, a plain assignment.
    ASSIGNED = auto()  # A field that exists because a method assigns to it.
    RECORD = auto()  # A class whose constructor takes its fields.
    FIXTURE = auto()
    ASYNC = auto()
    PROPERTY = auto()  # A method that is used as a field.


REPEATABLE = frozenset({Trait.REPEATABLE})


class Access(StrEnum):
    PUBLIC = auto()
    PROTECTED = auto()
    PACKAGE = auto()
    PRIVATE = auto()


class Passing(StrEnum):
    POSITION = auto()
    KEYWORD = auto()
    EITHER = auto()
    REST = auto()
    KEYWORD_REST = auto()


class Parameter(Struct, frozen=True, array_like=True, gc=False):
    name: str
    type: Expr | None = None
    written: str = ""  # The type as the source has it.
    optional: bool = False
    passing: Passing = Passing.POSITION
    unproven: bool = False  # JavaScript: it has no default, but nothing shows that leaving it out fails.


class Definition(Struct, array_like=True, gc=False):
    name: str
    kind: Kind
    at: int
    scope: int
    order: int
    span: tuple[int, int]
    type: Expr | None = None  # For a function, of its result.
    written: str = ""  # The type as the source has it.
    value: Expr | None = None  # For a function, all that it returns; for an import or an alias, its target.
    parameters: tuple[Parameter, ...] | None = None
    body: int | None = None  # The scope of its members.
    traits: frozenset[Trait] = frozenset()
    access: Access = Access.PUBLIC
    decorators: tuple[str, ...] = ()
    type_arguments: tuple[int, int] = (0, 0)  # The fewest and the most that a type takes.

    def answers(self, space: Space) -> bool:
        if self.kind is Kind.IMPORT or space is Space.ANY:
            return True
        return Trait.FIXTURE in self.traits if space is Space.FIXTURE else self.kind not in _EXCLUDED[space]


_EXCLUDED = {
    Space.TYPE: {Kind.VARIABLE, Kind.FUNCTION},
    Space.VALUE: {Kind.INTERFACE, Kind.TYPE_ALIAS, Kind.TYPE_PARAMETER, Kind.MODULE},
    Space.METHOD: set(Kind) - {Kind.FUNCTION},
    Space.PATH: {Kind.VARIABLE, Kind.FUNCTION},
    Space.FIELD: {Kind.FUNCTION},
}


class Layer(StrEnum):
    MODULE = auto()
    EXPORTS = auto()
    CLASS = auto()
    EXTENSION = auto()  # Members that are added to a type from outside: a Rust `impl`, Go methods.
    HEADER = auto()  # Around a class: its type parameters, `this` and `Self`.
    FUNCTION = auto()
    BLOCK = auto()


class Scope(Struct, array_like=True):
    layer: Layer
    parent: int | None
    name: str  # Qualified by the classes and functions around it.
    is_local: bool
    definitions: dict[str, list[Definition]] = {}
    owner: Definition | None = None  # The class or function that it is the body of.
    bases: list[Expr | None] = []
    subject: Expr | None = None  # The type that an extension adds to.
    type_parameters: list[str] = []
    is_dynamic: bool = False  # It answers to any name.
    macro_words: set[str] = set()  # Names that a macro here may define.

    @property
    def holds_members(self) -> bool:
        return self.layer in (Layer.CLASS, Layer.EXTENSION)

    @property
    def is_private(self) -> bool:
        """Whether nothing outside its own class or function can name what it defines."""
        return self.is_local or self.layer is Layer.HEADER

    def qualify(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name and name else self.name or name

    def members(self) -> Iterator[Definition]:
        for definitions in self.definitions.values():
            yield from definitions


class Facts(Struct, array_like=True):
    scopes: list[Scope]  # The first is the file's own.
    statements: list[Expr | None] = []  # Every expression that is not part of a definition.
    exports: int | None = None  # The scope that lists what the file exports, if it has such a list.
    package: str = ""
    condition: str = ""  # A constraint on the builds that include this file.
    guarded: list[tuple[int, int]] = []  # Spans where the code expects that a name may be missing.

    def definitions(self) -> Iterator[Definition]:
        for scope in self.scopes:
            yield from scope.members()

    def enclosing(self, index: int | None) -> Iterator[tuple[int, Scope]]:
        """A scope and those around it, innermost first."""
        while index is not None:
            yield index, self.scopes[index]
            index = self.scopes[index].parent

    def qualified(self, definition: Definition) -> str:
        return self.scopes[definition.scope].qualify(definition.name)

    def sites(self) -> dict[tuple[type, int], Site]:
        """Every site, by its class and offset."""
        roots = list(self.statements)
        for scope in self.scopes:
            roots += [scope.subject, *scope.bases]
            for definition in filter(None, (scope.owner, *scope.members())):
                roots += [definition.type, definition.value, *(each.type for each in definition.parameters or ())]
        return {(type(expr), expr.at): expr for expr in walk(roots) if isinstance(expr, Site)}
