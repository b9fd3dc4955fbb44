"""One file to a command: its Python function, what that returns, and its command line."""
