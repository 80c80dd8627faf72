"""What the team has written down, with ranked search."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from accord.board.projects import Author, ProjectId, author, load_project
from accord.context import Context
from accord.coordination.agents import act_as
from accord.coordination.prose import roots_of
from accord.operations import Limit, Name, Offset, Text, operation
from accord.store.database import Store
from accord.store.events import append_event

MAX_QUERY_WORDS = 32
MAX_POSTINGS = 2000

_TYPICAL_WORDS = 50
_HEADING_WEIGHT = 3  # A word of the key or of a tag counts as this many in the content.


class ContextEntry(Struct):
    id: int
    project_id: int
    key: str
    content: str
    tags: list[str]
    author: str
    updated_at: str


@operation("context save", tool="save_context", positional=("key", "content"))
def save_context(
    context: Context,
    key: Name,
    content: Text,
    project_id: ProjectId = None,
    tags: Annotated[list[Name], Meta(max_length=50)] = [],
    agent_id: Author = "",
) -> ContextEntry:
    """Write down something that other agents will need.

    Args:
        key: Its name. The same key replaces it, and the history is kept.
        content: The knowledge itself.
        tags: The tag task-7 puts it in task 7's briefing.
    """
    store, name = context.store, author(context, agent_id)
    with store.transaction():
        writer = act_as(context, name).id if name else ""
        return write_entry(store, load_project(store, project_id).id, key.strip(), content, tags, writer)


@operation("context search", tool="search_context", positional=("query",), read_only=True)
def search_context(
    context: Context,
    project_id: ProjectId = None,
    query: Annotated[str, Meta(max_length=2000)] = "",
    limit: Limit = 20,
    offset: Offset = 0,
) -> list[ContextEntry]:
    """Search what the team has written down, best match first.

    Args:
        query: Words, a tag, or literal text. Default: the newest entries.
    """
    store = context.store
    project = load_project(store, project_id).id
    if query.strip():
        return load_entries(store, _search(store, project, query.strip())[offset : offset + limit])
    newest = "SELECT * FROM context_entries WHERE project_id = ? AND is_current ORDER BY id DESC LIMIT ? OFFSET ?"
    return store.all(ContextEntry, newest, project, limit, offset)


@operation("context history", for_agents=True, positional=("key",), read_only=True)
def context_history(context: Context, key: Name, project_id: ProjectId = None, limit: Limit = 50) -> list[ContextEntry]:
    """Show each version of an entry, newest first.

    Args:
        key: The entry's name.
    """
    versions = "SELECT * FROM context_entries WHERE project_id = ? AND key = ? ORDER BY id DESC LIMIT ?"
    return context.store.all(ContextEntry, versions, load_project(context.store, project_id).id, key, limit)


def write_entry(
    store: Store, project_id: int, key: str, content: str, tags: Sequence[str], writer: str
) -> ContextEntry:
    """With an empty key, it gets one of its own."""
    tags = list(dict.fromkeys(tag.strip() for tag in tags))
    known = store.first(
        ContextEntry, "SELECT * FROM context_entries WHERE project_id = ? AND key = ? AND is_current", project_id, key
    )
    if known and (known.content, known.tags, known.author) == (content, tags, writer):
        return known  # The same request again.
    identifier = store.next_number("context_entries")
    entry = ContextEntry(identifier, project_id, key or f"note-{identifier}", content, tags, writer, store.now())
    current = "SELECT id FROM context_entries WHERE project_id = ? AND key = ? AND is_current"
    if replaced := store.value(current, project_id, entry.key):
        store.update("context_entries", replaced, is_current=False)
        store.execute("DELETE FROM context_terms WHERE entry_id = ?", replaced)
    store.insert("context_entries", entry, is_current=True, folded=_folded(f"{entry.key}\n{content}"))
    for term, weight in _weights(entry).items():
        store.execute("INSERT INTO context_terms VALUES (?, ?, ?, ?)", project_id, term, identifier, weight)
    append_event(store, "context.saved", writer, f"project-{project_id}", key=entry.key, entry=identifier)
    return entry


def load_entries(store: Store, ids: Iterable[int]) -> list[ContextEntry]:
    return [
        entry for each in ids for entry in store.all(ContextEntry, "SELECT * FROM context_entries WHERE id = ?", each)
    ]


def tagged(store: Store, project_id: int, tag: str) -> list[int]:
    """Newest first. `task-1` is not `task-10`."""
    return [entry for entry, _ in _postings(store, project_id, f"#{_folded(tag)}")]


def ranked(store: Store, project_id: int, roots: Iterable[str]) -> Counter[int]:
    """Each entry that has any of these words, scored as BM25 does: a rare word counts for more."""
    scores: Counter[int] = Counter()
    for root in list(dict.fromkeys(roots))[:MAX_QUERY_WORDS]:
        postings = _postings(store, project_id, root)
        for entry, weight in postings:
            scores[entry] += round(1000 * weight * math.log(1 + MAX_POSTINGS / len(postings)))
    return scores


def _search(store: Store, project_id: int, query: str) -> list[int]:
    """The exact tag, then the exact text, then any of the words. A query with `%` or `_` is only literal."""
    scores = ranked(store, project_id, roots_of(query))
    pattern = re.sub(r"([%_\\])", r"\\\1", _folded(query))
    literal = "SELECT id FROM context_entries WHERE project_id = ? AND is_current AND folded LIKE ? ESCAPE '\\'"
    exact = store.column(literal, project_id, f"%{pattern}%")
    worded = () if re.search("[%_]", query) else _worded(store, project_id, query, scores)
    groups = [tagged(store, project_id, query), exact, worded]
    return list(
        dict.fromkeys(entry for group in groups for entry in sorted(group, key=lambda each: (-scores[each], -each)))
    )


def _worded(store: Store, project_id: int, query: str, scores: Counter[int]) -> Iterable[int]:
    """One word with punctuation in it, such as `task-1`, needs all of its parts."""
    parts = roots_of(query)[:MAX_QUERY_WORDS] if len(query.split()) == 1 else []
    return set(scores).intersection(*({entry for entry, _ in _postings(store, project_id, part)} for part in parts))


def _postings(store: Store, project_id: int, term: str) -> list[tuple[int, float]]:
    query = (
        "SELECT entry_id, weight FROM context_terms WHERE project_id = ? AND term = ? ORDER BY entry_id DESC LIMIT ?"
    )
    return store.rows(query, project_id, term, MAX_POSTINGS)


def _weights(entry: ContextEntry) -> dict[str, float]:
    counts = Counter([*roots_of(entry.content), *roots_of(" ".join([entry.key, *entry.tags])) * _HEADING_WEIGHT])
    damping = 1.2 * (0.25 + 0.75 * counts.total() / _TYPICAL_WORDS)
    weights = {root[:100]: count / (count + damping) for root, count in counts.items()}
    return weights | {f"#{_folded(tag)}": 1.0 for tag in entry.tags}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
