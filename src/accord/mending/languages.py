"""What mending knows of each language, as data about the kinds of node in its grammar."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from accord.mending import collation
from accord.mending.collation import Collation


class Role(Enum):
    """What the order of a list's elements means."""

    MEMBERS = auto()  # Nothing, or only what their ranks say.
    STATEMENTS = auto()
    PARAMETERS = auto()
    ARGUMENTS = auto()
    PROSE = auto()


class Listing(NamedTuple):
    """A kind of node to which both sides may add children at one place."""

    noun: str
    role: Role = Role.MEMBERS
    separator: bytes = b""
    # Where both add, lower ranks go first. Most kinds rank 0. A parameter may rank by a child's kind.
    ranks: Mapping[str, int] = {}


def _kinds(words: str = "") -> frozenset[str]:
    return frozenset(words.split())


def _each(words: str, listing: Listing) -> dict[str, Listing]:
    return dict.fromkeys(words.split(), listing)


def _by(fields: str, words: str) -> dict[str, list[str]]:
    return {kind: fields.split() for kind in words.split()}


class Language(NamedTuple):
    listings: Mapping[str, Listing] = {}
    # The fields that lead to the names a node declares. The first that is present counts, and `*` is every child.
    named_by: Mapping[str, list[str]] = {}
    # The fields whose types tell apart definitions of one name.
    overloaded_by: Mapping[str, list[str]] = {}
    # Expressions that assign, inside a statement, to their first named child.
    assignments: frozenset[str] = _kinds()
    # Nodes whose assignments are their own, or are not always made.
    enclosures: frozenset[str] = _kinds()
    # Names that are bound again and again.
    scratch_names: frozenset[bytes] = frozenset()
    # Statements that import.
    imports: frozenset[str] = _kinds()
    # The orders that formatters keep imports in, the likeliest first.
    collations: tuple[Collation, ...] = (collation.by_letter,)
    # Formatters put a blank line between two imports that this tells apart.
    import_section: Callable[[bytes], int] = lambda _text: 0
    # Where formatters spread a list over lines, if a comma after its last element has them leave it so at any width.
    line_length: int | None = None
    # The lists whose lines formatters set in columns, each with a pattern whose groups are the cells of a line.
    rows: Mapping[str, re.Pattern[bytes]] = {}
    # Calls that a title names, if they take one and then a function: `it("adds", () => {})`.
    titled: frozenset[str] = _kinds()
    # Statements that mean the same wherever they stand.
    declarations: frozenset[str] = _kinds()
    # Statements after which no other runs.
    exits: frozenset[str] = _kinds()
    # Cases that run on into the next unless they end in an exit.
    falls_through: frozenset[str] = _kinds()
    # How a case or a handler begins if it leaves nothing for those below it.
    catch_alls: tuple[bytes, ...] = ()
    # If both sides add one of these under one name, it can hold the contents of both.
    joinable: frozenset[str] = _kinds()
    # Expressions that state one thing, so that edits to two of their parts do not commute.
    formulas: frozenset[str] = _kinds()
    # Text in which white space counts.
    literals: frozenset[str] = _kinds()
    # Nodes that belong to their next sibling.
    prefixes: frozenset[str] = _kinds()
    # Nodes that only dress up the definition in one of their fields.
    wrappers: Mapping[str, str] = {}
    # Nodes whose children count as their parent's.
    transparent: frozenset[str] = _kinds()
    # Lists that no bracket encloses, and which so own the comments at their edges.
    unbracketed: frozenset[str] = _kinds()
    # Lists that the grammar leaves as loose tokens.
    unparsed: frozenset[str] = _kinds()
    # Valid code that the grammar skips as an error. It is kept, as a comment is.
    misread: re.Pattern[bytes] | None = None
    # Whether a call may leave arguments out. If not, an argument can only be added along with its parameter.
    optional_arguments: bool = False
    # Whether the code above a declaration can use it as the file is loaded.
    hoists: bool = True


PROSE = Listing("text", Role.PROSE)
_ELEMENTS = Listing("elements", separator=b",")
_FIELDS = Listing("fields", separator=b",")
_KEYS = Listing("keys", separator=b",")
_IMPORTS = Listing("imports", separator=b",")
_VARIANTS = Listing("variants", separator=b",")
_MEMBERS = Listing("members")


def _statements(**ranks: int) -> Listing:
    return Listing("statements", Role.STATEMENTS, ranks=ranks)


