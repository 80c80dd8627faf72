"""What a reference means in one tree: found, provably missing, or unknown."""
