"""The learning rules, one to a file."""

from mark1_golden.rules.averaged import Averaged
from mark1_golden.rules.classic import Classic
from mark1_golden.rules.maxover import Maxover
from mark1_golden.rules.pocket import Pocket
from mark1_golden.rules.voted import Voted

RULES: dict[str, type[Classic]] = {
    "classic": Classic,
    "pocket": Pocket,
    "maxover": Maxover,
    "voted": Voted,
    "averaged": Averaged,
}
