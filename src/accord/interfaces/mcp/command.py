"""`accord mcp`. Kept apart from the server, so that listing the commands does not load the SDK."""

from accord.context import Context
from accord.operations import operation


@operation("mcp")
def serve_mcp(context: Context) -> None:
    """Serve the operations to an agent, over MCP on stdio, until stdin closes."""
    from accord.interfaces.mcp.server import serve_stdio

    serve_stdio(context.directory, context.db, context.caller.agent)
