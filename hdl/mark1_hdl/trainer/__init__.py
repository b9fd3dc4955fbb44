"""The on-chip trainer: a memory of samples, and what plays them to the core epoch after epoch."""
