"""A sheet as a quiz that a learning management system marks."""
