"""What the scoreboard's scripts never do to a core whose samples go through registers."""

from dataclasses import replace

import cocotb
import numpy as np
from cocotb.triggers import ClockCycles

from machines import machine, noise
from mark1_golden import Format, model_of
from mark1_hdl.buses.mapped.registers import DATA, RESULT, START
from mark1_hdl.buses.registers import Command
from mark1_hdl.buses.timing import longest_wait
from mark1_sim.bench.script import Script
from mark1_sim.links import link_for

FORMATS = {"weight_format": Format(9), "counter_bits": 6}
CORE = machine(7, bus="wishbone", lanes=1, classes=3, memory=16, **FORMATS)
LIMIT = {"timeout_time": 500, "timeout_unit": "us"}
INPUTS, LABELS = noise(CORE, 16)
LEARNED = Script(INPUTS, LABELS, np.ones(len(LABELS), np.bool_))
WORDS = [np.frombuffer(sample, "<u4").tolist() for sample in LEARNED.packed(CORE)]


async def fresh(top):
    top.rst.value = 1
    core = replace(CORE, bus="wishbone" if hasattr(top, "wb_cyc") else "axi-lite")
    return await link_for(core).connect(top, core, seed=1)


async def write_sample(link, start, *data):
    await link.write_word(START, start)
    for word in data:
        await link.write_word(DATA, word)


@cocotb.test(**LIMIT)
async def a_host_may_learn_without_reading_a_result(top):
    link, model = await fresh(top), model_of(CORE)
    for words in WORDS:
        await write_sample(link, *words)
    trace = model.present(INPUTS, LABELS)
    assert await link.read_word(RESULT) == trace.classes[-1] | int(trace.updated[-1]) << 8
    await link.command(Command.READ_WEIGHT, weight_unit=2, weight_index=6)
    assert await link.read_signed("weight_out") == model.weights[2, 6]
    assert await link.read("dropped_count") == 0


@cocotb.test(**LIMIT)
async def the_flags_hold_for_one_sample(top):
    link = await fresh(top)
    await write_sample(link, 2 << 8, *WORDS[0][1:], *WORDS[1][1:])
    await link.command(Command.READ_WEIGHT)
    assert (await link.read("sample_count"), await link.read("memory_count")) == (2, 1)


@cocotb.test(**LIMIT)
async def a_training_run_never_hangs_the_bus(top):
    link = await fresh(top)
    await link.play(replace(LEARNED, keep=True))
    await link.write(train_epochs=63, command=Command.TRAIN)
    for words in WORDS[:3]:  # more than the queue holds
        await write_sample(link, *words)
    assert (await link.read("dropped"), await link.read("dropped_count")) == (1, 1)
    began = link.now()
    assert await link.read("no_answer")
    assert 0 <= link.now() - began - longest_wait(CORE) < 16


@cocotb.test(**LIMIT)
async def the_reset_register_forgets_half_a_sample(top):
    link = await fresh(top)
    await write_sample(link, *WORDS[0][:-1])
    await ClockCycles(top.clk, 20)
    await link.write(reset=1)
    record = await link.play(LEARNED.part(1, 4))
    assert np.array_equal(
        record.results[:, 3:], model_of(CORE).present(INPUTS[1:4], LABELS[1:4]).sums
    )
    assert await link.read("dropped_count") == 0


@cocotb.test(**LIMIT)
async def a_write_with_no_strobes_changes_nothing(top):
    link, (start, *data) = await fresh(top), WORDS[0]
    for offset, word in (START, start), *((DATA, word) for word in data):
        await link.write_word(offset, word)
        for neighbour in START, DATA, RESULT:
            await link.write_word(neighbour, 0xFFFFFFFF, strobes=0)
    trace = model_of(CORE).present(INPUTS[:1], LABELS[:1])
    assert await link.read_word(RESULT) == trace.classes[0] | int(trace.updated[0]) << 8
    assert (await link.read("dropped"), await link.read("refused")) == (0, 0)
