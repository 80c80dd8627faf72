"""Fork-join: from one goal, through several agents and the queue, to a pull request."""
