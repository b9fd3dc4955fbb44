"""The simulators, one to a file."""
