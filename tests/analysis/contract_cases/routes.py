"""Servers and their clients."""

from analysis.contract_cases.cells import Cell, cell, drift
from analysis.scenes import Append

FETCH = "fetch(`/api/§/${id}`)"


def server(name, path, text, key="GET /api/users/{}", **others):
    return cell(
        name, {path: text, **others}, {path: ("users", "people")}, "web/a.ts", FETCH, "users", "orders", drift(key)
    )


FASTAPI = {
    "api.py": 'router = APIRouter(prefix="/api")\n@router.post("/users")\ndef add(): ...\n'
    '@router.get("/users")\ndef all(): ...'
}
NO_POST = {"api.py": ('post("/users")', 'post("/people")')}
MOUNTED = {"main.js": 'app.use("/v1", router)', "users.js": 'router.get("/users", list)'}


def client(name, path, text, post="post", get="get"):
    return cell(name, FASTAPI, NO_POST, path, text, post, get, drift("POST /api/users"))


NAMED = {"urls.py": 'urlpatterns = [path("a", view, name="home")]'}

ROUTES = [
    cell(
        "a reversed name",
        NAMED,
        {"urls.py": ("home", "start")},
        "a.py",
        'reverse(\n"shop:§")',
        "home",
        "other",
        drift("home"),
    ),
    server("FastAPI", "api.py", 'router = APIRouter(prefix="/api")\n@router.get("/users/{id}")\ndef one(id): ...'),
    server("Flask", "api.py", '@app.route("/api/users/<int:id>", methods=["GET"])\ndef one(id): ...'),
    server(
        "Django",
        "a/urls.py",
        'urlpatterns = [path("users/<int:id>/", view)]',
        "/users/{}",
        **{"urls.py": 'urlpatterns = [path("api/", include("a.urls"))]'},
    ),
    server("a view set", "urls.py", 'router.register("api/users", Users)', "/api/users/{}"),
    server("Express", "api.js", 'app.get("/api/users/:id", show)'),
    server(
        "net/http", "a.go", 'package a\nimport "net/http"\nfunc f() { mux.HandleFunc("GET /api/users/{id}", show) }'
    ),
    server("chi", "a.go", 'package a\nfunc f() { r.Route("/api", func(r chi.Router) { r.Get("/users/{id}", show) }) }'),
    server(
        "Spring",
        "A.java",
        '@RestController @RequestMapping("/api")\nclass A { @GetMapping("/users/{id}") void one() {} }',
    ),
    server("OpenAPI", "openapi.yaml", "openapi: 3.0.0\npaths:\n  /api/users/{id}:\n    get:\n      summary: One"),
    cell(
        "Next.js's app",
        {"app/api/users/[id]/route.ts": "export function GET() {}"},
        {"app/api/users/[id]/route.ts": ("GET", "PUT")},
        "a.ts",
        FETCH,
        "users",
        "orders",
        drift("GET /api/users/{}"),
    ),
    cell(
        "Next.js's pages",
        {"pages/api/users/[id].ts": "export default 1"},
        {"pages/api/users/[id].ts": None},
        "a.ts",
        FETCH,
        "users",
        "orders",
        drift("/api/users/{}"),
    ),
    cell("a moved mount", MOUNTED, {"main.js": ("v1", "v2")}, "a.ts", 'fetch("/§/users")', "v1", "v2", drift("/v1")),
    cell(
        "a route's name",
        NAMED,
        {"urls.py": ("home", "start")},
        "a.html",
        "{% url '§' %}",
        "home",
        "other",
        drift("home"),
    ),
    client("fetch", "a.ts", 'fetch("/api/users", { method: "§" })', "POST", "GET"),
    client("axios", "a.ts", 'async function f() { await axios.§<User>("/api/users?all=1") }'),
    client("requests", "a.py", 'requests.§(f"{BASE}/api/users")'),
    client("httpx", "a.py", 'httpx.§("http://localhost:8000/api/users")'),
    client("a test client", "tests/test_a.py", 'def test_a(client):\n    client.§("/api/users")'),
    client("supertest", "a.test.js", 'request(app).§("/api/users")'),
    client(
        "Go's client",
        "a.go",
        'package a\nfunc f() { http.NewRequest(http.Method§, base+"/api/users", nil) }',
        "Post",
        "Get",
    ),
    cell(
        "another host",
        FASTAPI,
        NO_POST,
        "a.py",
        'requests.post("§/api/users")',
        "",
        "https://example.com",
        drift("POST /api/users"),
    ),
    cell(
        "a string like a route",
        FASTAPI,
        {"api.py": ("users", "people")},
        "a.py",
        'HOME = "/api/§"',
        "users",
        "orders",
        drift("POST /api/users", "MEDIUM"),
    ),
    Cell(
        "a route added twice",
        FASTAPI,
        {"api.py": Append('@router.get("/teams")\ndef a(): ...')},
        {"api.py": ("@router.post", '@router.get("/teams")\ndef b(): ...\n@router.post')},
        {"api.py": ("@router.post", '@router.put("/teams")\ndef b(): ...\n@router.post')},
        "duplicate_definition HIGH GET /api/teams",
    ),
]
