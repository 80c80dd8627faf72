"""`accord setup`: wire the agent clients to Accord, and prove to `accord doctor` that the wiring works."""
