"""`accord serve`. Kept apart from the server, so that listing the commands does not load it."""

from typing import Annotated

from msgspec import Meta

from accord.context import Context
from accord.operations import Name, operation

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 7420

Port = Annotated[int, Meta(ge=0, le=65535, description="The port to listen on. 0 picks a free one.")]
Host = Annotated[str, Meta(pattern=r"\S", description="The address to listen on. Beyond loopback, put TLS in front.")]
AllowedHosts = Annotated[list[Name], Meta(description="A name that clients reach it by, such as a proxy's.")]


@operation("serve", local=True)
def serve(
    context: Context,
    port: Port = DEFAULT_PORT,
    host: Host = LOOPBACK,
    allow_hosts: AllowedHosts = [],
    open: bool = False,
) -> None:
    """Serve the dashboard, the HTTP API and MCP, watch the worktrees, and work the queue. Ctrl-C ends it.

    Every request for data needs a token. The first is made on start, and kept in .git/accord/token.

    Args:
        open: Open the dashboard in a browser, signed in.
    """
    from accord.interfaces.http import server

    server.serve(context, server.Options(host, port, allow_hosts, opens_browser=open))
