"""Write the versions of a file as one text.

`«base¦ours¦theirs¦merged»` marks a place where they differ. `«ours¦theirs»` is short for two additions that are merged
in that order, and a conflict that must stay has no use for `merged`.
"""

import re
import textwrap


def versions(marked):
    """Base, ours, theirs and the expected result."""
    text = textwrap.dedent(marked).removeprefix("\n")
    return [re.sub("(?s)«(.*?)»", lambda match, at=at: _choices(match[1])[at], text).encode() for at in range(4)]


def _choices(place):
    choices = place.split("¦")
    return ["", *choices, "".join(choices)] if len(choices) == 2 else [*choices, ""]
