"""Whether a text matches an equation: cheap rules first, and then a reader that sees only the text."""
