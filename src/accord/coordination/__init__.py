"""Agents, their plans and claims, what collides, and what they tell each other."""
