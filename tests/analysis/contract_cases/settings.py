"""Variables, keys, packages and paths."""

from analysis.contract_cases.cells import Cell, cell, drift

ENV = {".env.example": "DB_URL=hunter2\nPORT=1"}
RENAME_VARIABLE = {".env.example": ("DB_URL", "DATABASE_URL")}
COMPOSE = {"compose.yml": "services:\n  web:\n    environment:\n      - DB_URL=1\n      - PORT=2"}
LOOK_UP = 'config["db"]["§"]'


def keys(name, path, text):
    return cell(
        name, {path: text}, {path: ("host", "server")}, "a.py", LOOK_UP, "host", "port", drift("db.host", "MEDIUM")
    )


def twice(name, path, text, line, key="size"):
    ours, theirs, other = (line.format(*each) for each in ((key, 1), (key, 2), ("other", 2)))
    first, last = (each for each in text.splitlines() if "first" in each or "last" in each)
    edits = ({path: (at, f"{new}\n{at}")} for at, new in ((first, ours), (last, theirs), (last, other)))
    return Cell(name, {path: text}, *edits, f"duplicate_definition HIGH {key}")


SETTINGS = [
    cell(
        "destructuring",
        ENV,
        RENAME_VARIABLE,
        "a.ts",
        "const { A, § } = process.env",
        "DB_URL",
        "PORT",
        drift("DB_URL", "MEDIUM"),
    ),
    cell("os.environ", ENV, RENAME_VARIABLE, "a.py", 'os.environ["§"]', "DB_URL", "PORT", drift("DB_URL")),
    cell("a comment", ENV, RENAME_VARIABLE, "a.py", '§os.getenv("DB_URL")', "", "# ", drift("DB_URL", "MEDIUM")),
    cell(
        "process.env", ENV, RENAME_VARIABLE, "a.ts", "use(process.env.§)", "DB_URL", "PORT", drift("DB_URL", "MEDIUM")
    ),
    cell(
        "Compose and os.Getenv",
        COMPOSE,
        {"compose.yml": ("DB_URL", "URL")},
        "a.go",
        'package a\nvar u = os.Getenv("§")',
        "DB_URL",
        "PORT",
        drift("DB_URL", "MEDIUM"),
    ),
    cell(
        "a settings module",
        {"site/settings.py": "PAGE = 1\nSIZE = 2"},
        {"site/settings.py": ("PAGE", "LEAF")},
        "a.py",
        "from django.conf import settings\nsettings.§",
        "PAGE",
        "SIZE",
        drift("PAGE"),
    ),
    cell(
        "Spring's values",
        {"application.properties": "db.host=1\ndb.port=2"},
        {"application.properties": ("host", "h")},
        "A.java",
        'class A { @Value("${db.§}") int a; }',
        "host",
        "port",
        drift("db.host"),
    ),
    keys("a key in TOML", "config.toml", "[db]\nhost = 1\nport = 2"),
    keys("a key in YAML", "config/app.yaml", "db:\n  host: 1\n  port: 2"),
    keys("a key in JSON", "settings.json", '{"db": {"host": 1, "port": 2}}'),
    twice("twice in TOML", "a.toml", "first = 1\nmiddle = 1\nlast = 1", "{} = {}"),
    twice("twice in YAML", "a.yml", "first: 1\nmiddle: 1\nlast: 1", "{}: {}"),
    twice("twice in JSON", "a.json", '{\n"first": 1,\n"middle": 1,\n"last": 1\n}', '"{}": {},'),
    twice("twice in .env", ".env.example", "first=1\nmiddle=1\nlast=1", "{}={}"),
]


def manifest(path, head, line, tail, source, text, names=("first", "middle", "last", "extra")):
    first, middle, last, extra = names
    base = {path: "\n".join([head, *(line.format(name, 1) for name in names[:3]), tail])}
    top, bottom = line.format(first, 1), line.format(last, 1)
    ours, theirs, other = (
        {path: (at, f"{line.format(*new)}\n{at}")}
        for at, new in ((top, (extra, 1)), (bottom, (extra, 2)), (bottom, (f"{extra}s", 2)))
    )
    return [
        cell(f"dropped from {path}", base, {path: (f"{top}\n", "")}, source, text, first, middle, drift(first)),
        Cell(f"two versions in {path}", base, ours, theirs, other, f"duplicate_definition HIGH {extra}"),
    ]


PACKAGES = [
    *manifest("pyproject.toml", "[project]\ndependencies = [", '"{}>={}",', "]", "a.py", "import §.sub"),
    *manifest("package.json", '{"dependencies": {', '"{}": "^{}",', '"z": "1"}}', "a.ts", 'import a from "§/sub"'),
    *manifest(
        "go.mod",
        "module m\nrequire (",
        "\t{} v{}.0.0",
        ")",
        "a.go",
        'package a\nimport "§/sub"',
        [f"x.io/{name}" for name in "abcd"],
    ),
    *manifest("Cargo.toml", "[dependencies]", '{} = "{}"', "", "src/a.rs", "use §::sub;"),
]

ASSETS = {"assets/logo.png": "logo", "assets/icon.png": "icon", "app/templates/shop/cart.html": "cart"}
PATHS = [
    cell(
        "a moved file",
        ASSETS,
        {"assets/logo.png": None, "img/logo.png": "logo"},
        "a.py",
        'open("assets/§.png")',
        "logo",
        "icon",
        drift("assets/logo.png", "MEDIUM"),
    ),
    cell(
        "a loaded file",
        ASSETS,
        {"assets/logo.png": None},
        "web/a.ts",
        'import a from "../assets/§.png"',
        "logo",
        "icon",
        drift("assets/logo.png"),
    ),
    cell(
        "a template",
        ASSETS,
        {"app/templates/shop/cart.html": None},
        "a.html",
        '{% include "§/cart.html" %}',
        "shop",
        "blog",
        drift("app/templates/shop/cart.html"),
    ),
    cell(
        "a link in prose",
        ASSETS,
        {"assets/logo.png": None},
        "README.md",
        "![](§assets/logo.png)",
        "",
        "https://example.com/",
        drift("assets/logo.png", "LOW"),
    ),
]
