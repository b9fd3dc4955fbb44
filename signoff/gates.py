"""Each core after synthesis, as iCE40 cells, against the model."""

from cores import CORES
from jobs import brief_job
from mark1_fpga.flow.netlist import gate_level
from mark1_hdl import to_verilog
from mark1_sim import verify
from mark1_tools.scratch import scratch_folder
from tasks import run_all


def failure_of(name):
    with scratch_folder() as folder:
        netlist = folder / "netlist.v"
        netlist.write_text(gate_level(to_verilog(CORES[name]), "mark1"))
        work = brief_job(name)
        return verify(work.machine, work.inputs, work.labels, epochs=3, rtl=netlist).failure


def main():
    failures = run_all(failure_of, [(name,) for name in CORES])
    for name, failure in zip(CORES, failures, strict=True):
        print(f"{name}: {failure or 'matches'}")
    return not any(failures)
