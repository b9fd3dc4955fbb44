"""The core whose weights are constants."""
