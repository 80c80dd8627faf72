"""Protocol Buffers, GraphQL and OpenAPI."""

from analysis.contract_cases.cells import Cell, cell, drift

PROTO = {
    "user.proto": "message User {\n  optional string email = 1;\n"
    "  optional string name = 2;\n  optional int32 id = 3;\n}"
}
NO_EMAIL = {"user.proto": ("optional string email = 1;", "reserved 1;")}
GRAPHQL = {"schema.graphql": "type Query {\n  user(id: ID): User\n}\ntype User {\n  email: String\n  name: String\n}"}
OPENAPI = {
    "openapi.yaml": """
        openapi: 3.0.0
        paths:
          /users:
            post:
              requestBody: {content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
        components:
          schemas:
            User:
              required: [name]
              properties:
                name: {type: string}
                email: {type: string}
    """
}

MESSAGES = [
    cell(
        "an imported message",
        PROTO,
        NO_EMAIL,
        "a.py",
        "from user_pb2 import User\nUser(§=1)",
        "email",
        "name",
        drift("User.email"),
    ),
    Cell(
        "a field's number",
        PROTO,
        {"user.proto": ("User {", "User {\n  int32 age = 4;")},
        {"user.proto": ("}", "  int32 city = 4;\n}")},
        {"user.proto": ("}", "  int32 city = 5;\n}")},
        "duplicate_definition HIGH User.age",
    ),
    cell("a message in Python", PROTO, NO_EMAIL, "a.py", "user_pb2.User(§=1)", "email", "name", drift("User.email")),
    cell(
        "a message in Go",
        PROTO,
        NO_EMAIL,
        "a.go",
        "package a\nvar u = &pb.User{§: 1}",
        "Email",
        "Name",
        drift("User.email"),
    ),
    cell(
        "a message in Java",
        PROTO,
        NO_EMAIL,
        "A.java",
        "class A { Object u = User.newBuilder().set§(1); }",
        "Email",
        "Name",
        drift("User.email"),
    ),
    cell(
        "a required field",
        PROTO,
        {"user.proto": ("optional int32", "required int32")},
        "a.py",
        "user_pb2.User(§=1)",
        "name",
        "id",
        drift("User.id"),
    ),
    cell(
        "a GraphQL field",
        GRAPHQL,
        {"schema.graphql": ("  email: String\n", "")},
        "a.ts",
        "const q = gql`{ user { § } } ${parts}`",
        "email",
        "name",
        drift("User.email"),
    ),
    cell(
        "a GraphQL argument",
        GRAPHQL,
        {"schema.graphql": ("ID", "ID!")},
        "a.graphql",
        "{ user§ { name } }",
        "",
        "(id: 1)",
        drift("Query.user.id"),
    ),
    cell(
        "an OpenAPI field",
        OPENAPI,
        {"openapi.yaml": ("email", "mail")},
        "a.py",
        'client.post("/users", json={"name": 1§})',
        ', "email": 2',
        "",
        drift("User.email", "MEDIUM"),
    ),
    cell(
        "an OpenAPI requirement",
        OPENAPI,
        {"openapi.yaml": ("[name]", "[name, email]")},
        "a.ts",
        'axios.post("/users", { name§ })',
        "",
        ", ...rest",
        drift("User.email"),
    ),
]
