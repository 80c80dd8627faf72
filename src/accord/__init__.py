"""Warn coding agents of collisions in one Git repository, and land only verified trees."""

__version__ = "0.2.0"
