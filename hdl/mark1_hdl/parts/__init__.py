"""General-purpose pieces that know nothing of perceptrons."""
