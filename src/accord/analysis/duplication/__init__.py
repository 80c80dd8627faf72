"""Duplicate work: two sides write the same function, or make the same change."""
