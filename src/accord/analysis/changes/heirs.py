"""Which types inherit from which, by name alone.

Code can break through a subclass and never mention the class that changed. Headings are searched for as text, once
for each base commit, which costs far less than parsing every file.
"""

import re
from collections import defaultdict

from accord.analysis.languages.language import Language
from accord.analysis.resolution.project import Project

_HEADING_LINE = r"^[[:space:]]*([a-z]+ +)*(class|interface|type) +[A-Za-z_].*(\(|=|extends|implements)"
_HEADING = re.compile(r"\b(?:class|interface|type) +(\w+)(.*)")
_WORD = re.compile(r"\w+")


def heirs_of(project: Project, language: Language, name: str) -> set[str]:
    children = project.once(_children, language.globs)
    heirs: set[str] = set()
    pending = [name]
    while pending:
        fresh = set(children.get(pending.pop(), ())) - heirs
        heirs |= fresh
        pending += fresh
    return heirs


def _children(project: Project, globs: tuple[str, ...]) -> dict[str, list[str]]:
    def search() -> dict[str, list[str]]:
        children = defaultdict(list)
        for line in project.library.objects.grep_lines(project.tree, _HEADING_LINE, globs):
            for heir, rest in _HEADING.findall(line):
                for parent in _WORD.findall(rest):
                    children[parent].append(heir)
        return children

    return project.library.remember("heirs", (project.tree, globs), dict[str, list[str]], search)
