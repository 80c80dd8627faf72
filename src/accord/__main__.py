"""The `accord` command, and `python -m accord`."""

import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # Start-up makes many objects and no garbage.
    status = _run(sys.argv[1:])
    gc.freeze()  # Spares the collector a last walk over everything.
    sys.exit(status)


def _run(argv: list[str]) -> int:
    # A hook runs after each step of each agent, and most often is done before the registry could have loaded.
    if argv[:1] == ["hook"]:
        from accord.interfaces.hooks.entry import run_if_plain

        if run_if_plain(argv[1:]):
            return 0
    from accord.interfaces.cli.main import run

    return run(argv)


if __name__ == "__main__":
    main()
