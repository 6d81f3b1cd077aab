"""The import dialog: what a solver's files hold, and the user's corrections."""
