"""From a study to a model, and from a model to a run. Every front end goes through here."""
