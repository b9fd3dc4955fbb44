"""The cocotb test that takes one core through a long life. Its report is a file beside it."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import cocotb
import numpy as np
from cocotb.triggers import Timer

from drifting import BLOCKS, EXAMS, as_frames, block
from mark1_golden.state import addresses_of
from mark1_sim.bench.scoreboard import Scoreboard
from mark1_sim.bench.script import Access, Ending, Script, Stalls
from mark1_sim.links import link_for

STALLS = (Stalls(), Stalls(16, 16), Stalls(), Stalls(64, 0), Stalls(), Stalls(0, 64), Stalls(8, 8))
RESTORE_EVERY = 43
"""Blocks. That is long enough for the counters to wrap between two resets."""


@cocotb.test()
async def lives(player):
    machine, least_run = pickle.loads(Path("life").read_bytes())
    await Timer(1, "ns")
    scoreboard = Scoreboard(machine, await link_for(machine).connect(player, machine, 0))
    report = {"samples": 0, "restores": 0, "wraps": 0, "accuracy": {}}
    exams = {number: name for name, number in EXAMS.items()}
    for number in range(BLOCKS):
        inputs, truth, labels, learn = samples_for(machine, number, least_run)
        scoreboard.begin(f"block {number}")
        script = Script(inputs, labels, learn, stalls=STALLS[number % len(STALLS)])
        answers = (await scoreboard.play(script)).results[:, 1]
        report["samples"] += len(answers) * machine.time_steps
        if number in exams:
            report["accuracy"][exams[number]] = np.mean((answers == truth)[~learn])
        if (number + 1) % RESTORE_EVERY == 0 or number + 1 == BLOCKS:
            report["wraps"] += scoreboard.model.updates >> machine.counter_bits
            await save_and_restore(scoreboard)
            report["restores"] += 1
    report["missed"] = [name for name, met in scoreboard.model.late_states().items() if not met]
    Path("report").write_text(json.dumps(report))


def samples_for(machine, number, least_run):
    """Of frames, each time step counts as a sample. Spare classes are not taught in block 0."""
    whole = block(number, machine.classes, machine.label_values, least_run)
    # An exam needs all its rows, or chance would move its score by more than the mark allows.
    stride = 1 if number in EXAMS.values() else machine.time_steps
    inputs, truth, labels, learn = (part[::stride] for part in whole)
    if number == 0 and machine.rule.spare_classes:
        learn &= labels < machine.classes - machine.rule.spare_classes
    if machine.frames:
        inputs = as_frames(inputs, machine.frames, number)
    return inputs, truth, labels, learn


async def save_and_restore(scoreboard):
    """The core gets back the words that it gave, and must go on like a model that never stopped."""
    nothing, addresses = Script.empty(scoreboard.machine), addresses_of(scoreboard.machine)
    reads = tuple(Access(0, at.unit, at.input, vector=at.vector) for at in addresses)
    scoreboard.begin("saving and restoring")
    saved = (await scoreboard.play(replace(nothing, accesses=reads))).accesses[:, 1].tolist()
    unbroken = scoreboard.model
    await scoreboard.play(replace(nothing, ending=Ending.RESET))
    loads = tuple(read._replace(load=word) for read, word in zip(reads, saved, strict=True))
    await scoreboard.play(replace(nothing, accesses=loads))
    unbroken.updates = unbroken.saturations = 0  # the counters are not part of the state
    scoreboard.model = unbroken
