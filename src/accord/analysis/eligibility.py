"""Which changed files are not worth reading as code, and why."""

import re

MAX_BYTES = 2**20
_MINIFIED_LINE_LENGTH = 500
_HEADER_BYTES = 1024

_VENDORED = re.compile(r"(^|/)(_?vendor|vendored|node_modules|third[-_]party|Godeps|site-packages|\.yarn)/")
_GENERATED_PATH = re.compile(r"(_pb2(_grpc)?\.pyi?|\.pb(\.gw)?\.go|[._]generated\.\w+|\.min\.[cm]?js)$")
_GENERATED_HEADER = re.compile(rb"(?im)^\s*(#|//|/?\*).*(@generated\b|generated\b.*\bdo not (edit|modify))")
_OTHER_LANGUAGES = {
    suffix: language
    for language, suffixes in {
        "C": "c h",
        "C#": "cs",
        "C++": "cc cpp cxx hh hpp",
        "Clojure": "clj cljs",
        "Cython": "pyx pxd",
        "Dart": "dart",
        "Elixir": "ex exs",
        "Erlang": "erl",
        "F#": "fs",
        "Groovy": "groovy",
        "Haskell": "hs",
        "Julia": "jl",
        "Kotlin": "kt kts",
        "Lua": "lua",
        "OCaml": "ml",
        "Objective-C": "m mm",
        "PHP": "php",
        "Perl": "pl pm",
        "R": "r",
        "Ruby": "rb",
        "Scala": "scala",
        "Shell": "sh bash zsh",
        "Svelte": "svelte",
        "Swift": "swift",
        "Vue": "vue",
        "Zig": "zig",
    }.items()
    for suffix in suffixes.split()
}


def other_language(path: str) -> str | None:
    return _OTHER_LANGUAGES.get(path.rpartition(".")[2].lower()) if "." in path else None


def objection_to_file(path: str, size: int | None) -> str | None:
    if size is None:
        return "its contents are not in this clone"
    if size > MAX_BYTES:
        return f"larger than {MAX_BYTES // 2**20} MiB"
    if language := other_language(path):
        return f"{language} is not analysed; compared as text only"
    return None


def objection_to_code(path: str, content: bytes) -> str | None:
    if _VENDORED.search(path):
        return "vendored"
    if len(content) > _MINIFIED_LINE_LENGTH * (content.count(b"\n") + 4):
        return "minified"
    if _GENERATED_PATH.search(path) or _GENERATED_HEADER.search(content[:_HEADER_BYTES]):
        return "generated"
    if content.startswith(b"version https://git-lfs"):
        return "stored in Git LFS"
    return None


def is_binary(content: bytes) -> bool:
    """Git's own test, by which UTF-16 is binary too."""
    return b"\0" in content[:8000]
