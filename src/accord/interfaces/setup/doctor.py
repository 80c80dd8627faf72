"""`accord doctor`: the examinations of the repository, and those of the clients."""

from accord.context import Context
from accord.interfaces.calling import has_server, perform
from accord.interfaces.catalog import load_group
from accord.operations import operation
from accord.store.addresses import without_password
from accord.workflows.doctor import EXAMINATIONS, THROUGH_A_SERVER, Found, Health, diagnose


@operation("doctor", read_only=True, is_yes=lambda health: health.healthy)
def doctor(context: Context) -> Health:
    """Say what is wrong with this set-up, and how to put it right. It changes nothing."""
    from accord.interfaces.setup.wiring import wiring_examinations

    own = THROUGH_A_SERVER | {"server": _server} if has_server(context) else EXAMINATIONS
    return diagnose(context, own | wiring_examinations())


def _server(context: Context) -> Found:
    perform(load_group("agent")["agent list"], context, {"limit": 1})
    yield "ok", f"{without_password(str(context.address))} takes this token.", []
