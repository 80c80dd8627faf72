"""Tokens and shared stores."""

from collections.abc import Iterator

from accord.interfaces.cli.presenters.layout import Data, table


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


PRESENTERS = {
    "token create": _new_token,
    "token list": _tokens,
    "token revoke": lambda token: [f"Revoked {token['id']}, which was for {_holder(token)}."],
}
