"""What every layer shares: array types, errors, and long work that can be cancelled."""
