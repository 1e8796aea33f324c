"""Telling a story in Chinese."""
