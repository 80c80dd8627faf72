"""`accord worker`: lend this machine to the queue."""

import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from msgspec import Meta

from accord.context import Caller, Context
from accord.interfaces.cli.terminal import printable
from accord.operations import operation

_STOP_SECONDS = 5


@operation("worker", local=True)
def run_worker(context: Context, slots: Annotated[int, Meta(ge=1, le=64)] = 1) -> None:
    """Run checks for the queue, and work it when nobody else does, until Ctrl-C. Each one adds to the team's capacity.

    Args:
        slots: How many checks to run at once.
    """
    from accord.checks.job_taking import take_jobs
    from accord.checks.jobs import worker_name
    from accord.interfaces.crew import Crew, Stopped
    from accord.landing.worker import stand_by

    store, crew, last = context.store, Crew(), [""]
    context.target()  # Fail now, and plainly, where there is nothing to work on.

    def tell(message: str) -> None:
        if last != [message]:
            print(printable(message), file=sys.stderr, flush=True)
        last[0] = message

    def perform(duty: Callable[[Context], None]) -> None:
        with suppress(Stopped), Context(context.home, context.store_address, Caller(), progress=crew.keep_going) as own:
            duty(own)

    def slot(number: int) -> Callable[[Context], None]:
        return lambda own: take_jobs(own, worker_name(store, number), tell)

    threads = [threading.Thread(target=perform, args=(slot(number),), daemon=True) for number in range(1, slots + 1)]
    for thread in threads:
        thread.start()
    tell(f"Taking checks from {store.place}. Ctrl-C ends it.")
    try:
        with suppress(KeyboardInterrupt, SystemExit):
            perform(lambda own: stand_by(own, lambda error: tell(" ".join([error.message, *error.hints]))))
    finally:
        crew.stopping.set()
        for thread in threads:
            thread.join(_STOP_SECONDS)
