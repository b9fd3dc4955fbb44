from machines import machine
from mark1_fpga.flow.tools import yosys
from mark1_hdl import to_verilog
from mark1_sim.links import axi


def test_the_rules_of_the_bus_and_the_registers(run_bench):
    from axi_bench import CORE

    run_bench("axi_bench", axi.harness(CORE, "mark1"), to_verilog(CORE))


def test_no_command_or_setting_overtakes_a_transfer_with_null_bytes(run_bench):
    from null_bytes_bench import CORE

    run_bench("null_bytes_bench", axi.harness(CORE, "mark1"), to_verilog(CORE))


def inputs_that_reach_an_output(core, folder):
    (folder / "core.v").write_text(to_verilog(core))
    cone = "o:* %ci*:-$dff[Q] i:* %i"
    flattened = "hierarchy -top mark1; proc; flatten; opt_clean"
    yosys(["read_verilog core.v", flattened, f"select -write found {cone}"], folder)
    return (folder / "found").read_text().split()


def test_no_input_reaches_an_output_without_a_register(tmp_path):
    assert "mark1/result_ready" in inputs_that_reach_an_output(machine(pipeline=0), tmp_path)
    for options in {"pipeline": 0}, {"frozen": True}, {"lanes": 1, "memory": 4}:
        assert inputs_that_reach_an_output(machine(bus="axi", **options), tmp_path) == []
