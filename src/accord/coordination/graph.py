"""The live work as a graph."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from accord.context import Context
from accord.coordination.changesets import latest_changeset
from accord.coordination.findings import Finding, open_findings
from accord.coordination.intents import Intent, live_findings, live_intents
from accord.operations import operation
from accord.store.database import Store

MAX_LABEL_LENGTH = 80

_SHAPES = {"agent": "([{}])", "intent": "[{}]", "scope": "[({})]", "changeset": "[[{}]]", "finding": "{{{{{}}}}}"}


class Node(Struct, frozen=True):
    id: str
    kind: str
    label: str
    status: str | None = None


class Edge(Struct, frozen=True):
    source: str
    target: str
    kind: str


class Graph(Struct, omit_defaults=True):
    nodes: list[Node]
    edges: list[Edge]
    mermaid: str | None = None


@operation("graph", tool="get_graph", read_only=True)
def get_graph(context: Context, format: Literal["json", "mermaid"] = "mermaid", all: bool = False) -> Graph:
    """Draw agents, intents, scopes, dependencies, changesets and findings.

    Args:
        format: json gives nodes and edges; mermaid adds a diagram of them.
        all: Include work that is finished or has gone quiet.
    """
    store = context.store
    with store.reading():
        intents = store.all(Intent, "SELECT * FROM intents ORDER BY seq") if all else live_intents(store)
        parts = [part for intent in intents for part in _intent_parts(store, intent)]
        for finding in open_findings(store) if all else live_findings(store):
            parts += _finding_parts(finding)
    nodes = {part.id: part for part in parts if isinstance(part, Node)}
    edges = [part for part in dict.fromkeys(parts) if isinstance(part, Edge) and part.target in nodes]
    graph = Graph(list(nodes.values()), edges)
    if format == "mermaid":
        graph.mermaid = "\n".join(_mermaid(graph))
    return graph


def _agent(name: str) -> Node:
    return Node(f"agent:{name}", "agent", name)


def _intent_parts(store: Store, intent: Intent) -> Iterator[Node | Edge]:
    yield _agent(intent.agent_id)
    yield Node(intent.id, "intent", intent.summary, intent.status)
    yield Edge(_agent(intent.agent_id).id, intent.id, "plans")
    for scope in intent.scopes:
        yield Node(str(scope), "scope", str(scope))
        yield Edge(intent.id, str(scope), scope.operation)
    for dependency in intent.depends_on:
        yield Edge(intent.id, dependency, "depends_on")
    if changeset := latest_changeset(store, intent.id):
        yield Node(changeset.id, "changeset", changeset.summary, changeset.status)
        yield Edge(changeset.id, intent.id, "implements")


def _finding_parts(finding: Finding) -> Iterator[Node | Edge]:
    yield Node(finding.id, "finding", f"{finding.severity} {finding.kind}", finding.status)
    for intent_id in finding.intent_ids:
        yield Edge(finding.id, intent_id, "involves")
    for agent in map(_agent, finding.agents if finding.sides else ()):
        yield agent
        yield Edge(finding.id, agent.id, "involves")


def _mermaid(graph: Graph) -> Iterator[str]:
    names = {node.id: f"n{position}" for position, node in enumerate(graph.nodes)}
    yield "flowchart LR"
    for node in graph.nodes:
        label = f"{node.id} {node.status}: {node.label}" if node.status else node.label
        yield f"    {names[node.id]}" + _SHAPES[node.kind].format(f'"{_escaped(label[:MAX_LABEL_LENGTH])}"')
    for edge in graph.edges:
        arrow = "-.->" if edge.kind == "involves" else "-->"
        yield f"    {names[edge.source]} {arrow}|{edge.kind}| {names[edge.target]}"


def _escaped(label: str) -> str:
    """Entity codes keep a summary from becoming Mermaid or HTML."""
    return "".join(
        each if each.isalnum() or each in " .,:/_-" else f"#{ord(each)};" for each in " ".join(label.split())
    )