def _parameters(ranks: Mapping[str, int]) -> Listing:
    return Listing("parameters", Role.PARAMETERS, b",", ranks)


def _arguments(**ranks: int) -> Listing:
    return Listing("arguments", Role.ARGUMENTS, b",", ranks)


PYTHON = Language(
    listings={
        **_each(
            "module block",
            _statements(docstring=-3, future_import_statement=-2, import_statement=-1, import_from_statement=-1),
        ),
        **_each("if_statement try_statement", Listing("clauses", ranks={"else_clause": 1, "finally_clause": 2})),
        **_each("list set tuple", _ELEMENTS),
        **_each("import_from_statement future_import_statement", _IMPORTS),
        "dictionary": _KEYS,
        "parameters": _parameters(
            {"'/'": -1, "'='": 1, "'*'": 2, "list_splat_pattern": 2, "dictionary_splat_pattern": 3}
        ),
        "argument_list": _arguments(keyword_argument=1, dictionary_splat=2),
    },
    named_by={
        **_by("name", "function_definition class_definition keyword_argument default_parameter"),
        **_by("name", "typed_default_parameter import_statement import_from_statement future_import_statement"),
        **_by("*", "expression_statement pattern_list typed_parameter list_splat_pattern dictionary_splat_pattern"),
        **_by("*", "tuple_pattern delete_statement"),
        **_by("left", "assignment augmented_assignment"),
        "aliased_import": ["alias"],
        "pair": ["key"],
    },
    assignments=_kinds("assignment named_expression"),
    enclosures=_kinds("block lambda"),
    scratch_names=frozenset({b"_"}),
    imports=_kinds("import_statement import_from_statement"),
    collations=(collation.isort, collation.by_letter, collation.by_code),
    import_section=collation.python_section,
    line_length=88,
    declarations=_kinds(
        "docstring function_definition class_definition import_statement import_from_statement future_import_statement"
    ),
    exits=_kinds("return_statement raise_statement break_statement continue_statement"),
    catch_alls=(b"except:", b"except Exception", b"except BaseException", b"case _:"),
    joinable=_kinds("import_from_statement future_import_statement"),
    formulas=_kinds("binary_operator comparison_operator"),
    literals=_kinds("string"),
    wrappers={"decorated_definition": "definition"},
    unbracketed=_kinds("block"),
    hoists=False,
    optional_arguments=True,
)

_SCRIPT_DEFINITIONS = (
    "function_declaration generator_function_declaration class_declaration abstract_class_declaration "
    "interface_declaration type_alias_declaration enum_declaration"
)
SCRIPT = Language(
    listings={
        **_each("program statement_block switch_case switch_default", _statements(directive=-2, import_statement=-1)),
        **_each("class_body interface_body object_type", _MEMBERS),
        **_each("named_imports export_clause", _IMPORTS),
        **_each("jsx_opening_element jsx_self_closing_element", Listing("attributes")),
        "jsx_element": Listing("elements"),
        "array": _ELEMENTS,
        "object": _KEYS,
        "object_pattern": _KEYS._replace(ranks={"rest_pattern": 1}),
        "enum_body": _VARIANTS,
        "union_type": Listing("variants", separator=b"|"),
        "switch_body": Listing("cases", ranks={"switch_default": 1}),
        "formal_parameters": _parameters({"'='": 1, "'?'": 1, "rest_pattern": 2}),
        "arguments": _arguments(),
    },
    named_by={
        **_by("name", _SCRIPT_DEFINITIONS),
        **_by("name", "variable_declarator method_definition public_field_definition enum_assignment"),
        **_by("name", "property_signature method_signature"),
        **_by("alias name", "import_specifier export_specifier"),
        **_by("*", "lexical_declaration variable_declaration expression_statement object_pattern array_pattern"),
        **_by("*", "import_statement import_clause named_imports namespace_import export_statement export_clause"),
        **_by("*", "rest_pattern jsx_attribute"),
        **_by("left", "assignment_expression augmented_assignment_expression"),
        **_by("left", "assignment_pattern object_assignment_pattern"),
        **_by("pattern", "required_parameter optional_parameter"),
        **_by("value", "switch_case pair_pattern"),
        "field_definition": ["property"],
        "pair": ["key"],
    },
    assignments=_kinds("assignment_expression augmented_assignment_expression update_expression"),
    enclosures=_kinds("statement_block class_body arrow_function for_statement for_in_statement"),
    imports=_kinds("import_statement"),
    collations=(collation.by_path, collation.by_letter),
    titled=_kinds("call_expression"),
    declarations=_kinds(f"{_SCRIPT_DEFINITIONS} import_statement export_statement"),
    exits=_kinds("return_statement throw_statement break_statement continue_statement"),
    falls_through=_kinds("switch_case switch_default"),
    joinable=_kinds("import_statement import_clause named_imports export_statement export_clause"),
    formulas=_kinds("binary_expression"),
    literals=_kinds("string template_string regex jsx_text"),
    prefixes=_kinds("decorator"),
    wrappers={"export_statement": "declaration"},
    transparent=_kinds("union_type"),
    optional_arguments=True,
)

