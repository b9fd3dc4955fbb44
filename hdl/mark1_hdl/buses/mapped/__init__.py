"""Shared by the buses whose samples and results go through registers."""
