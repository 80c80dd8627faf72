"""Tasks as a planner writes them: in a request, a file or a template."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from accord.board.tasks import ANY_ROLE, Priority, TaskId, task_tag
from accord.config import read_toml
from accord.coordination.scopes import Scope, WrittenScope
from accord.errors import AccordError, Code, did_you_mean, in_plain_words
from accord.operations import MAX_REQUEST_BYTES, Line, Prose, checked_size
from accord.store.database import Store
from accord.store.events import append_event

MAX_TASKS = 10_000

_LIST_ITEM = re.compile(r"(?:[-*+•]|\d+[.)])\s+(?:\[ \]\s+)?")
_COLOUR = re.compile(r"\x1b\[[0-9;:]*[mK]")  # As in a list that a program printed.
_TEMPLATES = Path(__file__).with_name("templates")
_PROJECTS_TEMPLATES = ".accord/templates"


class TaskDraft(Struct, forbid_unknown_fields=True):
    title: Line
    description: Prose = ""
    role: Annotated[str, Meta(max_length=1024)] = ANY_ROLE
    priority: Priority = 2
    depends_on: list[int] = []
    depends_on_tasks: list[TaskId] = []
    scopes: Annotated[list[str | WrittenScope], Meta(max_length=200)] = []


Drafts = Annotated[list[TaskDraft], Meta(max_length=MAX_TASKS)]


class Template(Struct, kw_only=True, forbid_unknown_fields=True):
    name: str = ""
    description: str = ""
    recommended_swarm: dict[str, int] = {}
    tasks: Drafts


def insert_task(store: Store, project_id: int, draft: TaskDraft, scopes: Sequence[Scope], actor: str) -> int:
    """With no dependencies yet."""
    identifier, now = store.next_number("tasks"), store.now()
    store.execute(
        """INSERT INTO tasks (id, project_id, title, description, role, priority, scopes, created_at, updated_at,
                              status, depends_on, unmet, depth, iteration, summary, artifacts)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'open', '[]', 0, 0, 0, '', '[]')""",
        *(identifier, project_id, draft.title.strip(), draft.description, role_name(draft.role), draft.priority),
        *(list(scopes), now, now),
    )
    append_event(store, "task.created", actor, task_tag(identifier), title=draft.title)
    return identifier


def role_name(given: str) -> str:
    return given.strip().lower() or ANY_ROLE


def read_plan(file: Path) -> Template:
    """TOML or JSON by its suffix, and otherwise a list with a task on each line."""
    try:
        with file.open("rb") as reader:
            content = reader.read(MAX_REQUEST_BYTES + 1)
    except OSError as error:
        raise AccordError(Code.INVALID_INPUT, f"{file} cannot be read: {error.strerror}.", "Check its name.") from None
    if len(content) > MAX_REQUEST_BYTES:
        raise AccordError(Code.RESOURCE_LIMIT, f"{file} is over 1 MiB.", "Split the plan in two.")
    try:
        plan = msgspec.convert(_parse(file, content), Template, strict=False)
    except UnicodeDecodeError:
        raise AccordError(Code.INVALID_INPUT, f"{file} is not UTF-8 text.", "Save it as UTF-8.") from None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        hint = f"A plan has `tasks`, each with: {', '.join(TaskDraft.__struct_fields__)}."
        raise AccordError(Code.INVALID_INPUT, f"{file}: {in_plain_words(error)}.", hint) from None
    checked_size(msgspec.to_builtins(plan), depth=0)
    plan.name = file.stem
    return plan


def _parse(file: Path, content: bytes) -> object:
    if file.suffix.lower() == ".toml":
        return read_toml(content, str(file))
    text = content.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    parsed = json.loads(text) if file.suffix.lower() == ".json" else _list_items(text)
    return {"tasks": parsed} if isinstance(parsed, list) else parsed


def _list_items(text: str) -> list[dict[str, str]]:
    """The outermost bullets or numbers, with what is indented under each. If there is none, every line."""
    lines = [line for line in _COLOUR.sub("", text).expandtabs().splitlines() if line.strip()]
    depths = [len(line) - len(line.lstrip()) for line in lines]
    marked = [depth for line, depth in zip(lines, depths, strict=True) if _LIST_ITEM.match(line.strip())]
    if not marked:
        return [{"title": line.strip()} for line in lines if not line.startswith("#")]
    items: list[list[str]] = []
    outermost = min(marked)
    for line, depth in zip(map(str.strip, lines), depths, strict=True):
        if depth < outermost + 2 and (mark := _LIST_ITEM.match(line)):
            items.append([line[mark.end() :]])
        elif items and depth > outermost:
            items[-1].append(line)
    return [{"title": title, "description": "\n".join(rest)} for title, *rest in items if title[:3].lower() != "[x]"]


def template_files(root: Path | None) -> dict[str, Path]:
    """By name. A project's own win over Accord's."""
    folders = [_TEMPLATES, *([root / _PROJECTS_TEMPLATES] if root else [])]
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.toml"))}


def load_template(root: Path | None, name: str) -> Template:
    files = template_files(root)
    if name not in files:
        raise AccordError(Code.NOT_FOUND, f"There is no template `{name}`.", did_you_mean(name, files))
    return read_plan(files[name])
