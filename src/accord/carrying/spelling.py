"""How each language writes an import of one file from another. `like` is how the old place was written, if it was."""

import posixpath
import re

from accord.analysis.resolution.project import File, Project

_SCRIPT_SUFFIX = re.compile(r"\.[cm]?[jt]sx?$")


class Dialect:
    def module(self, project: Project, user: File, target: File, like: str) -> str:
        raise NotImplementedError

    def statement(self, user: File, module: str, name: str) -> str:
        raise NotImplementedError

    def redirect(self, statement: bytes, old: str, new: str) -> bytes:
        """The same import from another module, with its alias and its manner."""
        pattern = r"(?:\.|::)".join(map(re.escape, old.split(".")))
        return re.sub(rf"""(?<=[ '"]){pattern}(?![\w/])""".encode(), lambda _: new.encode(), statement, count=1)

    def reference(self, target: File, name: str) -> str:
        """How code refers to a name, once that statement has imported it."""
        return name

    def name_of(self, module: File) -> str:
        stem = posixpath.basename(module.path).partition(".")[0]
        return posixpath.basename(module.folder) if stem in module.language.index_stems else stem


class Python(Dialect):
    def module(self, project: Project, user: File, target: File, like: str) -> str:
        stem = posixpath.splitext(target.path)[0].removesuffix("/__init__")
        if like.startswith(".") or (not like and re.search(rb"(?m)^from \.", user.source.content)):
            steps = posixpath.relpath(f"/{stem}", f"/{user.folder}").split("/")
            return "." * (1 + steps.count("..")) + ".".join(step for step in steps if step.strip("."))
        steps = stem.split("/")
        names = [".".join(steps[start:]) for start in reversed(range(len(steps)))]
        names.sort(key=lambda name: name.partition(".")[0] != like.partition(".")[0])
        found = ((name, user.language.find_module(project, user.path, name)) for name in names)
        return next((name for name, module in found if module and module.path == target.path), names[0])

    def statement(self, user: File, module: str, name: str) -> str:
        return f"from {module} import {name}"


class Script(Dialect):
    def module(self, project: Project, user: File, target: File, like: str) -> str:
        suffix = _SCRIPT_SUFFIX.search(like or self._first_module(user)[1])
        relative = posixpath.relpath(f"/{_SCRIPT_SUFFIX.sub('', target.path)}", f"/{user.folder}")
        relative = relative if relative.startswith("../") else f"./{relative}"
        return relative + suffix[0] if suffix else relative.removesuffix("/index")

    def statement(self, user: File, module: str, name: str) -> str:
        quote = self._first_module(user)[0]
        end = ";" if re.search(rb"(?m);\r?$", user.source.content) else ""
        if b"require(" in user.source.content or b"module.exports" in user.source.content:
            return f"const {{ {name} }} = require({quote}{module}{quote}){end}"
        return f"import {{ {name} }} from {quote}{module}{quote}{end}"

    def _first_module(self, user: File) -> tuple[str, str]:
        found = re.search(r"""(?:from |require\()(['"])(\.[^'"]*)""", user.source.content.decode(errors="replace"))
        return (found[1], found[2]) if found else ('"', "")


class Go(Dialect):
    def module(self, project: Project, user: File, target: File, like: str) -> str:
        steps = like.split("/")
        roots = ("/".join(steps[:end]) for end in range(len(steps), 0, -1))
        folders = target.folder.split("/")
        names = (posixpath.join(root, *folders[start:]).rstrip("/") for root in roots for start in range(len(folders)))
        found = ((name, user.language.find_module(project, user.path, name)) for name in names)
        return next((name for name, new in found if new and target.folder in new.folders), like)

    def statement(self, user: File, module: str, name: str) -> str:
        return f'import "{module}"'

    def reference(self, target: File, name: str) -> str:
        return f"{self.name_of(target)}.{name}"

    def name_of(self, module: File) -> str:
        return module.facts.package


class Java(Dialect):
    def module(self, project: Project, user: File, target: File, like: str) -> str:
        return target.facts.package

    def statement(self, user: File, module: str, name: str) -> str:
        return f"import {module}.{name};"


class Rust(Dialect):
    def module(self, project: Project, user: File, target: File, like: str) -> str:
        crate, _, inside = f"/{target.path}".removesuffix(".rs").rpartition("/src/")
        steps = [step for step in inside.split("/") if step not in target.language.index_stems]
        is_within = f"/{user.path}".startswith(f"{crate}/src/")
        return "::".join(["crate" if is_within or not like else like.partition(".")[0], *steps])

    def statement(self, user: File, module: str, name: str) -> str:
        return f"use {module}::{name};"


DIALECTS = {
    "python": Python(),
    **dict.fromkeys(("typescript", "tsx", "javascript"), Script()),
    "go": Go(),
    "java": Java(),
    "rust": Rust(),
}
