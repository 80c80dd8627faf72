"""Time the calls that a story makes in one world, through one interface."""

import itertools
import resource
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from subprocess import STDOUT, Popen
from typing import Any, NamedTuple

import psutil
from callers import Interface, call_in_process, running
from fixtures import ACCORD
from worlds import World

_numbers = itertools.count(1)


class Cell(NamedTuple):
    label: str  # An operation, perhaps followed by a comma and a case of it. Or a baseline.
    interface: str
    world: str


class Record:
    def __init__(self, *, cpu: bool) -> None:
        self.cpu = cpu
        self.samples: dict[Cell, list[float]] = defaultdict(list)
        self.baselines: dict[str, str] = {}  # For the labels that Git or Python can do the like of.
        self.complaints: list[str] = []


class Scene:
    def __init__(self, world: World, interface: Interface, record: Record, *, is_first: bool) -> None:
        self.world, self.repo, self.interface = world, world.repo, interface
        self.is_first = is_first
        self.number = next(_numbers)  # For names that no other scene has used.
        self._record = record

    def prepare(self, command: str, /, **arguments: object) -> Any:
        return call_in_process(self.repo, command, **arguments)

    def time(self, label: str, /, **arguments: object) -> Any:
        """What the interface does not offer is still done, since the story may need it."""
        command = label.partition(",")[0]
        if not self.interface.offers(command):
            return self.prepare(command, **arguments)
        self.time_nothing()
        with self.timing(label):
            return self.interface.call(command, arguments)

    def time_nothing(self) -> None:
        with self.timing(self.interface.bare):
            self.interface.do_nothing()

    @contextmanager
    def timing(self, label: str) -> Iterator[None]:
        clock = self._cpu_seconds if self._record.cpu else time.perf_counter
        started = clock()
        yield
        self._record.samples[Cell(label, self.interface.name, self.world.name)].append(clock() - started)

    @contextmanager
    def starting(self, command: str, *flags: str) -> Iterator[Popen]:
        """Times a command that goes on running, up to the end of the block."""
        with self.timing(command), running([*ACCORD, command, *flags], self.repo, STDOUT) as process:
            yield process
            process.kill()

    def baseline(self, name: str, *labels: str) -> Any:
        self._record.baselines |= dict.fromkeys(labels, name)
        return self.timing(name)

    def complain(self, text: str) -> None:
        """The run goes on, and fails at its end."""
        self._record.complaints.append(f"In the world `{self.world.name}`, {text}")

    def require(self, condition: object, what: str) -> None:
        """A call that was quick because it did not do its job must not count."""
        if not condition:
            sys.exit(f"Through {self.interface.name}, in the world `{self.world.name}`, it is not so that {what}.")

    def _cpu_seconds(self) -> float:
        """Of the servers, and of the children that they and this process have waited for. Linux only."""
        total = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        for server in self.interface.servers:
            clock = ~server.pid << 3 | 2  # As `clock_getcpuclockid` gives it. /proc counts only in steps of 10 ms.
            total += time.clock_gettime(clock) + sum(psutil.Process(server.pid).cpu_times()[2:4])
        return total
