"""Carry one side's renames, moves and dropped imports across to the uses that the other side added."""
