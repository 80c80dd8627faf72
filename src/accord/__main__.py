"""The `accord` command, and `python -m accord`."""

import gc
import sys


def main() -> None:
    gc.set_threshold(50_000)  # Start-up makes many objects and no garbage.
    from accord.interfaces.cli.main import run

    status = run(sys.argv[1:])
    gc.freeze()  # Spares the collector a last walk over everything.
    sys.exit(status)


if __name__ == "__main__":
    main()
