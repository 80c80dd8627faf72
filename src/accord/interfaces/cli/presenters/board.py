"""Projects, tasks, reviews, context and discussions."""

from collections.abc import Iterator

from accord.interfaces.cli.presenters.findings import headline
from accord.interfaces.cli.presenters.layout import Data, counted, indented, outline, table, warnings
from accord.interfaces.cli.terminal import Style, styled
from accord.interfaces.cli.wording import in_command_words
from accord.shortening import one_line

MAX_INDENT = 12

_STYLES: dict[str, Style] = {"done": "green", "cancelled": "dim", "ready": "cyan", "waiting": "dim"}


def _state(task: Data) -> str:
    return ("waiting" if task.get("waits_for") else "ready") if task["status"] == "open" else str(task["status"])


def _task(task: Data) -> Iterator[str]:
    holder = f" ({task['claimed_by']})" if task["claimed_by"] else ""
    waits = f": {', '.join(task['waits_for'])}" if task.get("waits_for") else ""
    title = " ".join(task["title"].split())
    yield f"{task['id']} {title}  {styled(f'{_state(task)}{holder}{waits}', _STYLES.get(_state(task), 'yellow'))}"


def _tasks(tasks: list[Data]) -> Iterator[str]:
    rows = (
        [
            each["id"],
            each["priority"],
            _state(each),
            each["claimed_by"],
            one_line(each["title"], 70),
            ", ".join(each.get("waits_for", ())),
        ]
        for each in tasks
    )
    yield from table(["TASK", "PRIORITY", "STATE", "HOLDER", "TITLE", "WAITS BECAUSE"], rows, "No such task.")
    if tasks and "next_offset" in tasks[-1]:
        yield f"There are more: --offset {tasks[-1]['next_offset']}"


def _graph(graph: Data) -> Iterator[str]:
    """Each task under the last one that it waits for."""
    known = {task["id"] for task in graph["tasks"]}
    below: dict[int | None, list[Data]] = {}
    for task in graph["tasks"]:
        below.setdefault(max(known.intersection(task["depends_on"]), default=None), []).append(task)
    pending = [(task, 0) for task in reversed(below.get(None, []))]
    while pending:
        task, depth = pending.pop()
        yield f"{'   ' * min(depth - 1, MAX_INDENT)}{'└─ ' if depth else ''}{next(_task(task))}"
        pending += [(each, depth + 1) for each in reversed(below.get(task["id"], []))]
    yield f"{len(known)} of {counted(graph['total'], 'task')}."


def _plan(plan: Data) -> Iterator[str]:
    for task in plan["created_tasks"]:
        after = f"  (after {', '.join(map(str, task['depends_on']))})" if task["depends_on"] else ""
        yield f"Added task {task['id']}: {task['title']}{after}"
    for warning in plan["warnings"]:
        link = warning["suggested_dependency"]
        yield f"{styled(warning['severity'], 'yellow')} {warning['kind']}: {warning['explanation']}"
        yield f"  {warning['suggestion']} accord task edit {link['task_id']} --depends-on {link['depends_on']}"


def _briefing(briefing: Data) -> Iterator[str]:
    yield from _task(briefing["task"])
    yield from indented(briefing["task"]["description"], "  ")
    goal = {name: briefing["project"][name] for name in ("goal", "constraints")}
    shown_apart = ("task", "project", "open_findings")
    yield from outline(goal | {name: part for name, part in briefing.items() if name not in shown_apart})
    for finding in briefing.get("open_findings", ()):
        yield f"{headline({'status': 'OPEN'} | finding)}: {finding['explanation']}"
        yield f"  {styled('help', 'green')}: {finding['suggestion']}"


def _assignment(assignment: Data) -> Iterator[str]:
    if not assignment["task"]:
        yield assignment["detail"] or "Every task is finished."
        return
    yield from _briefing(assignment["briefing"])
    if assignment["workspace"]:
        yield from warnings(assignment["workspace"]["warnings"])
        yield f"Work in {assignment['workspace']['path']}"
        yield 'When it is done, run this there: accord task finish "SUMMARY"'


def _finish(finish: Data) -> Iterator[str]:
    yield in_command_words(finish["message"])
    if finish["next"] == "queue":
        yield "To wait for it here: accord queue run"
    elif finish["next"] == "review":
        yield "A reviewer finds it with: accord review queue"


def _review_queue(pending: list[Data]) -> Iterator[str]:
    for each in pending:
        escalated = ", escalated to you" if each["escalated"] else ""
        heading = f"Submission {each['id']} by {each['submitted_by']}{escalated}, for task {each['task_id']}"
        yield styled(f"{heading}: {each['task_title']}", "bold")
        yield from indented(f"{each['content']}\n{each['self_assessment']}", "  | ")
        yield from (f"  ran {run['command']}: {'passed' if run['passed'] else 'failed'}" for run in each["check_runs"])
        yield from _code(each["code"]) if each["code"] else ()
        yield ""
    yield f"{counted(len(pending), 'submission')} waiting."
    if pending:
        yield "Approve one: accord review approve SUBMISSION"
        yield 'Or send it back: accord review post SUBMISSION request_changes --comments "WHAT TO CHANGE"'


