"""Describe an operation's parameters in the plain JSON Schema that every client passes on."""

from typing import Any

import msgspec

from accord.operations import Operation

# They are enforced all the same, and cost a model tokens on every request.
_UNSAID = "title description additionalProperties pattern minimum maximum minLength maxLength maxItems".split()


def input_schema(operation: Operation) -> dict[str, Any]:
    (root,), definitions = msgspec.json.schema_components([operation.shape], ref_template="{name}")
    schema: dict[str, Any] = _flattened(root, definitions)
    for parameter in operation.parameters:
        schema["properties"][parameter.name]["description"] = operation.describe(parameter)
    for name in operation.not_for_agents:
        del schema["properties"][name]
    return schema


def _flattened(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """No `$ref`, and no `null` in a union: leaving a parameter out means the same."""
    flat = {**definitions.get(schema.get("$ref", ""), {}), **schema}
    flat = {key: value for key, value in flat.items() if key not in ("$ref", *_UNSAID)}
    flat = {key: value for key, value in flat.items() if value or key not in ("default", "required")}
    if "properties" in flat:
        flat["properties"] = {name: _flattened(each, definitions) for name, each in flat["properties"].items()}
    if "items" in flat:
        flat["items"] = _flattened(flat["items"], definitions)
    if "enum" in flat:
        flat["type"] = "string"
    choices = [_flattened(each, definitions) for each in flat.pop("anyOf", ()) if each.get("type") != "null"]
    return flat | (choices[0] if len(choices) == 1 else {"anyOf": choices} if choices else {})
