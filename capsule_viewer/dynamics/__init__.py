"""Models of how reduced coordinates move in time."""
