"""The views, as read-only operations."""
