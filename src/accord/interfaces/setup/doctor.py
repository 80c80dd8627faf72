"""`accord doctor`: the examinations of the repository, and those of the clients."""

from accord.context import Context
from accord.operations import operation
from accord.workflows.doctor import EXAMINATIONS, Health, diagnose


@operation("doctor", read_only=True, is_yes=lambda health: health.healthy)
def doctor(context: Context) -> Health:
    """Say what is wrong with this set-up, and how to put it right. It changes nothing."""
    from accord.interfaces.setup.wiring import wiring_examinations

    return diagnose(context, EXAMINATIONS | wiring_examinations())
