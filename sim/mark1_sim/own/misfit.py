"""Says how a user's module differs from a core in its ports, and what to do about it."""

from collections.abc import Collection, Iterator

from mark1_golden import Machine
from mark1_hdl import Port, top_ports
from mark1_hdl.ports import MINIMAL_PORTS
from mark1_sim.own.module import DeclaredPort, Module
from mark1_sim.own.ports import declaration, extras_of, least_ports
from mark1_sim.own.wrapper import BLANK, Wrapper

DIRECTIONS = {"in": "an input", "out": "an output"}
USEFUL_ALONE = ("sample_ready", "result_ready")
ONLY_INFERS = (
    "If the module only infers, add --frozen. It is then compared with the trained weights,\n"
    "or with its own if you give them, bias last, as in --init 2,1,-2."
)


def misfit(machine: Machine, module: Module) -> str | None:
    """None if the bench can check the module as it is."""
    expected = {port.name: port for port in top_ports(machine)}
    missing = _missing(machine, module, expected.keys())
    faults = [f"{name} is missing{reason}" for name, reason in missing.items()]
    if len(missing) > 2 and not any(missing.values()):
        faults = [f"{', '.join(missing)} are missing"]
    faults += _misshapen(machine, module, expected)
    if not faults:
        return None
    if unknown := [name for name in module.ports if name not in expected]:
        faults.append(f"the core has nothing named {', '.join(unknown)}")
    lines = [f"the ports of module {module.name} do not fit this core:"]
    lines += [f"  {fault}" for fault in faults]

    least, wrapper = least_ports(machine), Wrapper(machine, module)
    can_wrap = all(port.name in MINIMAL_PORTS for port in least)
    if can_wrap and "sample_label" in missing and not wrapper.roles.label:
        lines.append(ONLY_INFERS)
        if not wrapper.roles.may_learn:
            del missing["sample_label"]
    if can_wrap and missing.keys() & set(MINIMAL_PORTS):
        verilog = wrapper.verilog()
        to_do = f", fill in each {BLANK}" if BLANK in verilog else ""
        lines.append(f"Save this wrapper as {wrapper.name}.v{to_do}, and add it to --rtl:")
        return "\n".join([*lines, "", verilog.rstrip()])
    shown = [port for port in expected.values() if port in least or port.name in module.ports]
    lines.append("With this data and these options, they should be:")
    lines += [f"  {declaration(port):<32}// {port.meaning}" for port in shown]
    lines.append("mark1 generate --skeleton writes such a module to fill in.")
    return "\n".join(lines)


def _missing(machine: Machine, module: Module, expected: Collection[str]) -> dict[str, str]:
    """Each port that the module needs and lacks, with the reason if that is not plain."""
    reasons = dict.fromkeys((port.name for port in least_ports(machine)), "")
    for extra in extras_of(machine):
        used = [name for name in extra.ports if name in module.ports and name not in USEFUL_ALONE]
        for name in (*extra.ports, *extra.needs) if used else ():
            if name in expected and (name != "weight_unit" or machine.units > 1):
                reasons.setdefault(name, f", and {used[0]} needs it")
    return {name: reason for name, reason in reasons.items() if name not in module.ports}


def _misshapen(machine: Machine, module: Module, expected: dict[str, Port]) -> Iterator[str]:
    for name, declared in module.ports.items():
        if not (port := expected.get(name)):
            continue
        if declared.direction != port.direction:
            yield f"{name} should be {DIRECTIONS[port.direction]}"
        elif declared.bounds or not declared.bits:
            yield f"{name} should be a plain vector of bits"
        elif declared.bits != (port.bits or 1):
            widths = f"has a width of {declared.bits}, and should have {port.bits or 1}"
            yield f"{name} {widths}{_option_for(machine, name, declared)}"


def _option_for(machine: Machine, name: str, declared: DeclaredPort) -> str:
    """The option that would give the core a sample port as wide as the module's."""
    if name != "sample_data" or machine.layers:
        return ""
    lanes, spare = divmod(declared.bits, machine.sensor_format.bits)
    if not spare and lanes <= machine.sensors:
        return f". If it takes {lanes} of the inputs in each clock, give --lanes {lanes}"
    bits, spare = divmod(declared.bits, machine.port_lanes)
    return "" if spare else f". If each input has {bits} bits, give --input-bits {bits}"
