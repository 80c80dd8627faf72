"""The operations over HTTP, and the process that serves them."""
