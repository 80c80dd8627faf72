"""Facts from TypeScript's written types."""

from tree_sitter import Node

from accord.analysis import expressions as ex
from accord.analysis.expressions import Expr, Space
from accord.analysis.facts import (
    REPEATABLE,
    Kind,
    Layer,
    Parameter,
)
from accord.analysis.languages.reader import Reader, reads
from accord.analysis.nodes import child_of_type, field, first_part, flattened, parts

_MAX_LITERAL_BYTES = 40


class TypeReader(Reader):
    @reads("type_identifier")
    def _type_name(self, node: Node) -> Expr:
        return self.name(node, Space.TYPE)

    @reads("nested_type_identifier")
    def _nested_type(self, node: Node) -> Expr | None:
        return self.member(self.read(field(node, "module")), field(node, "name"), Space.TYPE)

    @reads("predefined_type", "undefined", "null")
    def _predefined(self, node: Node) -> Expr:
        builtin = ex.Builtin(self.text(node))
        is_type = node.type == "predefined_type" or (node.parent and node.parent.type == "literal_type")
        return builtin if is_type else ex.Instance(builtin)

    @reads("this_type")
    def _this_type(self, node: Node) -> Expr:
        return self.name_at("Self", self.at(node))

    @reads("literal_type")
    def _literal_type(self, node: Node) -> Expr | None:
        value = self.read(first_part(node))
        return value.of if isinstance(value, ex.Instance) else value

    @reads("string")
    def _string(self, node: Node) -> Expr:
        is_short = node.end_byte - node.start_byte <= _MAX_LITERAL_BYTES
        return ex.Instance(
            ex.Builtin("literal string", (ex.Builtin(f"'{self.text(node)[1:-1]}'") if is_short else None,))
        )

    @reads("generic_type")
    def _generic_type(self, node: Node) -> Expr:
        arguments = self.type_arguments(node)
        if self.text(field(node, "name")) in ("Array", "ReadonlyArray"):
            return ex.Builtin("[]", arguments)
        return ex.Generic(self.read(field(node, "name")), arguments)

    def type_arguments(self, node: Node) -> tuple[Expr | None, ...]:
        return tuple(map(self.read, parts(field(node, "type_arguments"))))

    @reads("array_type")
    def _array_type(self, node: Node) -> Expr:
        return ex.Builtin("[]", (self.read(first_part(node)),))

    @reads("union_type", "intersection_type")
    def _combined_type(self, node: Node) -> Expr:
        return ex.Builtin("|" if node.type == "union_type" else "&&", tuple(map(self.read, flattened(node))))

    @reads("infer_type", "mapped_type_clause")
    def _inferred_type(self, node: Node) -> None:
        name, *rest = parts(node)
        self.visit(*rest)
        self.define(name, Kind.TYPE_PARAMETER, traits=REPEATABLE)

    @reads("object_type")
    def _object_type(self, node: Node, name: str = "") -> Expr:
        body = self.open_class(self.draft(name, Kind.INTERFACE, node), [], [])
        with self.inside(body):
            self.visit_parts(node)
        return ex.Body(body)

    @reads("index_signature")
    def _index_signature(self, node: Node) -> None:
        self.scope.is_dynamic = True
        with self.inside(self.new_scope(Layer.BLOCK)):
            self.visit(child_of_type(node, "mapped_type_clause"), field(node, "type"))

    @reads("type_alias_declaration")
    def _type_alias(self, node: Node) -> None:
        alias = self.define(field(node, "name") or node, Kind.TYPE_ALIAS, node)
        with self.inside(self.new_scope(Layer.HEADER)):
            alias.parameters = tuple(map(Parameter, self.type_parameters(node)))
            value = field(node, "value")
            is_object = value is not None and value.type == "object_type"
            alias.value = self._object_type(value, alias.name) if value and is_object else self.read(value)

    @reads("interface_declaration")
    def _interface(self, node: Node) -> None:
        owner = self.define(field(node, "name") or node, Kind.INTERFACE, node, traits=REPEATABLE)
        with self.inside(self.new_scope(Layer.HEADER)):
            type_parameters = self.type_parameters(node)
            bases = list(map(self.read, parts(child_of_type(node, "extends_type_clause"))))
            with self.inside(self.open_class(owner, bases, type_parameters)):
                self.visit_parts(field(node, "body"))

    def type_parameters(self, node: Node) -> list[str]:
        declared = parts(field(node, "type_parameters"))
        self.visit(*(field(each, "value") for each in declared))
        return [
            self.define_type_parameter(field(each, "name") or each, parts(field(each, "constraint")))
            for each in declared
        ]
