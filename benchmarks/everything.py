"""Time every operation through the CLI, MCP, HTTP and the hooks, at the usual size and at ten times that.

Each large world is the usual one with one thing multiplied, so that growth names its cause. It prints Markdown.
"""

import argparse
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from callers import OPERATIONS, Cli, Http, Interface, Mcp
from fixtures import LARGE_PACKAGES, use_scratch_home
from stopwatch import Record, Scene
from stories import STORIES
from tables import INTERFACES, Tables
from worlds import SIZES, World


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    names = [each.name.lower() for each in INTERFACES]
    large = [name for name in SIZES if name != "usual"]
    parser.add_argument("--cache", type=Path, help="keep the worlds in this folder, for the next run")
    parser.add_argument("--stories", nargs="+", choices=STORIES, default=list(STORIES))
    parser.add_argument("--through", nargs="+", choices=names, default=names, help="the hooks go with cli")
    parser.add_argument("--large", nargs="*", choices=large, default=["files", "worktrees", "store"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--patience", type=float, default=2, help="seconds after which a story gets no more rounds")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, which suits a busy machine")
    parser.add_argument("--packages", nargs="+", default=LARGE_PACKAGES, help="what the repository is made of")
    return parser.parse_args()


def play(name: str, cast: dict[World, Interface], record: Record, options: argparse.Namespace) -> None:
    """The worlds take turns, so that a slow moment of the machine falls on them alike."""
    spent = dict.fromkeys(cast, 0.0)
    for number in range(options.rounds):
        for world, interface in cast.items():
            if spent[world] < options.patience:
                started = time.perf_counter()
                STORIES[name](Scene(world, interface, record, is_first=not number))
                spent[world] += time.perf_counter() - started
    if sum(spent.values()) >= 1:
        print(f"{interface.name}, {name}:", *(f"{each:.0f} s" for each in spent.values()), file=sys.stderr)


def measure(cache: Path, options: argparse.Namespace) -> Record:
    worlds, record = [World(cache, name) for name in ("usual", *options.large)], Record(cpu=options.cpu)
    for world in worlds:
        world.build_fleet(options.packages)
    shutil.rmtree(cache / "home", ignore_errors=True)
    use_scratch_home(cache / "home")
    for world in worlds:
        world.reset()
    for kind in (each for each in INTERFACES if each.name.lower() in options.through):
        with ExitStack() as stack:  # One kind at a time, since `accord serve` watches the worktrees for everyone.
            cast = {world: stack.enter_context(kind(world.repo)) for world in worlds}
            for name in options.stories:
                play(name, cast, record, options)
            timed = {cell.label.partition(",")[0] for cell in record.samples if cell.interface == kind.name}
            offered = set(filter(cast[worlds[0]].offers, OPERATIONS))
            if (missed := sorted(offered - timed)) and len(options.stories) == len(STORIES):
                record.complaints.append(f"NOT TIMED through {kind.name}, for want of a story: {', '.join(missed)}")
    return record


def main() -> None:
    options = read_options()
    with tempfile.TemporaryDirectory() as scratch:
        record = measure((options.cache or Path(scratch)).resolve(), options)
    tables = Tables(record)
    print(f"## Each operation, with {SIZES['usual'].title}", tables.each_operation(), sep="\n\n")
    print(
        "\n## In sum", tables.summary(), "## Against plain Git and bare Python", tables.against_baselines(), sep="\n\n"
    )
    print("\n## Growth, worst first", tables.growth(Cli, Mcp), sep="\n\n")
    print("\n## Growth through HTTP, where the server's watcher works meanwhile", tables.growth(Http), sep="\n\n")
    sys.exit("\n".join(record.complaints) or 0)


if __name__ == "__main__":
    main()
