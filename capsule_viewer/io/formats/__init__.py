"""One small reader for each format. `opening` chooses among them."""
