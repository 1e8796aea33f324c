"""The two memories, logic and scenario, and their retrieval."""
