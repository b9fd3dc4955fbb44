"""What the scoreboard's scripts never do to an AXI core. It has 2 inputs, 1 lane and a trainer."""

import itertools

import cocotb
import numpy as np
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiResp, AxiStreamFrame

from machines import machine, table
from mark1_golden import Format
from mark1_hdl.buses.registers import MEMORY_MAP_MAGIC, Command, Kind, memory_map
from mark1_sim.bench.script import Script, Stalls
from mark1_sim.links.axi import connect

CORE = machine(bus="axi", lanes=1, memory=12, weight_format=Format(9), counter_bits=6)
AT = {register.name: register.offset for register in memory_map(CORE)}
LIMIT = {"timeout_time": 200, "timeout_unit": "us"}


async def fresh(top):
    top.rst.value = 1
    return await connect(top, CORE, seed=1)


def samples(name="watermelon", learn=True, **options):
    inputs, labels = table(name)
    return Script(inputs, labels, np.full(len(labels), learn), **options)


async def snapshot(link):
    return {name: await link.read_word(offset) for name, offset in AT.items()}


async def expect_refusal(link):
    assert await link.read("refused")
    await link.write(refused=1)


@cocotb.test(**LIMIT)
async def registers_start_as_the_table_says(top):
    link = await fresh(top)
    assert await snapshot(link) == {r.name: r.value for r in memory_map(CORE)}


@cocotb.test(**LIMIT)
async def only_writes_to_unmapped_and_read_only_addresses_are_refused(top):
    link = await fresh(top)
    before, kinds = await snapshot(link), {r.offset: r.kind for r in memory_map(CORE)}
    for offset in range(0, 256, 4):
        if offset not in kinds:
            response = await link.manager.read(offset, 4)
            assert (response.resp, response.data) == (AxiResp.OKAY, bytes(4))
        await link.write_word(offset, 0xFFFFFFFF, strobes=0)
        assert not await link.read("refused")
        if kinds.get(offset) in (None, Kind.CONSTANT, Kind.STATUS):
            assert (await link.manager.write(offset, b"\xff" * 4)).resp == AxiResp.OKAY
            await expect_refusal(link)
    assert await snapshot(link) == before


@cocotb.test(**LIMIT)
async def address_and_data_come_in_either_order(top):
    link = await fresh(top)
    write = link.manager.write_if
    for value, late in enumerate([write.aw_channel, write.w_channel], 5):
        late.pause = True
        writing = cocotb.start_soon(link.write(weight_in=value))
        for _ in range(20):
            await RisingEdge(top.clk)
            assert not top.s_axil_bvalid.value
        assert await link.read("id") == MEMORY_MAP_MAGIC
        late.pause = False
        await writing
        assert await link.read("weight_in") == value


@cocotb.test(**LIMIT)
async def reads_and_writes_at_once_under_stalls(top):
    link = await fresh(top)
    link.stall(Stalls(100, 200))
    writes = [cocotb.start_soon(link.manager.write_dword(AT["weight_in"], n)) for n in range(20)]
    reads = [cocotb.start_soon(link.read(name)) for name in ["id", "classes"] * 10]
    assert [await read for read in reads] == [MEMORY_MAP_MAGIC, 2] * 10
    await writes[-1]
    assert await link.read("weight_in") == 19
    await link.pause(1)  # reports any response that was not held


@cocotb.test(**LIMIT)
async def the_registers_answer_while_results_are_not_taken(top):
    link = await fresh(top)
    link.sink.pause = True
    await link.send(samples())
    await link.write(weight_index=1, command=Command.READ_WEIGHT)
    await ClockCycles(top.clk, 200)
    assert await link.read("busy")
    await link.write(weight_index=0)
    await expect_refusal(link)
    link.sink.pause = False
    await ClockCycles(top.clk, 200)
    assert (await link.read("busy"), await link.read("weight_index")) == (0, 1)


@cocotb.test(**LIMIT)
async def a_load_falls_between_two_samples_of_an_endless_stream(top):
    link = await fresh(top)
    count = 100
    ones = Script(np.ones((count, 2), np.int8), np.zeros(count, int), np.zeros(count, bool))
    link.offer(ones)
    await link.command(Command.LOAD_WEIGHT, weight_index=1, weight_in=7)
    assert not link.source.idle()
    sums = (await link.play(Script.empty(CORE))).results[:, 3].tolist()
    assert len(sums) == count
    assert [value for value, _ in itertools.groupby(sums)] == [0, 7]


@cocotb.test(**LIMIT)
async def the_reset_register_ends_a_run_and_keeps_the_streams_whole(top):
    link = await fresh(top)
    before = await snapshot(link)
    await link.play(samples("xor", keep=True))
    await link.write(train_epochs=63, command=Command.TRAIN)
    await ClockCycles(top.clk, 200)
    assert await link.read("epoch_count") > 0
    await link.write(reset=1)
    assert await snapshot(link) == before

    # With a result on offer and a sample half in: the one is held, and the other counts.
    link.sink.pause = True
    one = Script(np.array([[3, 4]], np.int8), np.array([1]), np.array([True]))
    await link.send(one)
    await ClockCycles(top.clk, 30)
    link.source.set_pause_generator(itertools.chain([False], [True] * 60, itertools.repeat(False)))
    link.offer(one)
    await link.write(reset=1)
    link.sink.pause = False
    record = await link.play(Script.empty(CORE))
    assert record.fault is None
    assert record.results[:, 2:].tolist() == [[1, 0], [1, 0]]
    assert (await link.read("sample_count"), await link.read("dropped_count")) == (1, 0)


@cocotb.test(**LIMIT)
async def a_packet_that_is_cut_short_much_later_still_ends_with_a_result(top):
    link = await fresh(top)
    first, second = samples().packed(CORE)[:2]
    link.source.set_pause_generator(itertools.chain([False] * 3, [True] * 300, [False] * 999))
    link.offer_packet([first], second[:-1])
    await ClockCycles(top.clk, 60)
    await link.command(Command.READ_WEIGHT)  # the result that waits does not hold it up
    assert (await link.read("sample_count"), await link.read("dropped_count")) == (1, 0)
    assert not link.source.idle()
    record = await link.play(Script.empty(CORE))
    assert (record.fault, len(record.results), await link.read("dropped_count")) == (None, 1, 1)


@cocotb.test(**LIMIT)
async def null_bytes_are_skipped_wherever_they_are(top):
    link, inputs = await fresh(top), [[3, 4], [5, -6]]
    await link.command(Command.LOAD_WEIGHT, weight_index=1, weight_in=7)
    data = b"".join(Script(np.array(inputs), np.zeros(2, int), np.zeros(2, bool)).packed(CORE))
    places = list(itertools.product(range(len(data) + 1), [1, 4, 7]))
    for at, run in places:
        keep = [1] * at + [0] * run + [1] * (len(data) - at)
        link.source.send_nowait(AxiStreamFrame(data[:at] + b"\xff" * run + data[at:], tkeep=keep))
        link._outstanding.append(2)
    record = await link.play(Script.empty(CORE))
    assert record.fault is None
    assert record.results[:, 3].tolist() == [28, -42] * len(places)
    assert await link.read("dropped_count") == 0
