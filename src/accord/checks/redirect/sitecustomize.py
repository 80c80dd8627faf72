"""Make a check import the candidate's code, where an editable install points at another checkout.

A check's own Python runs this at start-up, through PYTHONPATH. That Python may be old, and has no Accord.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CANDIDATE = os.environ.get("PYTHON_REDIRECT_TO", "")
CHECKOUTS = sorted(filter(None, os.environ.get("PYTHON_REDIRECT_FROM", "").split("\n")), key=len, reverse=True)


def is_under(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def redirected(path: str) -> str:
    real = os.path.realpath(path)
    checkout = next((folder for folder in CHECKOUTS if is_under(real, folder)), None)
    if not checkout or is_under(real, CANDIDATE) or "site-packages" in real[len(checkout) :].split(os.sep):
        return path
    for prefix in map(os.path.realpath, (sys.prefix, sys.base_prefix)):
        if prefix != checkout and is_under(prefix, checkout) and is_under(real, prefix):
            return path  # An environment that is kept inside the checkout.
    return CANDIDATE + real[len(checkout) :]


class RedirectedFinder:
    """Wraps the import hook that some editable installs use in place of a path."""

    def __init__(self, finder: "Any") -> None:
        self.finder = finder

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.finder, name)

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        spec = self.finder.find_spec(name, path, target)
        if not spec or not spec.has_location or redirected(spec.origin) == spec.origin:
            return spec
        from importlib.util import spec_from_file_location

        origin = redirected(spec.origin)
        return spec_from_file_location(name, origin) if os.path.exists(origin) else None


def redirect() -> None:
    sys.path[:] = [redirected(entry) if os.path.isabs(entry) else entry for entry in sys.path]
    for position, finder in enumerate(sys.meta_path):
        origin = getattr(finder, "__module__", "")
        if "editable" in origin.lower() and hasattr(finder, "find_spec"):
            sys.meta_path[position] = RedirectedFinder(finder)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # Setuptools finds namespace packages through these tables.
            for folders in getattr(module, "NAMESPACES", {}).values():
                folders[:] = map(redirected, folders)
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: redirected(folder) for package, folder in mapping.items()})


def run_the_hidden_sitecustomize() -> None:
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError:
        sys.modules["sitecustomize"] = this


if __name__ == "sitecustomize":
    sys.path[:] = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    if CANDIDATE:
        redirect()
    run_the_hidden_sitecustomize()
