"""`accord watch`: the status, drawn again whenever it changes."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from accord.context import Context
from accord.interfaces.cli.presenters import present
from accord.interfaces.cli.terminal import printable, styled
from accord.operations import operation

if TYPE_CHECKING:
    from accord.workflows.watching import Sighting


@operation("watch", local=True)
def watch(context: Context) -> None:
    """Show the fleet live: who is changing what, what collides, and the queue. Ctrl-C ends it.

    While it runs, agents hear of a collision however it was made, and `check` and the hooks are quicker.
    """
    from accord.workflows.watching import Watcher

    context.target()  # Fail now, and plainly, where there is nothing to watch.
    show = _draw if sys.stdout.isatty() else _append
    with contextlib.closing(Watcher(context).sightings()) as sightings, contextlib.suppress(KeyboardInterrupt):
        show(_frames(sightings))


def _frames(sightings: Iterable["Sighting"]) -> Iterator[str]:
    """Only those that differ from the last."""
    last = None
    for sighting in sightings:
        frame = "\n".join(_lines(sighting))
        if frame != last:
            yield frame
        last = frame


def _lines(sighting: "Sighting") -> Iterator[str]:
    if sighting.problem:
        yield f"{styled('warning' if sighting.status else 'error', 'yellow')}: {printable(sighting.problem)}"
    if sighting.status:
        yield present("status", sighting.status)


def _draw(frames: Iterable[str]) -> None:
    from accord.interfaces.cli.presenters.screen import draw

    draw(f"{styled('accord watch', 'bold')}  {styled('Ctrl-C to leave', 'dim')}", frames)


def _append(frames: Iterable[str]) -> None:
    with contextlib.suppress(BrokenPipeError):
        for frame in frames:
            print(frame, end="\n\n", flush=True)
