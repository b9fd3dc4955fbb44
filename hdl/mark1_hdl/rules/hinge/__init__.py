"""The hinge rule: it compares the label's sum with the others, and sets the rate."""

from collections.abc import Sequence

from myhdl import block

from mark1_golden import Machine
from mark1_golden.rules.rate_control import RUN_ENDS
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.parts.signals import Logic, Signed
from mark1_hdl.rules.circuit import RuleCircuit
from mark1_hdl.rules.hinge.decision import compare_stages, hinge_decision
from mark1_hdl.rules.hinge.early_steps import LEAST_DECISION_STAGES, early_hinge_steps
from mark1_hdl.rules.hinge.settings import HingeDeciding, hinge_of
from mark1_hdl.rules.hinge.steps import hinge_steps, hinge_table_step, step_stages


@block
def _steps(context: Context, *signals: Sequence[Signed]) -> Logic:
    return (early_hinge_steps if context.pipeline.early_write else hinge_steps)(context, *signals)


def _facts(machine: Machine, pipeline: Pipeline) -> dict[str, str]:
    rule = hinge_of(machine)
    margin = f"{machine.sum_format.real(rule.margin_on(machine)):.12g}"
    when = f"when the sum has the wrong sign or is no further than {margin} from zero"
    if machine.units > 1:
        when = (
            f"when the label's sum leads the best of the others by {margin} or less. Its unit "
            "then moves up, and that of a rival, drawn from the leaders, moves down"
        )
    when += f". A label stops after {RUN_ENDS} updates in a row, until another label is seen"
    how = "hinge: the rate falls as updates add up, and rises when errors become more frequent"
    if machine.has_rate_shift:
        how += ". A rate shift lowers it further, but not below the rule's lowest rate"
    if rule.balance:
        shares = ", ".join(map(str, rule.shares(machine)))
        how += f". For balance, the classes take {shares} of every 256 updates that they are due"
    return {"learning": when, "rule": how}


def _parts(machine: Machine) -> dict[str, int]:
    return {"rate_controls": 1, "rival_draws": machine.units_at_once if machine.units > 1 else 0}


HINGE = RuleCircuit(
    decide=hinge_decision,
    needs=Needs(
        compare_stages=compare_stages,
        late_step_stages=step_stages,
        deciding=HingeDeciding,
        can_write_early=lambda pipeline: pipeline.decision_stages >= LEAST_DECISION_STAGES,
    ),
    steps=_steps,
    table_step=hinge_table_step,
    facts=_facts,
    own_parts=_parts,
)
