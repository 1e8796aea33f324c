"""Skills: what a grade practises, as patterns of equations with the numbers that suit them."""
