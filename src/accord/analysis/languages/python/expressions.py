"""Facts from Python's expressions and annotations."""

import re

from tree_sitter import Node

from accord.analysis import expressions as ex
from accord.analysis.expressions import Expr
from accord.analysis.facts import CONSTRUCTOR, Layer
from accord.analysis.languages.reader import Reader, reads
from accord.analysis.nodes import child_of_type, field, first_part, flattened, parts

_DOTTED_STRING = re.compile(r"""(["'])([A-Za-z_][\w.]*)\1""")
_WRITES_TO_DICT = re.compile(rb"\.update|\[[^]]*] *=[^=]")


class ExpressionReader(Reader):
    @reads("identifier")
    def _identifier(self, node: Node) -> Expr:
        return self.name(node)

    @reads("attribute")
    def _attribute(self, node: Node) -> Expr | None:
        member = self.member(self.read(field(node, "object")), field(node, "attribute"))
        if isinstance(member, ex.Member) and member.name == "__init__":
            return ex.Member(member.of, CONSTRUCTOR, member.at)
        return member

    @reads("subscript")
    def _subscript(self, node: Node) -> Expr | None:
        indexes = node.children_by_field_name("subscript")
        self.visit(*indexes)
        whole = self.read(field(node, "value"))
        return whole if indexes and indexes[0].type == "slice" else ex.Part(whole, "element")

    @reads("conditional_expression")
    def _conditional_expression(self, node: Node) -> Expr:
        value, *condition, otherwise = parts(node)
        self.visit(*condition)
        return self.either(value, otherwise)

    @reads("boolean_operator")
    def _boolean(self, node: Node) -> Expr | None:
        if node.parent and node.parent.type == "assignment":
            return self.either(*parts(node))
        self.visit(*flattened(node))
        return None

    @reads("dictionary")
    def _dictionary(self, node: Node) -> Expr:
        return ex.Record(None, tuple(map(self._entry, parts(node))), self.at(node))

    def _entry(self, node: Node) -> ex.Argument:
        key = field(node, "key")
        self.visit(key)
        keyword = self.text(key)[1:-1] if key and key.type == "string" else ""
        return ex.Argument(self.read(field(node, "value") or node), self.at(node), keyword, spread=not keyword)

    @reads("await")
    def _await(self, node: Node) -> Expr:
        return ex.Part(self.read(first_part(node)), "content")

    @reads("call")
    def _call(self, node: Node) -> Expr | None:
        callee, listed = self.read(field(node, "function")), field(node, "arguments") or node
        if isinstance(callee, ex.Name) and callee.name == "super":
            return self._super()
        items = parts(listed) if listed.type == "argument_list" else [listed]
        if items and ex.last_name(callee) == "patch":
            self.keep(self._patched(items[0]))
        if ex.last_name(callee) == "globals" and _WRITES_TO_DICT.match(self.source, node.end_byte):
            self.facts.scopes[0].is_dynamic = True
        return self.call(callee, map(self._argument, items), listed, node)

    def _super(self) -> Expr | None:
        classes = [scope for _, scope in self.facts.enclosing(self.current) if scope.layer is Layer.CLASS]
        return ex.Instance(ex.Builtin("&&", tuple(classes[0].bases))) if classes else None

    def _argument(self, node: Node) -> ex.Argument:
        if node.type == "keyword_argument":
            return ex.Argument(self.read(field(node, "value")), self.at(node), self.text(field(node, "name")))
        return ex.Argument(self.read(node), self.at(node), spread=node.type.endswith("_splat"))

    def _patched(self, node: Node) -> Expr | None:
        """The target of `mock.patch`, which is a dotted name in a string."""
        if not (quoted := _DOTTED_STRING.fullmatch(self.text(node))):
            return None
        head, *rest = quoted[2].split(".")
        expr: ex.Reference = ex.Module(head, self.at(node) + 1)
        for name in rest:
            expr = ex.Member(expr, name, expr.at + len(expr.name) + 1)
        return expr

    def _forward_reference(self, string: Node) -> Expr | None:
        content = child_of_type(string, "string_content")
        root = self.grammar.parse(fragment := content.text or b"").root_node if content else None
        if not content or not root or root.has_error:
            return None
        with self.reading(fragment, self.at(content)):
            return self.read_type(first_part(first_part(root)))

    def read_type(self, node: Node | None) -> Expr | None:
        match node.type if node else None:
            case "type":
                return self.read_type(first_part(node))
            case "none":
                return ex.Builtin("None")
            case "string" if node:
                return self._forward_reference(node)
            case "binary_operator" | "union_type":
                return ex.Builtin("|", tuple(map(self.read_type, parts(node))))
            case "generic_type" | "subscript":
                head, *rest = parts(node)
                return self._generic(self.read(head), parts(rest[0]) if node and node.type == "generic_type" else rest)
        return self.read(node)

    def _generic(self, generic: Expr | None, items: list[Node]) -> Expr:
        name = ex.last_name(generic)
        if name == "Annotated":
            self.visit(*items[1:])
            items = items[:1]
        if name == "Literal":
            self.visit(*items)
            return ex.Generic(generic, ())
        arguments = tuple(map(self.read_type, items))
        if name in ("Optional", "Union"):
            self.keep(generic)
            return ex.Builtin("|", (*arguments, ex.Builtin("None")) if name == "Optional" else arguments)
        return ex.Generic(generic, arguments)
