"""Walk a syntax tree and collect facts. A language's reader says what each kind of node means."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, NamedTuple, TypeVar

from tree_sitter import Node

from accord.analysis.expressions import (
    Argument,
    Body,
    Builtin,
    Call,
    Either,
    Expr,
    Flow,
    Instance,
    Member,
    Name,
    Part,
    Space,
    Subtype,
)
from accord.analysis.facts import Definition, Facts, Kind, Layer, Parameter, Scope, Trait
from accord.analysis.nodes import child_of_type, field, first_part, parts, syntax_errors
from accord.syntax import Grammar

_DISCARDING_STATEMENTS = ("expression_statement", "defer_statement", "go_statement")

Handler = TypeVar("Handler", bound=Callable[[Any, Node], Expr | None])


def reads(*node_types: str) -> Callable[[Handler], Handler]:
    """Mark a method as the one that reads nodes of these types."""

    def mark(handler: Handler) -> Handler:
        handler.__dict__["node_types"] = node_types
        return handler

    return mark


def traits_that_hold(conditions: dict[Trait, bool]) -> frozenset[Trait]:
    return frozenset(trait for trait, holds in conditions.items() if holds)


def _count_type_parameters(listed: Node | None) -> tuple[int, int]:
    declared = [each for each in parts(listed) if not each.type.startswith("lifetime")]
    total = sum(len(each.children_by_field_name("name")) or 1 for each in declared)
    return total - sum(child_of_type(each, "=", "default_type") is not None for each in declared), total


def _damage(root: Node) -> int:
    return sum(1 + error.end_byte - error.start_byte for error in syntax_errors(root))


def _overwrite(source: bytes, pattern: bytes, stand_in: bytes) -> bytes:
    return re.sub(pattern, lambda found: stand_in.ljust(len(found[0])), source)


class OpenFunction(NamedTuple):
    definition: Definition
    result: Expr | None
    returned: list[Expr | None]


class Reader:
    """A node with no handler is searched for nodes that have one, and stands for an unknown value."""

    CONTAINERS: ClassVar[frozenset[str]] = frozenset()  # Nodes whose members can change one by one.
    LINKS: ClassVar[frozenset[str]] = frozenset()  # Imports and the like, which give the names in changed code meaning.
    BLOCKS: ClassVar[frozenset[str]] = frozenset()  # Nodes that only open a scope.
    IGNORED: ClassVar[frozenset[str]] = frozenset()
    WRAPPERS: ClassVar[frozenset[str]] = frozenset()  # Nodes that mean what their first part means.
    LITERALS: ClassVar[dict[str, str]] = {}  # The type of each kind of literal.

    # Valid code that the grammar rejects. Each match is overwritten with text that it accepts.
    GAPS: ClassVar[dict[bytes, bytes]] = {}

    _handlers: ClassVar[dict[str, Callable[[Any, Node], Expr | None]]]

    def __init_subclass__(cls) -> None:
        cls._handlers = {
            **dict.fromkeys(cls.BLOCKS, cls.block),
            **dict.fromkeys(cls.IGNORED, lambda _reader, _node: None),
            **dict.fromkeys(cls.WRAPPERS, lambda reader, node: reader.read(first_part(node))),
            **dict.fromkeys(cls.LITERALS, cls._literal),
        }
        for method in (getattr(cls, name) for name in dir(cls)):
            cls._handlers.update(dict.fromkeys(getattr(method, "node_types", ()), method))

    def __init__(self, grammar: Grammar, source: bytes, unread: Container[int] = ()) -> None:
        """The nodes whose ids are in `unread` are left out."""
        self.grammar = grammar
        self.source = source
        self.shift = 0  # From offsets in `source` to offsets in the file, while a fragment is read.
        self.facts = Facts([Scope(Layer.MODULE, None, "", is_local=False)])
        self.current = 0
        self._unread = unread
        self._defined: list[Definition] = []
        self._functions: list[OpenFunction] = []

    @classmethod
    def parse(cls, grammar: Grammar, source: bytes) -> Node:
        root = grammar.parse(source).root_node
        for pattern, stand_in in cls.GAPS.items():
            if root.has_error and (patched := _overwrite(source, pattern, stand_in)) != source:
                retried = grammar.parse(patched).root_node
                if _damage(retried) < _damage(root):
                    source, root = patched, retried
        return root

    @classmethod
    def is_link(cls, node: Node) -> bool:
        return node.type in cls.LINKS

    @classmethod
    def body_of(cls, node: Node) -> Node | None:
        """The body of a container, whose parts can change one by one."""
        inner = field(node, "definition") or field(node, "declaration") or node
        return field(inner, "body") if inner.type in cls.CONTAINERS else None

    def read_file(self, root: Node) -> Facts:
        self.visit_parts(root)
        return self.facts

    # Walking

    def read(self, node: Node | None) -> Expr | None:
        """What a node stands for. The caller must keep the result, or the references in it are lost."""
        if node is None:
            return None
        if handler := self._handlers.get(node.type):
            return handler(self, node)
        self.visit_parts(node)
        return None

    def visit(self, *nodes: Node | None) -> None:
        # A loop, since a long chain of operators is a very deep tree.
        pending = [node for node in reversed(nodes) if node]
        while pending:
            node = pending.pop()
            if node.id in self._unread:
                continue
            if handler := self._handlers.get(node.type):
                self.keep(handler(self, node))
            else:
                pending += node.named_children[::-1]

    def visit_parts(self, node: Node | None) -> None:
        if node:
            self.visit(*node.named_children)

    def keep(self, expr: Expr | None) -> None:
        if expr is not None and not (
            isinstance(expr, Instance) and isinstance(expr.of, Builtin) and not expr.of.arguments
        ):
            self.facts.statements.append(expr)

    def block(self, node: Node) -> None:
        with self.inside(self.new_scope(Layer.BLOCK)):
            self.visit_parts(node)

    def _literal(self, node: Node) -> Expr:
        self.visit_parts(node)
        return Instance(Builtin(self.LITERALS[node.type]))

    @contextmanager
    def reading(self, fragment: bytes, shift: int) -> Iterator[None]:
        """Read nodes that were parsed from a fragment, whose first byte stands at `shift` in the file."""
        outer = self.source, self.shift, self._unread
        self.source, self.shift, self._unread = fragment, shift, ()
        try:
            yield
        finally:
            self.source, self.shift, self._unread = outer

    # Text and references

    def text(self, node: Node | None) -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def written(self, node: Node | None) -> str:
        """A type's text, on one line."""
        return " ".join(self.text(node).removeprefix(":").split())

    def at(self, node: Node) -> int:
        return node.start_byte + self.shift

    def name(self, node: Node, space: Space = Space.ANY) -> Name:
        return self.name_at(self.text(node), self.at(node), space)

    def name_at(self, name: str, at: int, space: Space = Space.ANY) -> Name:
        return Name(name, at, self.current, self.definition_count, space)

    def member(self, of: Expr | None, node: Node | None, space: Space = Space.ANY) -> Expr | None:
        return Member(of, self.text(node), self.at(node), space) if node else of

    def call(self, callee: Expr | None, arguments: Iterable[Argument], listed: Node | None, whole: Node) -> Call:
        """`listed` is the list of arguments, if one is written."""
        is_discarded = whole.parent is not None and whole.parent.type in _DISCARDING_STATEMENTS
        return Call(callee, tuple(arguments), self.at(listed or whole), 0 if is_discarded else None)

    def arguments(self, listed: Node | None, spread: str = "") -> list[Argument]:
        """Positional arguments. `spread` is the type of node that stands for many."""
        items = (each for each in parts(listed) if each.type != "attribute_item")
        return [Argument(self.read(each), self.at(each), spread=each.type == spread) for each in items]

    def either(self, *options: Node | None) -> Expr:
        return Either(tuple(map(self.read, options)))

    def flow(self, value: Expr | None, target: Expr | None, node: Node | None) -> None:
        self.keep(Flow(value, target, self.at(node)) if node and value and target else value or target)

    # Scopes and definitions

    @property
    def scope(self) -> Scope:
        return self.facts.scopes[self.current]

    def new_scope(self, layer: Layer, name: str = "", owner: Definition | None = None) -> int:
        is_local = self.scope.is_local or layer in (Layer.FUNCTION, Layer.BLOCK)
        self.facts.scopes.append(Scope(layer, self.current, self.scope.qualify(name), is_local, owner=owner))
        return len(self.facts.scopes) - 1

    @contextmanager
    def inside(self, index: int) -> Iterator[Scope]:
        outer, self.current = self.current, index
        try:
            yield self.scope
        finally:
            self.current = outer

    def draft(self, name: str, kind: Kind, node: Node, whole: Node | None = None, **details: Any) -> Definition:
        """A definition in the current scope that no name leads to yet."""
        whole = whole or node
        span = (self.at(whole), whole.end_byte + self.shift)
        if kind in (Kind.CLASS, Kind.INTERFACE, Kind.TYPE_ALIAS):
            details["type_arguments"] = _count_type_parameters(field(whole, "type_parameters"))
        return Definition(name, kind, self.at(node), self.current, self.definition_count + 1, span, **details)

    def define(self, node: Node, kind: Kind, whole: Node | None = None, name: str = "", **details: Any) -> Definition:
        """Bind the name that `node` spells, unless another is given. `whole` is the entire declaration."""
        definition = self.draft(name or self.text(node), kind, node, whole, **details)
        self.scope.definitions.setdefault(definition.name, []).append(definition)
        self._defined.append(definition)
        return definition

    @property
    def definition_count(self) -> int:
        return len(self._defined)

    def defined_since(self, count: int) -> list[Definition]:
        """What the current scope has gained since there were `count` definitions."""
        return [definition for definition in self._defined[count:] if definition.scope == self.current]

    def declared_type(self, node: Node | None) -> dict[str, Any]:
        """The `type` and `written` of a definition or a parameter."""
        return {"type": self.read_type(node), "written": self.written(node)}

    def read_type(self, node: Node | None) -> Expr | None:
        return self.read(node)

    def define_type_parameter(self, name: Node, bounds: Iterable[Node]) -> str:
        """It is a type whose members are those of its bounds."""
        parameter = self.define(name, Kind.TYPE_PARAMETER)
        parameter.body = self.new_scope(Layer.CLASS, parameter.name, parameter)
        self.facts.scopes[parameter.body].bases = [self.read_type(bound) for bound in bounds]
        return parameter.name

    def open_class(self, owner: Definition, bases: list[Expr | None], type_parameters: list[str]) -> int:
        """Make the scope for the members of a class."""
        owner.body = self.new_scope(Layer.CLASS, owner.name, owner)
        body = self.facts.scopes[owner.body]
        body.bases, body.type_parameters = bases, type_parameters
        if bases:
            self.keep(Subtype(owner.body, owner.at))
        return owner.body

    def define_receivers(self, node: Node, body: int, parent: Expr | None) -> None:
        self.define(node, Kind.VARIABLE, name="this", type=Body(body))
        self.define(node, Kind.VARIABLE, name="super", type=parent)

    # Functions

    @contextmanager
    def function(self, owner: Definition, checks_returns: bool = True) -> Iterator[Body]:
        """Read parameters and a body in this block. It yields an expression for the function itself."""
        with self.inside(self.new_scope(Layer.FUNCTION, owner.name, owner)):
            self._functions.append(
                OpenFunction(owner, Part(Body(self.current), "result") if checks_returns else None, [])
            )
            yield Body(self.current)
        returned = self._functions.pop().returned
        if len(returned) == 1 and not owner.written:
            owner.value = returned[0]

    def returns(self, node: Node | None) -> None:
        value = self.read(node)
        if function := self.enclosing_function():
            function.returned.append(value)
        self.flow(value, function.result if function and function.definition.type else None, node)

    def enclosing_function(self) -> OpenFunction | None:
        return self._functions[-1] if self._functions else None

    def parameter(self, name: Node | None, type_node: Node | None, **details: Any) -> Parameter:
        """Describe a parameter, and bind it as a variable."""
        declared = self.declared_type(type_node)
        if name:
            self.define(name, Kind.VARIABLE, **declared)
        return Parameter(self.text(name), **declared, **details)