def _verdict(review: Data) -> Iterator[str]:
    done = "Approved" if review["verdict"] == "approve" else "Sent back"
    yield f"{done} submission {review['submission_id']}, for task {review['task_id']}."


def _code(code: Data) -> Iterator[str]:
    for check in code["checks"]:
        yield f"  check {check['name']}: {styled('passed', 'green') if check['passed'] else styled('failed', 'red')}"
        yield from () if check["passed"] else indented(check["output"], "  | ")
    for label, name in (("deletes", "deleted"), ("outside its scopes", "outside_scopes")):
        yield from [f"  {styled(label, 'yellow')}: {', '.join(code[name])}"] if code[name] else ()
    colours: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan"}
    yield from (
        f"  {styled(line, colours[line[0]]) if line[:1] in colours else line}" for line in code["diff"].splitlines()
    )
    if code["diff_is_cut"]:
        yield f"  … the rest: git diff {code['base'][:10]} {code['commit'][:10]}"


def _entries(entries: list[Data]) -> Iterator[str]:
    for entry in entries:
        labels = " ".join([entry["author"], *(f"#{tag}" for tag in entry["tags"])])
        yield f"{styled(entry['key'], 'bold')} {styled(labels, 'dim')}"
        yield from indented(entry["content"], "  | ")
    if not entries:
        yield "Nothing was found."


def _projects(projects: list[Data]) -> Iterator[str]:
    rows = ([each["id"], each["status"], one_line(each["goal"], 90)] for each in projects)
    return table(["PROJECT", "STATUS", "GOAL"], rows, 'No project yet. Start one: accord project create "GOAL"')


def _project_status(status: Data) -> Iterator[str]:
    project = status["project"]
    yield f"Project {project['id']}, {project['status']}: {project['goal']}"
    counts = ", ".join(f"{count:,} {state}" for state, count in status["task_counts"].items())
    yield f"{counted(status['total_tasks'], 'task')}: {counts}." if counts else "No task yet: accord task add TITLE"
    if status["pending_reviews"]:
        yield f"{counted(status['pending_reviews'], 'submission')} to review: accord review queue"


def _templates(templates: list[Data]) -> Iterator[str]:
    rows = ([each["name"], each["task_count"], each["description"]] for each in templates)
    return table(["TEMPLATE", "TASKS", "FOR"], rows, "There is no template.")


def _decisions(decisions: list[Data]) -> Iterator[str]:
    for each in decisions:
        replaced = f", superseded by {each['superseded_by']}" if each["superseded_by"] else ""
        yield styled(f"Decision {each['id']}, by {each['author']}{replaced}:", "bold")
        yield from indented(f"{each['decision']}\n{each['rationale']}", "  | ")
    if not decisions:
        yield "No decision yet."


def _discussions(discussions: list[Data]) -> Iterator[str]:
    for each in discussions:
        yield styled(f"Discussion {each['id']}, {each['status']}: {' '.join(each['topic'].split())}", "bold")
        for post in each.get("posts") or ():
            yield from [f"  {post['agent_id']}:", *indented(post["position"], "  | ")]
        if each["resolution"]:
            yield from [f"  Decision {each['decision_id']}:", *indented(each["resolution"], "  | ")]
    if not discussions:
        yield "No such discussion."


PRESENTERS = {
    "project status": _project_status,
    "project templates": _templates,
    "decision record": lambda decision: [f"Recorded decision {decision['id']}."],
    "decision list": _decisions,
    "discussion open": lambda each: [f"Opened. Take part: accord discussion post {each['id']} POSITION"],
    "discussion post": lambda post: [f"Posted to discussion {post['discussion_id']}."],
    "discussion resolve": lambda result: _decisions([result["recorded_decision"]]),
    "discussion list": _discussions,
    "project create": lambda project: [f"Created project {project['id']}. Add to it: accord task add TITLE"],
    "project list": _projects,
    **dict.fromkeys(("project plan", "task add"), _plan),
    "task list": _tasks,
    "task graph": _graph,
    **{f"task {verb}": _task for verb in ("claim", "update", "complete", "edit", "release", "cancel")},
    "task show": _briefing,
    "task next": _assignment,
    "task finish": _finish,
    "review submit": lambda submission: [f"Submission {submission['id']} waits for a review."],
    "review queue": _review_queue,
    **dict.fromkeys(("review post", "review approve"), _verdict),
    "context save": lambda entry: [f"Saved {entry['key']}."],
    **dict.fromkeys(("context search", "context history"), _entries),
}
