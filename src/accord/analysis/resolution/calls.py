"""What a call calls, and whether its arguments fit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from accord.analysis.expressions import Argument, Call, Record, Space
from accord.analysis.facts import CALL, CONSTRUCTOR, Definition, Kind, Layer, Parameter, Passing, Trait
from accord.analysis.resolution.values import Found, Functions, Object, Symbol, Type, Value

if TYPE_CHECKING:
    from accord.analysis.resolution.resolver import Resolver

_BY_POSITION = (Passing.POSITION, Passing.EITHER)
_BY_KEYWORD = (Passing.KEYWORD, Passing.EITHER)


class Fault(NamedTuple):
    """`complaint` completes the sentence "New code ..."."""

    complaint: str
    missing: tuple[Parameter, ...] = ()


def callees(resolver: Resolver, value: Value | None) -> Functions | None:
    """The functions that run when a value is called."""
    if isinstance(value, Functions):
        return value
    if isinstance(value, Type):
        return _constructors(resolver, value)
    if isinstance(value, Object) and (called := resolver.hierarchy.unwrap(value.type)):
        if called.scope and called.scope.layer is Layer.FUNCTION and called.symbol:
            return Functions((called.symbol,))
        operator = resolver.hierarchy.find_member(value, CALL, Space.METHOD)
        return Functions(operator.symbols, value) if isinstance(operator, Found) else None
    return None


def _constructors(resolver: Resolver, constructed: Type) -> Functions | None:
    if not (symbol := constructed.symbol):
        return None
    if symbol.definition.parameters is not None:
        return Functions((symbol,))
    lineage = resolver.hierarchy.lineage(constructed) if resolver.language.inherits_constructors else [constructed]
    for ancestor in lineage:
        if declared := ancestor.members(CONSTRUCTOR):
            return Functions(tuple(declared), Object(constructed))
        if ancestor.symbol and Trait.RECORD in ancestor.symbol.definition.traits:
            return Functions((_with_parameters(ancestor.symbol, _field_parameters(resolver, ancestor)),))
        if ancestor.members("__new__") or (not ancestor.file and resolver.language.may_inherit(ancestor, CONSTRUCTOR)):
            return None
    is_plain = resolver.language.has_subclasses and not symbol.definition.decorators
    return Functions((_with_parameters(symbol, ()),)) if is_plain and constructed.kind is Kind.CLASS else None


def _with_parameters(symbol: Symbol, parameters: tuple[Parameter, ...]) -> Symbol:
    return Symbol(symbol.file, replace(symbol.definition, parameters=parameters))


def _field_parameters(resolver: Resolver, record: Type) -> tuple[Parameter, ...]:
    """The parameters of a generated constructor: the annotated fields, those of base classes first."""
    members = (member for ancestor in reversed(resolver.hierarchy.lineage(record)) for member in ancestor.members())
    fields = {member.definition.name: member for member in members if _is_record_field(member.definition)}
    parameters = [_as_parameter(member, record) for member in fields.values()]
    if resolver.hierarchy.doubts(record, CONSTRUCTOR):
        parameters.append(Parameter("fields", optional=True, passing=Passing.KEYWORD_REST))
    return tuple(parameters)


def _is_record_field(member: Definition) -> bool:
    is_plain = not member.traits & {Trait.STATIC, Trait.ASSIGNED, Trait.PROPERTY}
    return member.kind is Kind.VARIABLE and bool(member.written) and is_plain


def _as_parameter(member: Symbol, record: Type) -> Parameter:
    field = member.definition
    declared = field.type if member.file is record.file else None  # It will be evaluated in the record's file.
    return Parameter(field.name, declared, field.written, Trait.REQUIRED not in field.traits, Passing.EITHER)


def bind(function: Symbol, call: Call, through: Functions) -> Iterator[tuple[Argument, Parameter | None]]:
    """Each argument with the parameter that takes it, as far as a spread lets that be known."""
    parameters = function.definition.parameters or ()
    positional = iter([each for each in parameters if each.passing in _BY_POSITION])
    named = {each.name: each for each in parameters if each.passing in _BY_KEYWORD}
    rests = {each.passing: each for each in parameters}
    passes_receiver = Trait.RECEIVER in function.definition.traits and isinstance(through.receiver, Type)
    has_plain_first = bool(call.arguments) and not call.arguments[0].spread
    after_spread = False
    for argument in call.arguments[1:] if passes_receiver and has_plain_first else call.arguments:
        after_spread |= argument.spread
        if argument.keyword and not argument.spread:
            yield argument, named.get(argument.keyword) or rests.get(Passing.KEYWORD_REST)
        elif not after_spread:
            yield argument, next(positional, None) or rests.get(Passing.REST)


def shape_fault(function: Symbol, call: Call, through: Functions) -> Fault | None:
    """What is wrong with the number or the keywords of a call's arguments."""
    bound = list(bind(function, call, through))
    given: set[int] = set()
    for argument, parameter in bound:
        if parameter is None and argument.keyword:
            return Fault(f"passes `{argument.keyword}`, which is no longer a keyword parameter")
        if parameter is None and isinstance(argument.value, Record) and not argument.value.fields:
            continue  # A JSX element with no props.
        if parameter is None:
            count = sum(not each.keyword for each, _ in bound)
            return Fault(f"passes {count} argument{'s' * (count != 1)} by position, which is too many")
        if id(parameter) in given and parameter.passing is Passing.EITHER:
            return Fault(f"passes `{parameter.name}` twice")
        given.add(id(parameter))
    if any(argument.spread for argument in call.arguments):
        return None
    missing = tuple(
        each for each in function.definition.parameters or () if not each.optional and id(each) not in given
    )
    if not missing:
        return None
    names = ", ".join(f"`{each.name}`" for each in missing if each.name)
    return Fault(f"does not pass {names}" if names else "passes too few arguments", missing)
