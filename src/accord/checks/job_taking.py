"""Take check jobs, one at a time, and run them for whoever works the queue."""

import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress

from accord.checks import jobs
from accord.checks.jobs import Job
from accord.checks.runner import Runner
from accord.commands import NOT_FOUND_STATUS, Outcome
from accord.context import Context
from accord.errors import AccordError
from accord.git.team_refs import TeamRemote

_TICK_SECONDS = 0.5
_REST_SECONDS = 2
_BENCHED = (
    f"This worker gets no job for {jobs.BENCH_MINUTES} minutes. Give its machine what the check needs, and restart it."
)


def take_jobs(context: Context, name: str, tell: Callable[[str], None]) -> None:
    """Until `progress` raises. An outage is waited out."""
    enlist_at = 0.0
    try:
        while True:
            context.progress("Waiting for a check")
            try:
                with context.afresh(kept=context.kept) as fresh:
                    if time.monotonic() > enlist_at:
                        jobs.enlist(fresh.store, name)
                        enlist_at = time.monotonic() + jobs.BEAT_SECONDS
                    if complaint := jobs.complaints(fresh.store).get(name):
                        tell(f"{complaint} {_BENCHED}")
                        time.sleep(_TICK_SECONDS)
                    elif job := jobs.take(fresh.store, name):
                        tell(_do(fresh, job, name))
                    else:
                        fresh.store.connection.await_news(_TICK_SECONDS)
            except AccordError as error:
                tell(" ".join([error.message, *error.hints]))
                time.sleep(_REST_SECONDS)
    finally:
        with suppress(AccordError), context.afresh(kept=context.kept) as fresh:
            jobs.resign(fresh.store, name)


def _do(context: Context, job: Job, worker: str) -> str:
    """Returns how it went."""
    assert job.orders
    store, runner, subject = context.store, Runner(context, job.orders.policy), f"`{job.name}` on {job.revision[:10]}"
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(_run, context, runner, job, context.objects.exists(job.revision))
        try:
            while not wait([running], _TICK_SECONDS).done:
                context.progress(f"Running {subject}")
                with suppress(AccordError):  # The database may be back before anyone misses us.
                    jobs.enlist(store, worker)
                    if not jobs.report(store, job.id, worker, runner.output.get(job.id, "")):
                        return f"{subject} is no longer wanted."
        finally:
            runner.cancel()
    outcome = running.result()
    jobs.report(store, job.id, worker, "", outcome)
    if outcome.exit_code == NOT_FOUND_STATUS:
        return f"{subject} could not be run here: {outcome.stderr[-500:].strip()}"
    if outcome.exit_code == 0:
        return f"{subject} passed in {outcome.duration_ms / 1000:.1f} s."
    return (
        f"{subject} failed in {outcome.duration_ms / 1000:.1f} s. {(outcome.stderr or outcome.stdout)[-200:].strip()}"
    )


def _run(context: Context, runner: Runner, job: Job, has_commit: bool) -> Outcome:
    assert job.orders
    try:
        if not has_commit:
            remote = TeamRemote(context.repository, job.orders.target)
            remote.listing(job.orders.ref)
            remote.get(job.orders.ref)
        return runner.set_up_and_check(job.revision, job.orders.check, job.id)
    except (AccordError, OSError, CancelledError) as error:  # It may be this machine's fault, so the owner runs it.
        return Outcome(NOT_FOUND_STATUS, "", str(error), 0)
