"""Worksheets and quizzes: making them, storing them, and the files that they become."""
