"""Equations: reading, printing, exact solving and equivalence."""