GO = Language(
    listings={
        **_each("block expression_case type_case default_case communication_case", _statements()),
        **_each("expression_switch_statement type_switch_statement", Listing("cases", ranks={"default_case": 1})),
        **_each("const_declaration var_spec_list type_declaration interface_type", _MEMBERS),
        "source_file": Listing("definitions", ranks={"package_clause": -2, "import_declaration": -1}),
        "import_spec_list": Listing("imports"),
        "field_declaration_list": Listing("fields"),
        "literal_value": _ELEMENTS,
        "parameter_list": _parameters({"variadic_parameter_declaration": 2}),
        "argument_list": _arguments(variadic_argument=1),
    },
    named_by={
        **_by("name", "function_declaration method_declaration method_elem type_spec type_alias const_spec var_spec"),
        **_by("name", "parameter_declaration variadic_parameter_declaration"),
        **_by("*", "import_declaration import_spec_list type_declaration const_declaration var_declaration"),
        **_by("*", "var_spec_list expression_list package_clause"),
        **_by("left", "short_var_declaration assignment_statement"),
        "field_declaration": ["name", "type"],
        "import_spec": ["path"],
        "keyed_element": ["key"],
        "expression_case": ["value"],
    },
    overloaded_by={"method_declaration": ["receiver"]},
    assignments=_kinds("inc_statement dec_statement"),
    enclosures=_kinds("block for_statement"),
    scratch_names=frozenset({b"_", b"err", b"ok", b"init"}),
    imports=_kinds("import_declaration"),
    collations=(collation.goimports, collation.by_path),
    import_section=collation.go_section,
    rows={
        "field_declaration_list": re.compile(rb"(\w+(?:, \w+)*+) ++([^`/]*[^`/ ])(?: +(`[^`]*`))?(?: +(//.*))?"),
        "literal_value": re.compile(rb'((?:[\w.]+|"[^"]*"):) ++(.*?,)(?: +(//.*))?'),
        **dict.fromkeys(("const_declaration", "var_spec_list"), re.compile(rb"(\w+) ++(= .*?)(?:(?<! ) ++(//.*))?")),
    },
    exits=_kinds("return_statement break_statement continue_statement goto_statement fallthrough_statement"),
    joinable=_kinds("import_declaration import_spec_list"),
    formulas=_kinds("binary_expression"),
    literals=_kinds("interpreted_string_literal raw_string_literal"),
    transparent=_kinds("statement_list"),
)

JAVA = Language(
    listings={
        **_each("block constructor_body switch_block_statement_group", _statements(explicit_constructor_invocation=-1)),
        **_each("class_body interface_body enum_body_declarations annotation_type_body", _MEMBERS),
        **_each("array_initializer element_value_array_initializer type_list throws", _ELEMENTS),
        "program": Listing("definitions", ranks={"package_declaration": -2, "import_declaration": -1}),
        "modifiers": Listing("modifiers", ranks={"annotation": -2, "marker_annotation": -2}),
        "enum_body": _VARIANTS,
        "switch_block": Listing("cases"),
        "annotation_argument_list": _KEYS,
        "formal_parameters": _parameters({"spread_parameter": 2}),
        "argument_list": _arguments(),
    },
    named_by={
        **_by("name", "class_declaration interface_declaration enum_declaration record_declaration enum_constant"),
        **_by("name", "method_declaration constructor_declaration variable_declarator formal_parameter"),
        **_by("name", "annotation_type_declaration annotation marker_annotation scoped_identifier"),
        **_by("declarator", "field_declaration constant_declaration local_variable_declaration"),
        **_by("*", "import_declaration package_declaration expression_statement"),
        "assignment_expression": ["left"],
        "element_value_pair": ["key"],
    },
    overloaded_by=_by("parameters", "method_declaration constructor_declaration"),
    assignments=_kinds("assignment_expression update_expression"),
    enclosures=_kinds("block class_body lambda_expression for_statement"),
    imports=_kinds("import_declaration"),
    collations=(collation.by_code, collation.by_letter),
    exits=_kinds("return_statement throw_statement break_statement continue_statement yield_statement"),
    falls_through=_kinds("switch_block_statement_group"),
    catch_alls=(b"default:", b"default ->"),
    formulas=_kinds("binary_expression"),
    literals=_kinds("string_literal"),
)

