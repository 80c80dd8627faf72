"""Tab completion: a small script for each shell, which asks Accord what may come next."""
