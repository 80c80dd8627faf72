"""For Schemathesis: a request that breaks its schema may be accepted only in the ways that the document allows."""

import jsonschema
import schemathesis
from schemathesis.core.failures import AcceptedNegativeData

_Strict = jsonschema.Draft202012Validator
_TYPES = {
    "boolean": lambda _, value: str(value).lower() in ("true", "false", "0", "1"),
    "integer": lambda _, value: _Strict.TYPE_CHECKER.is_type(value, "integer") or str(value).isdigit(),
    "number": lambda _, value: _Strict.TYPE_CHECKER.is_type(value, "number") or str(value).isdigit(),
}
_Lenient = jsonschema.validators.extend(_Strict, type_checker=_Strict.TYPE_CHECKER.redefine_many(_TYPES))


def without(empties, value):
    if isinstance(value, list):
        return [without([None], each) for each in value]
    if isinstance(value, dict):
        return {name: without([], each) for name, each in value.items() if each not in empties}
    return value


@schemathesis.hook
def filter_failure(_context, failure, case, _response):
    if not isinstance(failure, AcceptedNegativeData):
        return True
    document = case.operation.schema.raw_schema
    described = document["paths"][case.path][case.method.lower()]
    if "requestBody" in described:
        given, schema = case.body, described["requestBody"]["content"]["application/json"]["schema"]
    else:
        properties = {each["name"]: each["schema"] for each in described["parameters"]}
        given, schema = case.query, {"properties": properties, "additionalProperties": False}
    validator = _Lenient(schema | {"components": document["components"]})
    return bool(case.headers and "Last-Event-ID" in case.headers) or not validator.is_valid(
        without([None, "", "null"], given)
    )
