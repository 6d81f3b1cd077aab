"""Runs, studies and the distance between shapes."""
