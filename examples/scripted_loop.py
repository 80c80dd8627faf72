"""Walk the board's whole loop over MCP, with no model: plan, work, review, land.

python examples/scripted_loop.py
"""

import asyncio
from pathlib import Path

from scratch import call, connect, scratch_repository

GREET = 'def greet(name):\n    return f"Hello, {name}"\n'
TEST = """\
import unittest

from greeting import greet


class Greeting(unittest.TestCase):
    def test_greet(self):
        self.assertEqual(greet("you"), "Hello, you")
"""
PLAN = [
    {"title": "Add greet", "scopes": ["symbol:greet=add", "file:test_greeting.py=add"]},
    {"title": "Document greet", "scopes": ["file:README.md=add"], "depends_on": [0]},
]


async def work(client, files: dict[str, str], summary: str) -> None:
    assignment = await call(client, "next_task", agent_id="writer")
    print(f"writer takes task {assignment['task']['id']}, in {assignment['workspace']['branch']}")
    for feedback in assignment["briefing"]["prior_review_feedback"]:
        print(f"  its briefing has the review: {feedback['comments']}")
    for name, text in files.items():
        Path(assignment["workspace"]["path"], name).write_text(text)
    print(" ", (await call(client, "finish_work", agent_id="writer", summary=summary))["message"])


async def review(client, verdict: str, comments: str = "") -> None:
    (submission,) = await call(client, "get_review_queue")
    print(f"reader sees {', '.join(submission['code']['files'])}, and answers {verdict}")
    await call(
        client, "post_review", submission_id=submission["id"], agent_id="reader", verdict=verdict, comments=comments
    )
    await call(client, "queue_run")


async def main() -> None:
    with scratch_repository() as repository:
        async with connect(repository) as client:
            await call(client, "create_project", goal="A greeting library", require_review=True)
            await call(client, "submit_plan", tasks=PLAN)

            await work(client, {"greeting.py": GREET}, "Add greet")
            await review(client, "request_changes", "It needs a test.")
            await work(client, {"test_greeting.py": TEST}, "Test greet")
            await review(client, "approve")
            await work(client, {"README.md": "Call `greet(name)`.\n"}, "Document greet")
            await review(client, "approve")

            print("next:", (await call(client, "next_task", agent_id="writer"))["reason"])
            print("totals:", (await call(client, "get_retrospective"))["totals"])
        print("on main:", sorted(file.name for file in repository.glob("[!.]*")))


if __name__ == "__main__":
    asyncio.run(main())
