"""Scoring writers against a bank. It needs the `train` extra."""
