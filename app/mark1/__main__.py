"""`python -m mark1` is the `mark1` program."""

from mark1.cli import main

main(prog_name="mark1")
