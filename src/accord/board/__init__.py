"""The team board: projects, tasks, context, decisions, discussions and submissions."""
