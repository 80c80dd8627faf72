"""The gate, the merge queue, repairs and delivery."""
