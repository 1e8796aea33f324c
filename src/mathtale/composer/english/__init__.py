"""Telling a story in English."""
