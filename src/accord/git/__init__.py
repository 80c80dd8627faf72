"""The only code that spawns git."""
