"""Agents call anything in any order. A model of the rules, kept apart from the board's, says what may become done."""

import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from accord.context import Context
from accord.errors import AccordError, Code
from accord.interfaces.catalog import load_all

OPERATIONS = {operation.tool: operation for operation in load_all()}
AGENTS = st.sampled_from(["ada", "ADA ", "bob"])
TASKS = st.sampled_from([1, 1, 2, 3])
DEPENDENCIES = {1: [], 2: [1], 3: []}


class Team(RuleBasedStateMachine):
    finished = 0

    @initialize(require_review=st.booleans())
    def plan(self, require_review):
        self.folder = tempfile.TemporaryDirectory()
        self.context = Context(Path(self.folder.name), "board.db")
        self.call("create_project", goal="Bread", require_review=require_review)
        self.call("submit_plan", tasks=[{"title": "Mix"}, {"title": "Bake", "depends_on": [0]}, {"title": "Sweep"}])
        self.needs_review = dict.fromkeys(DEPENDENCIES, require_review)
        self.holder, self.pending, self.done, self.reviews = {}, {}, set(), set()

    def teardown(self):
        with suppress(AttributeError):
            self.context.close()
            self.folder.cleanup()

    def call(self, tool, **arguments):
        try:
            return OPERATIONS[tool].call(self.context, arguments)
        except AccordError as error:
            assert error.code is not Code.INTERNAL_ERROR, error.message  # noqa: PT017
            return None

    def observe(self, may_finish=None):
        done = {task.id for task in self.call("list_tasks") if task.status == "done"}
        assert self.done <= done <= self.done | {may_finish}
        for task in done - self.done:
            assert self.done.issuperset(DEPENDENCIES[task])
            self.holder.pop(task, None)
            Team.finished += 1
        self.done = done

    def held(self, task, agent):
        return self.holder.get(task) == agent.strip().lower()

    def took(self, task, agent):
        assert task not in self.pending
        assert task not in self.holder or self.held(task, agent)
        self.holder[task] = agent.strip().lower()

    def submitted(self, task, agent, submission):
        if self.pending.get(task, [None])[0] != submission:
            assert self.held(task, agent)
            self.pending[task], self.needs_review[task] = (submission, self.holder.pop(task)), True

    @rule(task=TASKS, agent=AGENTS)
    def claim(self, task, agent):
        if self.call("claim_task", task_id=task, agent_id=agent):
            self.took(task, agent)
        self.observe()

    @rule(agent=AGENTS)
    def take_next(self, agent):
        if task := self.call("next_task", agent_id=agent).task:
            self.took(task.id, agent)
        self.observe()

    @rule()
    def leases_run_out(self):
        with self.context.store.transaction():
            self.context.store.execute("UPDATE leases SET expires_at = '2001'")
        self.holder.clear()

    @rule(task=TASKS, agent=AGENTS, tool=st.sampled_from(["update_task", "release_task"] * 3 + ["cancel_task"]))
    def meddle(self, task, agent, tool):
        if self.call(tool, task_id=task, agent_id=agent) and task in self.holder:
            assert self.held(task, agent)
            if tool != "update_task":
                del self.holder[task]
        self.observe()

    @rule(task=TASKS, agent=AGENTS, tool=st.sampled_from(["complete_task", "finish_work"]))
    def finish(self, task, agent, tool):
        may_finish = self.held(task, agent) and not self.needs_review[task]
        result = self.call(tool, task_id=task, agent_id=agent, summary="Done")
        if submission := getattr(result, "submission_id", None):
            self.submitted(task, agent, submission)
        self.observe(task if may_finish else None)

    @rule(task=TASKS, agent=AGENTS)
    def submit(self, task, agent):
        if submission := self.call("submit_for_review", task_id=task, agent_id=agent, content="Done"):
            self.submitted(task, agent, submission.id)
        self.observe()

    @rule(age=st.sampled_from([0, 0, 1]), agent=AGENTS, verdict=st.sampled_from(["approve", "request_changes"]))
    def review(self, age, agent, verdict):
        approved, submission = None, (self.context.store.value("SELECT max(id) FROM submissions") or 1) - age
        if review := self.call("post_review", submission_id=submission, agent_id=agent, verdict=verdict, comments="So"):
            if review.id in self.reviews:
                return  # A repeat of the same request.
            self.reviews.add(review.id)
            current, author = self.pending.pop(review.task_id)
            assert (current, author == agent.strip().lower()) == (submission, False)
            if verdict == "approve":
                approved = review.task_id
            else:
                self.holder[review.task_id] = author
        self.observe(approved)


def test_no_way_to_done_goes_around_a_review_a_dependency_or_a_lost_lease():
    run_state_machine_as_test(Team, settings=settings(max_examples=200, stateful_step_count=40))
    assert Team.finished > 20
