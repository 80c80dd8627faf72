"""Where a migration stands in its order: after named parents, or at a number."""

import posixpath
import re
from typing import NamedTuple

from accord.analysis.resolution.project import Project

# Each names the folder that holds the order, and the number.
_NUMBERED = (
    r"(?:(.*)/)?V(\d+(?:[._]\d+)*)__[^/]+\.(?:sql|java|kt)",  # Flyway
    r"(.*migrations)/(\d+)_[^/]+/(?:migration|up)\.sql",  # Prisma
    r"(.*db/migrate)/(\d+)_[^/]+\.rb",  # Rails
    r"(?:(.*)/)?(\d+)(?:[_-][^/]*)?(?<![._]down)\.sql",
)
_LINKED = r"(.*(?:migrations|versions))/[^/_][^/]*\.py"
_DJANGO_LIST = r"(?m)^    {} = [\[(]((?:[^\[\]#]|#.*)*+)"
_QUOTED = r"[\"']([^\"'\n]+)[\"']"


class Migration(NamedTuple):
    path: str
    name: str
    line: int = 1
    parents: tuple[str, ...] = ()
    replaces: tuple[str, ...] = ()


def order_of(path: str) -> str | None:
    """The folder among whose migrations a file takes its place, if it can be one."""
    match = _numbering(path) or re.fullmatch(_LINKED, path)
    return (match[1] or "") if match else None


def number_of(path: str) -> tuple[int, ...] | None:
    match = _numbering(path)
    return tuple(map(int, re.split(r"[._]", match[2]))) if match else None


def files_in_order(project: Project, order: str) -> list[str]:
    paths = (path for folder in project.folders_under(order, 1) for path in project.files_in(folder))
    return [path for path in paths if order_of(path) == order]


def linked_migrations(project: Project, order: str) -> list[Migration]:
    found = (_linked(path, project.text(path)) for path in files_in_order(project, order) if path.endswith(".py"))
    return [each for each in found if each]


def heads(migrations: list[Migration]) -> set[str]:
    """Those that nothing follows. A squashed migration stands for those that it replaces."""
    squashed = {old: each.name for each in migrations for old in each.replaces}
    current = [each for each in migrations if each.name not in squashed]
    return {each.name for each in current} - {squashed.get(name, name) for each in current for name in each.parents}


def _numbering(path: str) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(pattern, path) for pattern in _NUMBERED)), None)


def _linked(path: str, text: str) -> Migration | None:
    if alembic := re.search(r"(?m)^down_revision\b[^=\n]*=\s*(\([^)]*|.*)", text):
        revision = re.search(rf"(?m)^revision\b[^=\n]*=\s*{_QUOTED}", text)
        is_branch = re.search(r"(?m)^branch_labels\b[^=\n]*=\s*[(\[]?[\"']", text)  # It is meant to be a new head.
        line, parents = text.count("\n", 0, alembic.start()) + 1, tuple(re.findall(_QUOTED, alembic[1]))
        return Migration(path, revision[1], line, parents) if revision and not is_branch else None
    if "class Migration" not in text:
        return None
    parents_at, replaced_at = (re.search(_DJANGO_LIST.format(name), text) for name in ("dependencies", "replaces"))
    line = text.count("\n", 0, parents_at.start() if parents_at else 0) + 1
    return Migration(
        path, posixpath.basename(path).removesuffix(".py"), line, _listed(parents_at), _listed(replaced_at)
    )


def _listed(match: re.Match[str] | None) -> tuple[str, ...]:
    """The names in a list of `(app, name)`."""
    return tuple(re.findall(rf"[\"']\s*,\s*{_QUOTED}", re.sub("#.*", "", match[1]))) if match else ()
