"""The learned writers. They need the `train` extra."""
