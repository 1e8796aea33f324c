"""The algebra planner: repeated unknowns, systems and powers, told by families and their clues."""
