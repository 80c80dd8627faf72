"""The shape of `accord.toml`. Which copy of that file counts is `context`'s business."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from accord.errors import AccordError, Code, did_you_mean, in_plain_words

FILE_NAME = "accord.toml"
MAX_BYTES = 256 * 1024
_LONG_KEY = rb"""(?m)^[ \t[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){32}"""

Word = Annotated[str, Meta(pattern=r"\S")]
Command = Word | Annotated[list[str], Meta(min_length=1)]
Delivery = Literal["local", "push", "pull_request"]
Count = Annotated[int, Meta(ge=1)]
Seconds = Annotated[float, Meta(gt=0, le=7 * 86_400)]


class Section(Struct, forbid_unknown_fields=True, frozen=True):
    pass


class Check(Section, frozen=True):
    run: Command
    timeout: Seconds = 1800
    paths: list[Word] = []


class Gate(Section, frozen=True):
    review: bool = False
    protected: list[Word] = []
    wrapper: Command | None = None
    pass_env: list[Word] = []
    allow_unverified: bool = False


class Analysis(Section, frozen=True):
    ignore_paths: list[Word] = []
    ignore_sides: list[Word] = []
    idle_days: Annotated[float, Meta(gt=0)] = 14


class Queue(Section, frozen=True):
    strategy: Literal["rebase", "merge", "squash"] = "rebase"
    deliver: Delivery = "local"
    max_retries: Annotated[int, Meta(ge=0)] = 3
    slots: Count = 2
    mend: bool = True
    regenerate: dict[str, Command] = {}


class Workspace(Section, frozen=True):
    copy: list[Word] = []
    setup: Command | None = None
    setup_inputs: list[Word] = []
    setup_timeout: Seconds = 1800
    keep: list[Word] = []
    pool_size: Annotated[int, Meta(ge=0)] = 8
    dir: Word | None = None
    branch_prefix: str = "agent/"
    cleanup_orphans: bool = True


class Board(Section, frozen=True):
    allow_commands: list[Word] = []
    max_review_rounds: Count = 5


class Session(Section, frozen=True):
    max_agents: Count = 8
    agent: Word | list[Word] | None = None
    agent_options: dict[str, list[str]] = {}
    branch_prefix: str = "feature/"
    timeout: Seconds = 3600
    merge_timeout: Seconds = 3600
    validate: Command | None = None
    max_fix_cycles: Annotated[int, Meta(ge=0)] = 3


class PullRequest(Section, frozen=True):
    codeowners: bool = True
    max_reviewers: Annotated[int, Meta(ge=0)] = 3
    auto_merge: bool = False
    reviewers: list[Word] = []
    labels: list[Word] = []


class Team(Section, frozen=True):
    name: Word | None = None


class Settings(Section, frozen=True):
    target: Word | None = None
    checks: dict[str, Command | Check] = {}
    gate: Gate = field(default_factory=Gate)
    analysis: Analysis = field(default_factory=Analysis)
    queue: Queue = field(default_factory=Queue)
    workspace: Workspace = field(default_factory=Workspace)
    board: Board = field(default_factory=Board)
    session: Session = field(default_factory=Session)
    pull_request: PullRequest = field(default_factory=PullRequest)
    team: Team = field(default_factory=Team)


_SECTIONS: dict[str, type[Section]] = {
    "gate": Gate,
    "analysis": Analysis,
    "queue": Queue,
    "workspace": Workspace,
    "board": Board,
    "session": Session,
    "pull_request": PullRequest,
    "team": Team,
}


def parse_settings(content: bytes | None, origin: str, deliver: Delivery = "local") -> Settings:
    """`origin` says where the content came from, for the error message. `deliver` is that setting's default."""
    if not content:
        return Settings(queue=Queue(deliver=deliver))
    if len(content) > MAX_BYTES:
        raise AccordError(Code.RESOURCE_LIMIT, f"{origin} is over {MAX_BYTES // 1024} KiB.", "Shorten it.")
    table = read_toml(content, origin)
    _refuse_unknown_keys(table, Settings, "", origin)
    for name, section in _SECTIONS.items():
        _refuse_unknown_keys(table.get(name), section, f"{name}.", origin)
    for name, check in checks.items() if isinstance(checks := table.get("checks"), dict) else ():
        _refuse_unknown_keys(check, Check, f"checks.{name}.", origin)
    if isinstance(queue := table.setdefault("queue", {}), dict):
        queue.setdefault("deliver", deliver)
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        problem = in_plain_words(error)
        raise AccordError(Code.INVALID_INPUT, f"{origin}: {problem}.", _value_hint(problem)) from None


def read_toml(content: bytes, origin: str) -> dict[str, Any]:
    import tomllib

    if re.search(_LONG_KEY, content):  # Its cost to `tomllib` is the square of its length.
        raise AccordError(Code.RESOURCE_LIMIT, f"{origin} has a key of over 32 parts.", "Correct that line.")
    try:
        table = tomllib.loads(content.decode("utf-8-sig").replace("\N{NO-BREAK SPACE}", " "))  # As web pages paste it.
    except UnicodeDecodeError:
        raise AccordError(Code.INVALID_INPUT, f"{origin} is not UTF-8 text.", "Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = 'Correct that line. Text goes in straight quotes: test = "pytest -q"'
        raise AccordError(Code.INVALID_INPUT, f"{origin} is not valid TOML: {error}.", hint) from None
    if re.search(r"(?<!\\)(\\\\)*\\x00", repr(table)):
        raise AccordError(Code.INVALID_INPUT, f"{origin} holds a NUL character.", r"Take out the `\u0000`.")
    return table


def _refuse_unknown_keys(table: object, shape: type[Section], prefix: str, origin: str) -> None:
    for key in table if isinstance(table, dict) else ():
        if key not in shape.__struct_fields__:
            homes = [name for name, section in _SECTIONS.items() if key in section.__struct_fields__]
            hint = f"It belongs under [{homes[0]}]." if homes else did_you_mean(key.lower(), shape.__struct_fields__)
            if key in Settings.__struct_fields__:
                hint = "It belongs at the top of the file, before the first [section]."
            raise AccordError(Code.INVALID_INPUT, f"{origin}: `{prefix}{key}` is not a setting.", hint)


def _value_hint(problem: str) -> str:
    if choice := re.search(r"enum value '(.*)' - at `queue\.(\w+)`", problem):
        return did_you_mean(choice[1].lower(), Queue.__annotations__[choice[2]].__args__)
    return "Correct that value. Accord's docs/settings.md lists each setting with its type."
