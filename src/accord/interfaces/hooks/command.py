"""`accord hook`, as the command line lists and parses it. A client's own call goes straight to `entry`."""

from accord.context import Context
from accord.errors import AccordError, Code, did_you_mean
from accord.interfaces.hooks.dialects import DIALECTS
from accord.interfaces.hooks.entry import Hook, read_payload
from accord.operations import Name, operation


@operation("hook", local=True, positional=("client",))
def hook(context: Context, client: Name, if_used: bool = False, sessions: bool = False) -> None:
    """Read a client's hook payload on stdin, and answer with what its agent should know.

    `accord setup` has the clients call this. If it fails it says nothing, and `accord doctor` shows why.

    Args:
        client: claude, codex, gemini, cursor or opencode.
        if_used: Do nothing in a repository where Accord has never been used.
        sessions: Run a session of Claude Code's subagents, as `accord setup --sessions` has it do.
    """
    if client not in DIALECTS:
        raise AccordError(Code.INVALID_INPUT, f"`{client}` is not a client.", did_you_mean(client, DIALECTS))
    if sessions:
        from accord.interfaces.hooks.fork_join import answer

        print(answer(context, read_payload()))
    else:
        Hook(client, context.directory, context.db, if_used=if_used).run()