_RUST_ITEMS = (
    "function_item function_signature_item struct_item enum_item union_item trait_item type_item const_item "
    "static_item mod_item macro_definition associated_type"
)
RUST = Language(
    listings={
        **_each("source_file declaration_list", Listing("definitions", ranks={"inner_attribute_item": -2})),
        **_each("field_declaration_list struct_pattern", _FIELDS._replace(ranks={"remaining_field_pattern": 1})),
        **_each("array_expression token_tree", _ELEMENTS),
        "block": _statements(use_declaration=-1),
        "field_initializer_list": _FIELDS._replace(ranks={"base_field_initializer": 1}),
        "enum_variant_list": _VARIANTS,
        "use_list": _IMPORTS,
        "match_block": Listing("cases"),
        "parameters": _parameters({"self_parameter": -1}),
        "arguments": _arguments(),
    },
    named_by={
        **_by("name", f"{_RUST_ITEMS} field_declaration enum_variant scoped_identifier"),
        **_by("pattern", "let_declaration parameter match_arm"),
        **_by("*", "use_list declaration_list expression_statement tuple_pattern shorthand_field_initializer"),
        **_by("left", "assignment_expression compound_assignment_expr"),
        "field_initializer": ["field"],
        "use_declaration": ["argument"],
        "scoped_use_list": ["list"],
        "use_as_clause": ["alias"],
        "impl_item": ["body"],
    },
    overloaded_by={"impl_item": ["trait", "type"]},
    scratch_names=frozenset({b"_", b"self"}),
    imports=_kinds("use_declaration"),
    collations=(collation.rustfmt_2021, collation.rustfmt_2024, collation.by_letter),
    declarations=_kinds(f"{_RUST_ITEMS} use_declaration"),
    exits=_kinds("return_expression break_expression continue_expression"),
    catch_alls=(b"_ =>",),
    joinable=_kinds("use_declaration scoped_use_list use_list"),
    formulas=_kinds("binary_expression"),
    literals=_kinds("string_literal raw_string_literal"),
    prefixes=_kinds("attribute_item"),
    unparsed=_kinds("token_tree"),
    misread=re.compile(rb"(?s)#\[.*\]"),  # The grammar allows a parameter only one attribute.
)

JSON = Language(
    listings={"object": _KEYS, "array": _ELEMENTS},
    named_by={"pair": ["key"]},
    joinable=_kinds("document pair object"),
    literals=_kinds("string"),
)

TOML = Language(
    listings={
        **_each("document table table_array_element", Listing("keys", ranks={"table": 1, "table_array_element": 1})),
        "inline_table": _KEYS,
        "array": _ELEMENTS,
    },
    named_by=_by("*", "pair table"),
    joinable=_kinds("table"),
    literals=_kinds("string quoted_key"),
    unbracketed=_kinds("table table_array_element"),
)

YAML = Language(
    listings={
        "block_mapping": Listing("keys"),
        "block_sequence": Listing("elements"),
        "flow_mapping": _KEYS,
        "flow_sequence": _ELEMENTS,
    },
    named_by=_by("key", "block_mapping_pair flow_pair"),
    joinable=_kinds("stream document block_node block_mapping block_mapping_pair"),
    literals=_kinds("block_scalar plain_scalar single_quote_scalar double_quote_scalar"),
    unbracketed=_kinds("block_mapping block_sequence"),
)

BY_GRAMMAR = {
    "python": PYTHON,
    "typescript": SCRIPT,
    "tsx": SCRIPT,
    "javascript": SCRIPT,
    "go": GO,
    "java": JAVA,
    "rust": RUST,
    "json": JSON,
    "toml": TOML,
    "yaml": YAML,
}
