"""One module a format or framework. Each lists its `DEFINERS` and `USERS`."""
