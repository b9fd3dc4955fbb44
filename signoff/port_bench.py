"""What `verify` leaves out at a core's own ports: exact timing, and long sweeps."""

from itertools import product

import numpy as np
from cocotb.triggers import ClockCycles, FallingEdge

from mark1_golden import Hinge
from mark1_hdl import pipeline_of
from mark1_hdl.fast.pipelines.replay import Replay
from mark1_hdl.fast.pipelines.replay.sample_buffer import SLACK, Ring
from mark1_sim.bench.scoreboard import Scoreboard
from mark1_sim.bench.script import Access, Script
from mark1_sim.bench.timing import settling_clocks
from mark1_sim.links.player import connect

SAMPLES = 200
PUBLIC = ("rst", "clk", "sample_*", "result_*")
"""The signals of the player that these checks use. It leaves them alone until it has a script."""


def checks_for(machine):
    if machine.has_bus:
        return []
    checks = [a_reset_drops_the_beat_on_offer]
    # A rule that keeps vectors takes further clocks for them, and a layer holds samples of its own.
    if not machine.storage.vectors:
        checks.append(results_come_at_the_stated_pace)
    is_alone = machine.storage.vectors <= 1 and not machine.hidden_layers
    if is_alone and isinstance(pipeline_of(machine), Replay):
        checks.append(the_buffer_fills_behind_a_waiting_result)
    is_direct = not (machine.layers or machine.minimal)
    if is_direct and machine.rule.LEARNS_FROM_STREAM:
        checks.append(every_bit_of_a_sum_counts_at_a_threshold)
    return checks


async def a_reset_drops_the_beat_on_offer(machine, top):
    """After any number of beats, so that the reset meets a sample at every stage."""
    top.result_ready.value = 1
    for beats in range(settling_clocks(machine)):
        top.sample_valid.value = 1
        await ClockCycles(top.clk, beats + 1, FallingEdge)
        top.rst.value = 1
        await FallingEdge(top.clk)
        top.sample_valid.value = 0
        for _ in range(settling_clocks(machine)):
            assert not top.result_valid.value
            await FallingEdge(top.clk)


async def the_buffer_fills_behind_a_waiting_result(machine, top):
    pipeline = pipeline_of(machine)
    taken, slots = 0, 1 << len(Ring(pipeline).head)
    await ClockCycles(top.clk, 2, FallingEdge)
    top.sample_valid.value = 1
    for _ in range(slots + 4 * settling_clocks(machine)):
        taken += int(top.sample_ready.value)
        await FallingEdge(top.clk)
    # The first sample has left the buffer, if there is a stage after its verdict for it to wait in.
    finished = machine.beats if pipeline.winner_stages or pipeline.has_skid_buffer else 0
    assert taken - finished > slots - SLACK


async def results_come_at_the_stated_pace(machine, top):
    link, pipeline = await connect(top, machine, seed=0), pipeline_of(machine)
    x, random = machine.sensor_format, np.random.default_rng(0)
    inputs = random.integers(x.lowest, x.highest, (SAMPLES, machine.sensors), x.dtype)
    labels, learn = random.integers(machine.classes, size=SAMPLES), random.random(SAMPLES) < 0.7
    clocks, _, updated = (await link.play(Script(inputs, labels, learn))).results[:, :3].T
    # A serial core's update comes before its own result, and a pipeline's before the next one.
    between = updated[1:] if machine.serial else updated[:-1]
    stated = pipeline.sample_clocks + pipeline.update_cost * between
    assert np.array_equal(np.diff(clocks), stated)


async def every_bit_of_a_sum_counts_at_a_threshold(machine, top):
    """Class 0 leads by zero, half the margin or the margin, and then by one bit more or less."""
    board, rule = Scoreboard(machine, await connect(top, machine, seed=0)), machine.rule
    margin = rule.margin_on(machine) if isinstance(rule, Hinge) else rule.margin or 0
    sample = np.eye(1, machine.inputs, dtype=machine.input_format.dtype)
    bits = [0, *(1 << bit for bit in range(machine.sum_format.bits))]
    for threshold, bit, sign in product({0, margin >> 1, margin}, bits, (1, -1)):
        lead = threshold + sign * bit
        bias, weight = divmod(lead if machine.units > 1 else -lead, 1 << machine.input_format.frac)
        rivals = -bias // 2 if machine.units > 1 else 0
        rows = [(weight, bias + rivals), *[(0, rivals)] * (machine.units - 1)]
        loads = tuple(
            Access(0, unit, index, value)
            for unit, row in enumerate(rows)
            for index, value in zip((0, machine.inputs), row, strict=True)
        )
        if all(machine.weight_format.holds(access.load) for access in loads):
            await board.play(Script(sample, np.zeros(1, np.int64), np.ones(1, np.bool_), loads))
