"""Named checks: which there are, how they run, and the evidence that they leave."""
