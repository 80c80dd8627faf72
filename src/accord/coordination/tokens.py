"""Bearer tokens, which say who calls over HTTP, and what the holder of an agent's token may ask."""

import hashlib
import secrets
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from accord.context import Caller, Context
from accord.coordination.agents import ACCORD, OPERATOR, agent_key, checked_name, ensure_agent
from accord.errors import AccordError, Code
from accord.operations import Name, Operation, operation
from accord.store.database import Store, marks
from accord.store.events import append_event

_ACTOR_PARAMETERS = ("agent_id", "from_agent_id")


class Token(Struct):
    id: str
    agent: str | None  # None for the operator's.
    label: str
    created_at: str
    revoked_at: str | None = None


class NewToken(Token, kw_only=True):
    token: str


@operation("token create", positional=("agent",))
def create_token(context: Context, agent: Name | None = None, operator: bool = False, label: Name = "") -> NewToken:
    """Make a token for `accord serve`. It is shown once, and only its hash is kept.

    Args:
        agent: The agent that its holder is.
        operator: Make it the operator's, which can do everything.
        label: What it is for.
    """
    context.require_operator("make a token")
    if bool(agent) == operator:
        hints = "For an agent: accord token create NAME", "For yourself: accord token create --operator"
        raise AccordError(Code.INVALID_INPUT, "A token is either one agent's or the operator's.", *hints)
    if agent and agent_key(agent) in (ACCORD, OPERATOR):
        raise AccordError(Code.FORBIDDEN, f"The name `{agent}` is reserved.", "Use another, or `--operator`.")
    return issue_token(context.store, agent and checked_name(agent), label)


@operation("token list", read_only=True)
def list_tokens(context: Context) -> list[Token]:
    """List the tokens, without their secrets."""
    context.require_operator("list the tokens")
    return context.store.all(Token, "SELECT * FROM tokens ORDER BY created_at, id")


@operation("token revoke", positional=("id",))
def revoke_token(context: Context, id: Name) -> Token:
    """End a token at once, on every server.

    Args:
        id: Its id, such as t-1.
    """
    context.require_operator("revoke a token")
    store = context.store
    with store.transaction():
        if store.execute("UPDATE tokens SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL", store.now(), id):
            append_event(store, "token.revoked", OPERATOR, id)
        if token := store.first(Token, "SELECT * FROM tokens WHERE id = ?", id):
            return token
    # What was given may be the secret itself, so it is not repeated.
    raise AccordError(Code.NOT_FOUND, "No token has that id.", "`accord token list` shows the ids.")


def issue_token(store: Store, agent: str | None, label: str) -> NewToken:
    secret = f"accord_{secrets.token_urlsafe(32)}"
    with store.transaction():
        token = Token(f"t-{store.next_number('tokens')}", agent and ensure_agent(store, agent).id, label, store.now())
        store.insert("tokens", token, hash=_hash(secret))
        append_event(store, "token.created", OPERATOR, token.id, agent=token.agent)
    return NewToken(**asdict(token), token=secret)


def bearer_of(store: Store, secret: str) -> Caller:
    if caller := bearers_of(store, [secret]).get(secret):
        return caller
    raise unknown_token()


def bearers_of(store: Store, tokens: Iterable[str]) -> dict[str, Caller]:
    """Of those that are valid."""
    by_hash = {_hash(secret): secret for secret in tokens}
    rows = store.rows(
        f"SELECT hash, agent FROM tokens WHERE hash IN ({marks(by_hash)}) AND revoked_at IS NULL", *by_hash
    )
    return {by_hash[digest]: Caller(agent, agent is None, is_proven=agent is not None) for digest, agent in rows}


def unknown_token() -> AccordError:
    hint = "The operator's first token is in .git/accord/token on the server. `accord token create` makes others."
    return AccordError(Code.UNAUTHORIZED, "That token is unknown, or was revoked.", hint)


def as_agent(wanted: Operation, caller: Caller, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """The arguments of a call by an agent. One that is known by its token acts under that name and no other."""
    if not wanted.is_for_agents:
        hint = "Tell the person who runs this repository what is in your way."
        raise AccordError(Code.FORBIDDEN, f"`{wanted.command}` is the operator's alone.", hint)
    for name in wanted.not_for_agents:
        if arguments.get(name) not in (None, "", wanted.default_of(name)):
            raise AccordError(Code.FORBIDDEN, f"`{name}` is not offered to agents.", "Leave it out.")
    if not caller.is_proven or wanted.read_only:
        return arguments
    for name in _ACTOR_PARAMETERS:
        if arguments.get(name) and agent_key(str(arguments[name])) != agent_key(str(caller.agent)):
            raise AccordError(Code.FORBIDDEN, f"This token is `{caller.agent}`'s alone.", f"Leave out `{name}`.")
    return {**arguments, **{name: caller.agent for name in _ACTOR_PARAMETERS if name in wanted.shape.__struct_fields__}}


def _hash(secret: str) -> str:
    """A token is 256 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
