"""`accord mcp`. Kept apart from the server, so that listing the commands does not load the SDK."""

from typing import Literal

from accord.context import Context
from accord.errors import AccordError, Code
from accord.interfaces.http.command import DEFAULT_PORT, LOOPBACK, AllowedHosts, Host, Port
from accord.operations import operation


@operation("mcp", local=True)
def serve_mcp(
    context: Context,
    tools: Literal["all", "core"] = "all",
    transport: Literal["stdio", "http"] = "stdio",
    port: Port = DEFAULT_PORT,
    host: Host = LOOPBACK,
    allow_hosts: AllowedHosts = [],
) -> None:
    """Serve the operations to an agent over MCP: on stdio until it closes, or over HTTP at /mcp.

    Args:
        tools: all, or core: the twelve that a working agent needs from start to finish.
        transport: stdio, or http, which needs a token as `accord serve` does.
    """
    if transport == "http":
        from accord.interfaces.http.server import Options, serve

        serve(context, Options(host, port, allow_hosts, mcp_only=True, core_only=tools == "core"))
    elif (port, host, allow_hosts) != (DEFAULT_PORT, LOOPBACK, []):
        raise AccordError(Code.INVALID_INPUT, "On stdio, MCP has no port or host.", "Add `--transport http`.")
    else:
        from accord.interfaces.mcp.server import serve_stdio

        serve_stdio(context, core_only=tools == "core")
