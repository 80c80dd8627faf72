"""The one error type. A collision or a failed check is a result, and is not raised."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum


class Code(StrEnum):
    INVALID_INPUT = "INVALID_INPUT"
    NOT_FOUND = "NOT_FOUND"
    UNAUTHORIZED = "UNAUTHORIZED"
    FORBIDDEN = "FORBIDDEN"
    INVALID_TRANSITION = "INVALID_TRANSITION"
    CHECK_FAILED = "CHECK_FAILED"
    NO_CHECKS = "NO_CHECKS"
    STALE_CHANGESET = "STALE_CHANGESET"
    BLOCKING_CONFLICT = "BLOCKING_CONFLICT"
    UNSATISFIED_DEPENDENCY = "UNSATISFIED_DEPENDENCY"
    APPROVAL_REQUIRED = "APPROVAL_REQUIRED"
    TARGET_BUSY = "TARGET_BUSY"
    TARGET_FAILING = "TARGET_FAILING"
    NOT_A_REPOSITORY = "NOT_A_REPOSITORY"
    UNSUPPORTED_SCHEMA = "UNSUPPORTED_SCHEMA"
    RESOURCE_LIMIT = "RESOURCE_LIMIT"
    STORE_UNAVAILABLE = "STORE_UNAVAILABLE"
    SERVER_UNAVAILABLE = "SERVER_UNAVAILABLE"
    GIT_FAILED = "GIT_FAILED"
    GITHUB_FAILED = "GITHUB_FAILED"
    SETUP_FAILED = "SETUP_FAILED"
    AGENT_FAILED = "AGENT_FAILED"
    SYSTEM_ERROR = "SYSTEM_ERROR"
    INTERNAL_ERROR = "INTERNAL_ERROR"


class AccordError(Exception):
    """The message states the cause; each hint is a next step."""

    def __init__(self, code: Code, message: str, *hints: str) -> None:
        message = re.sub(r"(://[^\s:/@]*):[^\s/]+@", r"\1@", message)  # A URL that was typed in the wrong place.
        super().__init__(message)
        self.code = code
        self.message = message
        self.hints = hints

    @property
    def is_about_the_store(self) -> bool:
        return self.code in (Code.STORE_UNAVAILABLE, Code.UNSUPPORTED_SCHEMA)

    @property
    def is_outage(self) -> bool:
        """Whether the team may only be out of reach, so that a local view is better than none."""
        return self.is_about_the_store or self.code in (Code.SERVER_UNAVAILABLE, Code.GIT_FAILED)

    def as_data(self) -> dict[str, object]:
        message, *hints = (text.encode(errors="replace").decode() for text in (self.message, *self.hints))
        return {"code": self.code.value, "message": message, "hints": hints}


@contextmanager
def as_accord_errors() -> Iterator[None]:
    try:
        yield
    except AccordError:
        raise
    except OSError as error:
        hint = "Check that path, its permissions and the room on its disk, then try again."
        raise AccordError(Code.SYSTEM_ERROR, f"The system refused: {error}.", hint) from error
    except (MemoryError, RecursionError) as error:
        cause = "Accord ran out of memory." if isinstance(error, MemoryError) else "Something nests too deeply."
        hint = "Look for a very large file or very deep folders among the changes. ACCORD_DEBUG=1 shows where."
        raise AccordError(Code.RESOURCE_LIMIT, cause, hint) from error
    except Exception as error:
        hint = "This is a bug in Accord. Run it again with ACCORD_DEBUG=1, and report what that prints."
        raise AccordError(Code.INTERNAL_ERROR, f"{type(error).__name__}: {error}", hint) from error


def in_plain_words(invalid: Exception) -> str:
    """A validation error of msgspec's, for someone who has not heard of it."""
    problem = str(invalid).replace("`$.", "`").replace("Object missing required field", "Missing")
    problem = problem.replace(" | null`", "`").replace("`int`", "a whole number")
    return problem.replace(r"`str` matching regex '\\S'", "text that is not blank")


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A hint that names the closest choice, or lists them all."""
    import difflib

    options = sorted(choices)
    if closest := difflib.get_close_matches(word, options, n=1):
        return f"Did you mean `{closest[0]}`?"
    return f"Use one of: {', '.join(options)}."
