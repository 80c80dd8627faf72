"""Trees in, collisions out. This package knows no store and no agent."""
