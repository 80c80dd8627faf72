"""Judge a merged file from its four versions alone. Nothing here imports the merger or is told what it did."""
