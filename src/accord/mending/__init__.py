"""Merge a file that Git could not, where the syntax shows that the two sides' edits commute."""
