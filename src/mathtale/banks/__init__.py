"""Banks of problems to train on and to score against."""
