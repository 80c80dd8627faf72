"""What a GraphQL document defines and selects. An argument is a member of its field."""

from collections.abc import Iterator
from functools import lru_cache

from graphql import GraphQLSyntaxError, parse
from graphql.language import ast

from accord.analysis.contracts.terms import Definition, Family, Names, Use


@lru_cache(maxsize=64)
def read_graphql(text: str) -> tuple[Definition | Use, ...] | None:
    """None if it does not parse."""
    try:
        document = parse(text)
    except GraphQLSyntaxError:
        return None
    return tuple(term for node in document.definitions for term in _terms(node))


def _terms(node: ast.DefinitionNode) -> Iterator[Definition | Use]:
    if isinstance(node, ast.OperationDefinitionNode):
        yield from _selections((node.operation.value.title(),), node.selection_set)
    elif isinstance(node, ast.FragmentDefinitionNode):
        yield from _selections((node.type_condition.name.value,), node.selection_set)
    elif isinstance(node, ast.TypeDefinitionNode | ast.TypeExtensionNode):
        yield Definition(Family.GRAPHQL, (node.name.value,), _line(node.name))
        for field in getattr(node, "fields", None) or ():
            yield from _member((node.name.value,), field)


def _member(owner: Names, node: ast.FieldDefinitionNode | ast.InputValueDefinitionNode) -> Iterator[Definition]:
    names, named = (*owner, node.name.value), node.type
    while isinstance(named, ast.NonNullTypeNode | ast.ListTypeNode):
        named = named.type
    assert isinstance(named, ast.NamedTypeNode)
    needs_value = isinstance(node, ast.InputValueDefinitionNode) and not node.default_value
    is_required = needs_value and isinstance(node.type, ast.NonNullTypeNode)
    yield Definition(Family.GRAPHQL, names, _line(node.name), named.name.value, ".".join(names), is_required)
    for argument in getattr(node, "arguments", None) or ():
        yield from _member(names, argument)


def _selections(owner: Names, selected: ast.SelectionSetNode | None) -> Iterator[Use]:
    for node in selected.selections if selected else ():
        if isinstance(node, ast.InlineFragmentNode):
            narrowed = (node.type_condition.name.value,) if node.type_condition else owner
            yield from _selections(narrowed, node.selection_set)
        elif isinstance(node, ast.FieldNode):
            names = (*owner, node.name.value)
            yield from _given(names, list(node.arguments or ()), _line(node))
            yield from _selections(names, node.selection_set)


def _given(owner: Names, members: list[ast.ArgumentNode | ast.ObjectFieldNode], line: int) -> Iterator[Use]:
    yield Use(Family.GRAPHQL, owner, line, given=tuple(each.name.value for each in members))
    for member in members:
        names = (*owner, member.name.value)
        if isinstance(member.value, ast.ObjectValueNode):
            yield from _given(names, list(member.value.fields or ()), _line(member))
        else:
            yield Use(Family.GRAPHQL, names, _line(member))


def _line(node: ast.Node) -> int:
    return node.loc.start_token.line if node.loc else 1
