"""Datasets: each story is composed once, and then told many times with other numbers, names and words."""
