"""Training the learned writers. It needs the `train` extra."""
