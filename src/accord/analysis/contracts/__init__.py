"""Contracts that no compiler checks: schemas, migrations, routes, messages, settings, packages and paths."""
