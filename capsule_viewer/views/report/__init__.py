"""The report of a study: its figures, their numbers, a film, and the page that shows them."""
