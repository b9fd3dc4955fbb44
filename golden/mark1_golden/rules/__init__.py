"""The learning rules. Each file has a rule's description and its model.

To add one, copy classic.py and its circuit in `mark1_hdl.fast.decision`, and check it with
`mark1 verify and --rule NAME`.

- Extend `Rosenblatt` only if the working weights learn as classic's do. Otherwise extend `Rule`.
- A field made by `setting()` is a key in the model file. One line in `MachineKeywords` makes it
  an option too.
- The model's `_loop` fills a `Batch`'s `sums`, `moves` and `updated`, and calls `apply_update`.
  Numba compiles it, so it may not allocate.
- The circuit's decision logic drives each unit's `Decision`. A unit moves if that has `up` or
  `down` while `deciding.wrong` is high. `Needs` tells the pipeline of any clocks that this takes.
"""

from typing import Any

from mark1_golden.rules.averaged import Averaged, AveragedModel
from mark1_golden.rules.classic import Classic, ClassicModel
from mark1_golden.rules.frozen import Frozen
from mark1_golden.rules.hinge import Hinge, HingeModel
from mark1_golden.rules.maxover import Maxover, MaxoverModel
from mark1_golden.rules.model import RuleModel
from mark1_golden.rules.pocket import Pocket, PocketModel
from mark1_golden.rules.rule import Rule
from mark1_golden.rules.tables import HingeTablesModel, TablesModel
from mark1_golden.rules.voted import Voted, VotedModel

MODELS: dict[type[Rule], type[RuleModel[Any]]] = {
    Classic: ClassicModel,
    Hinge: HingeModel,
    Pocket: PocketModel,
    Maxover: MaxoverModel,
    Voted: VotedModel,
    Averaged: AveragedModel,
    Frozen: RuleModel,
}
TABLE_MODELS: dict[type[Rule], type[RuleModel[Any]]] = {
    Classic: TablesModel,
    Hinge: HingeTablesModel,
    Frozen: TablesModel,
}

RULES = {rule.NAME: rule for rule in MODELS if rule.LEARNS}
"""The choices of --rule."""
