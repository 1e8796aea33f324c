"""Grammar: how words and numbers are written in a language."""
