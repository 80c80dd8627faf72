"""Pooled worktrees for agents and for checks: their set-up, and removal that loses nothing."""
