"""What `verify` leaves out at a core's own ports: exact timing, and long sweeps."""

from itertools import product

import numpy as np
from cocotb.triggers import ClockCycles, FallingEdge

from mark1_golden import Hinge, model_of
from mark1_golden.rules.rate_control import NEAR_BITS
from mark1_hdl import pipeline_of
from mark1_hdl.buses.layout import split
from mark1_hdl.fast.pipelines.replay import Replay
from mark1_hdl.fast.pipelines.replay.sample_buffer import SLACK, Ring
from mark1_sim.bench.scoreboard import Scoreboard
from mark1_sim.bench.script import Access, Script
from mark1_sim.bench.timing import settling_clocks, timeout_clocks
from mark1_sim.links.player import connect

SAMPLES, TIME_STEPS = 200, 1000
PUBLIC = ("rst", "clk", "sample_*", "result_*")
"""The signals of the player that these checks use. It leaves them alone until it has a script."""


def checks_for(machine):
    if machine.has_bus:
        return []
    checks = [a_reset_drops_the_beat_on_offer]
    # A rule that keeps vectors takes further clocks for them, and a layer holds samples of its own.
    if machine.frames:
        checks.append(any_time_step_may_change_the_tags)
    elif not machine.storage.vectors:
        checks.append(results_come_at_the_stated_pace)
    is_alone = machine.storage.vectors <= 1 and not machine.hidden_layers
    if is_alone and isinstance(pipeline_of(machine), Replay):
        checks.append(the_buffer_fills_behind_a_waiting_result)
    is_direct = not (machine.layers or machine.minimal)
    if is_direct and machine.rule.LEARNS_FROM_STREAM:
        checks.append(every_bit_of_a_sum_counts_at_a_threshold)
    if machine.rule.spare_classes:
        checks.append(only_a_sum_of_zero_is_untaught)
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
    """Class 0 leads by zero, by what is near or by the margin, and then by one bit more or less."""
    board, rule = Scoreboard(machine, await connect(top, machine, seed=0)), machine.rule
    margin = rule.margin_on(machine) if isinstance(rule, Hinge) else rule.margin or 0
    sample = np.eye(1, machine.inputs, dtype=machine.input_format.dtype)
    bits = [0, *(1 << bit for bit in range(machine.sum_format.bits))]
    for threshold, bit, sign in product({0, margin >> NEAR_BITS, margin}, bits, (1, -1)):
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


async def only_a_sum_of_zero_is_untaught(machine, top):
    """The last class is spare, and its sum is zero and then each bit alone."""
    board = Scoreboard(machine, await connect(top, machine, seed=0))
    sample = np.eye(1, machine.inputs, dtype=machine.input_format.dtype)
    spare = machine.units - 1
    for total in 0, *(sign << bit for bit in range(machine.sum_format.bits) for sign in (1, -1)):
        bias, weight = divmod(total, 1 << machine.input_format.frac)
        loads = Access(0, spare, 0, weight), Access(0, spare, machine.inputs, bias)
        if machine.weight_format.holds(bias):
            await board.play(Script(sample, np.array([spare]), np.zeros(1, np.bool_), loads))


async def any_time_step_may_change_the_tags(machine, top):
    """`verify` gives a whole frame one label, and begins a recording only after a frame."""
    x, random, results = machine.sensor_format, np.random.default_rng(0), []
    signal = random.integers(x.lowest, x.highest, (TIME_STEPS, machine.sensors), endpoint=True)
    new_label, rests, first = random.random((3, TIME_STEPS)) < 0.25 / machine.time_steps
    labels = new_label.cumsum() % machine.classes

    async def clock():
        was_ready = top.sample_ready.value
        if top.result_valid.value:
            sums = split(int(top.result_sums.value), machine.result_format, machine.units)
            results.append([int(top.result_updated.value), *sums])
        await FallingEdge(top.clk)
        return was_ready

    await ClockCycles(top.clk, 2, FallingEdge)
    top.result_ready.value = top.sample_valid.value = 1
    for time, channel in np.ndindex(signal.shape):
        top.sample_data.value = int(signal[time, channel]) % 2**x.bits
        top.sample_label.value, top.sample_learn.value = int(labels[time]), int(not rests[time])
        top.sample_first.value = int(first[time])
        for _ in range(timeout_clocks(machine)):
            if await clock():
                break
    top.sample_valid.value = 0
    for _ in range(timeout_clocks(machine)):
        await clock()

    frames = np.array([*_frames_of(machine.frames, first)])
    learn = ~rests[frames].any(axis=1) & ~new_label[frames[:, 1:]].any(axis=1)
    rows = signal[frames].reshape(len(frames), -1).astype(x.dtype)
    trace = model_of(machine).present(rows, labels[frames[:, -1]], learn)
    assert results == np.column_stack([trace.updated, trace.sums]).tolist()


def _frames_of(layer, first):
    """The time steps of each frame. A recording begins wherever `first` is set."""
    for recording in np.split(np.arange(len(first)), np.flatnonzero(first)):
        for start in range(0, len(recording) - layer.length + 1, layer.hop):
            yield recording[start : start + layer.length]
