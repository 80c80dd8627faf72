"""The views, as read-only operations. Each module registers its own."""

from accord.workflows.views import board, findings, fleet, overview, queue, reviews

__all__ = ["board", "findings", "fleet", "overview", "queue", "reviews"]
