"""The type of an operation's result."""

from typing import Any, get_type_hints

from accord.operations import Operation


def result_type(operation: Operation) -> Any:
    # Their commands name them in quotes, so as not to load them at start-up.
    from accord.workspaces.listing import Listing
    from accord.workspaces.removal import Removed

    return get_type_hints(operation.function, localns={"Listing": Listing, "Removed": Removed})["return"]
