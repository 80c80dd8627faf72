"""Tokens and shared stores."""

from collections.abc import Iterator

from accord.interfaces.cli.presenters.layout import Data, counted, table
from accord.interfaces.cli.terminal import styled


def _holder(token: Data) -> str:
    return str(token["agent"] or "the operator")


def _new_token(token: Data) -> Iterator[str]:
    yield f"Made {token['id']} for {_holder(token)}. It is shown only this once:"
    yield f"  {token['token']}"


def _tokens(tokens: list[Data]) -> Iterator[str]:
    rows = ([each["id"], _holder(each), each["label"], each["created_at"], each["revoked_at"]] for each in tokens)
    return table(
        ["TOKEN", "FOR", "LABEL", "MADE", "REVOKED"], rows, "No token yet. Make one: accord token create AGENT"
    )


def _store(store: Data) -> Iterator[str]:
    yield f"{counted(store['events'], 'event')}, in {store['place']}" if store["place"] else "Nothing is stored yet."
    if store["machine"]:
        yield f"This machine is {store['machine']}. Others: {', '.join(store['other_machines']) or 'none yet'}."


def _copy(copy: Data) -> Iterator[str]:
    yield f"Copied {counted(copy['events'], 'event')} from {copy['source']} to {copy['destination']}"
    if copy["valid"]:
        yield f"The chain is intact. Its head is {copy['head'] or 'empty'}"
    else:
        yield f"{styled('broken', 'red')}: The chain of events does not hold. `accord events audit` says where."


PRESENTERS = {
    **dict.fromkeys(("store", "store leave"), _store),
    "store copy": _copy,
    "token create": _new_token,
    "token list": _tokens,
    "token revoke": lambda token: [f"Revoked {token['id']}, which was for {_holder(token)}."],
}
