"""`accord mcp`. Kept apart from the server, so that listing the commands does not load the SDK."""

from typing import Literal

from accord.context import Context
from accord.operations import operation


@operation("mcp")
def serve_mcp(context: Context, tools: Literal["all", "core"] = "all") -> None:
    """Serve the operations to an agent, over MCP on stdio, until stdin closes.

    Args:
        tools: all, or core: the twelve that a working agent needs from start to finish.
    """
    from accord.interfaces.mcp.server import serve_stdio

    serve_stdio(context.directory, context.db, context.caller.agent, core_only=tools == "core")
