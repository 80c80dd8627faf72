"""Turn the samples into Markdown."""

import statistics

from callers import OPERATIONS, Cli, Http, Mcp
from fixtures import duration, markdown_table, times
from stopwatch import Cell, Record
from worlds import SIZES

INTERFACES = (Cli, Mcp, Http)
NOISE_SECONDS = 0.003  # Growth by less is not worth a line.
NOTABLE_GROWTH = 1.5


class Tables:
    def __init__(self, record: Record) -> None:
        self._baselines = record.baselines
        self._median = {cell: statistics.median_low(samples) for cell, samples in record.samples.items()}
        self._labels = sorted({cell.label for cell in self._median if cell.label.partition(",")[0] in OPERATIONS})
        self._worlds = [name for name in SIZES if any(cell.world == name for cell in self._median)]

    def each_operation(self) -> str:
        """At the usual size."""
        rows = [[name_of(label), *(self._usual(label, each) for each in INTERFACES)] for label in self._labels]
        return markdown_table(["Operation", *(f"{each.name}, against {each.bare}" for each in INTERFACES)], rows)

    def summary(self) -> str:
        rows = []
        for interface in INTERFACES:
            if timed := sorted(filter(None, (self._at(label, interface.name) for label in self._labels))):
                bare = self._at(interface.bare, interface.name)
                marks = (timed[len(timed) * share // 100] for share in (25, 50, 75))
                quartiles = [f"{duration(each)}, {times(each / bare)}" for each in marks]
                rows.append([interface.name, len(timed), f"{interface.bare}, {duration(bare)}", *quartiles])
        return markdown_table(["Through", "Cases", "Baseline", "First quartile", "Median", "Third quartile"], rows)

    def against_baselines(self) -> str:
        """Through the CLI."""
        rows = [
            [name_of(label), baseline, *(self._against(label, baseline, world) for world in self._worlds)]
            for label, baseline in self._baselines.items()
            if label in self._labels
        ]
        return markdown_table(["Command", "Against", "Usual", *(SIZES[name].title for name in self._worlds[1:])], rows)

    def growth(self, *interfaces: type) -> str:
        """Worst first, through the interface that shows it most."""
        rows = []
        for label in self._labels:
            growth, interface = max((self._worst_growth(label, each.name), each.name) for each in interfaces)
            if growth >= NOTABLE_GROWTH:
                usual, larger = (
                    self._at(label, interface),
                    (self._at(label, interface, each) for each in self._worlds[1:]),
                )
                cells = [times(each / usual) if each else "" for each in larger]
                rows.append((growth, [name_of(label), interface, duration(usual), *cells]))
        heading = ["Operation", "Through", "Usual", *(SIZES[name].title for name in self._worlds[1:])]
        return markdown_table(heading, [row for _, row in sorted(rows, reverse=True)])

    def _at(self, label: str, interface: str, world: str = "usual") -> float:
        return self._median.get(Cell(label, interface, world), 0)

    def _usual(self, label: str, interface: type) -> str:
        seconds = self._at(label, interface.name)
        return f"{duration(seconds)}, {times(seconds / self._at(interface.bare, interface.name))}" if seconds else ""

    def _against(self, label: str, baseline: str, world: str) -> str:
        ours, theirs = self._at(label, Cli.name, world), self._at(baseline, Cli.name, world)
        return f"{duration(ours)}, {times(ours / theirs)}" if ours and theirs else ""

    def _worst_growth(self, label: str, interface: str) -> float:
        usual, largest = self._at(label, interface), max(self._at(label, interface, each) for each in self._worlds)
        return largest / usual if largest - usual > NOISE_SECONDS else 1


def name_of(label: str) -> str:
    command, comma, case = label.partition(",")
    return f"`{command}`{comma}{case}"
