"""Where an import specifier leads: by relative path, by `tsconfig.json`, or to a package of the workspace."""

import json
import posixpath
import re
from collections.abc import Iterator
from typing import Any

from accord.analysis.resolution.project import Project, folders_above, join

_ENDINGS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json")
_COMPILED_FROM = {".js": (".ts", ".tsx", ".d.ts"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_STRING_OR_EXTRA = re.compile(
    r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/|,(?=(?:\s|//[^\n]*\n|/\*.*?\*/)*[]}])', re.DOTALL
)
_MAX_EXTENDS = 8
_WORKSPACE_DEPTH = 3


def find_module_file(project: Project, path: str, specifier: str) -> str | None:
    folder = posixpath.dirname(path)
    specifier = specifier.partition("?")[0]
    if specifier.startswith("."):
        return _file_at(project, join(folder, specifier))
    stems = (*_mapped(project, folder, specifier), *_in_workspace(project, specifier))
    return next(filter(None, (_file_at(project, stem) for stem in stems)), None)


def _file_at(project: Project, stem: str) -> str | None:
    return _plain_file_at(project, stem) or (_entry_point(project, stem) if project.has_folder(stem) else None)


def _plain_file_at(project: Project, stem: str) -> str | None:
    root, suffix = posixpath.splitext(stem)
    sources = [root + ending for ending in _COMPILED_FROM.get(suffix, ())]
    indexes = [join(stem, f"index{ending}") for ending in _ENDINGS]
    return project.first_file([*sources, stem, *(stem + ending for ending in _ENDINGS), *indexes])


def _entry_point(project: Project, folder: str) -> str | None:
    """What a package's manifest names is often built from `src`, and is not in the repository."""
    manifest = project.once(_settings, join(folder, "package.json"))
    named = [entry for key in ("source", "main", "module", "types") if isinstance(entry := manifest.get(key), str)]
    stems = [join(folder, entry) for entry in (*named, "src")] if manifest else []
    return next(filter(None, (_plain_file_at(project, stem) for stem in stems)), None)


def _mapped(project: Project, folder: str, specifier: str) -> Iterator[str]:
    base_url, paths = project.once(_path_mapping, folder)
    for pattern in sorted(paths, key=lambda pattern: ("*" in pattern, -len(pattern))):
        if found := re.fullmatch(re.escape(pattern).replace(r"\*", "(.*)", 1), specifier):
            yield from (target.replace("*", "".join(found.groups())) for target in paths[pattern])
    if base_url is not None:
        yield join(base_url, specifier)


def _path_mapping(project: Project, folder: str) -> tuple[str | None, dict[str, list[str]]]:
    """`baseUrl` and `paths` for the files in a folder, both from the root of the repository."""
    names = ("tsconfig.json", "tsconfig.app.json", "jsconfig.json")
    for each in (folder, *folders_above(folder)):
        if configs := [config for name in names for config in _with_parents(project, join(each, name), _MAX_EXTENDS)]:
            base_url = next(
                (join(home, url) for home, options in configs if isinstance(url := options.get("baseUrl"), str)), None
            )
            home, paths = next(
                ((home, _table(options, "paths")) for home, options in configs if "paths" in options), ("", {})
            )
            root = home if base_url is None else base_url
            return base_url, {
                pattern: [join(root, each) for each in _strings(targets)] for pattern, targets in paths.items()
            }
    return None, {}


def _with_parents(project: Project, path: str, depth: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """The folder and compiler options of a configuration, and then of each one that it extends."""
    if depth and project.has_file(path):
        folder, settings = posixpath.dirname(path), project.once(_settings, path)
        yield folder, _table(settings, "compilerOptions")
        for parent in reversed(_strings(settings.get("extends"))):
            yield from _with_parents(project, join(folder, parent.removesuffix(".json") + ".json"), depth - 1)


def _in_workspace(project: Project, specifier: str) -> Iterator[str]:
    segments = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    folder = project.once(_packages).get("/".join(segments[:length]))
    if folder is not None:
        rest = "/".join(segments[length:])
        yield from (join(folder, rest), join(folder, f"src/{rest}"))


def _packages(project: Project) -> dict[str, str]:
    manifests = {
        folder: project.once(_settings, join(folder, "package.json"))
        for folder in project.folders_under("", _WORKSPACE_DEPTH)
    }
    return {name: folder for folder, manifest in manifests.items() for name in _strings(manifest.get("name"))}


def _settings(project: Project, path: str) -> dict[str, Any]:
    """A JSON file that may have comments and trailing commas. One that does not parse says nothing."""
    try:
        settings = json.loads(_STRING_OR_EXTRA.sub(lambda found: found[1] or "", project.text(path)))
    except (ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _table(settings: dict[str, Any], key: str) -> dict[str, Any]:
    return table if isinstance(table := settings.get(key), dict) else {}


def _strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
