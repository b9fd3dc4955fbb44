"""A serial line that carries framed requests, and a reply to each."""
