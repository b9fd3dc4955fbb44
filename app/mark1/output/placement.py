"""What a generated core starts from, and what it leaves of its part for the rest of a system."""

from mark1.common.wording import counted
from mark1.design.design import Design
from mark1_fpga.flow.block_rams import estimated_blocks
from mark1_fpga.flow.fit import dsps_of
from mark1_fpga.flow.targets import TARGETS
from mark1_hdl.fast.initial_weights import is_trained


def placement(design: Design) -> dict[str, str]:
    """Facts by subject, for the summary of `generate` and for the data sheet."""
    facts = {"starts": _start(design), "takes": _share(design)}
    return {subject: fact for subject, fact in facts.items() if fact}


def _start(design: Design) -> str:
    machine = design.machine
    if not machine.learns:
        return ""
    if not is_trained(machine):
        return "untrained, with every weight 0. For a trained core, give --model"
    source = "the model" if design.options.init is None else "--init"
    return f"from the weights of {source}, after every reset"


def _share(design: Design) -> str:
    """`--target` fills the part's DSPs, or with tables its block RAMs, which a processor needs."""
    machine, name = design.machine, design.options.target
    if name is None:
        return ""
    part, shares = TARGETS[name], []
    if dsps := dsps_of(machine, part):
        shares.append(f"{dsps:,} of its {part.dsps} DSPs")
    if machine.tables and (blocks := estimated_blocks(machine, part.block_ram)):
        shares.append(f"{blocks:,} of its {part.brams} block RAMs")
    if not shares:
        return ""
    lanes = counted(machine.lane_count, "lane")
    text = f"on the {name}, about {' and '.join(shares)}, with {lanes}"
    if dsps and machine.port_lanes > 1 and not machine.minimal:
        text += ". Fewer --lanes leave more for other logic"
    return text
