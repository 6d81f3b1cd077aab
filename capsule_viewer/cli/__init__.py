"""The command line: one module per command, with `add_options` and `run`."""
