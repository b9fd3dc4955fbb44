"""Million samples trained per second on the ecp5-25k, against the one-clock textbook circuit.

A speed is the routed clock over the clocks that a sample takes in the simulated Verilog. Every core
has 16 inputs of 8 bits and 16-bit weights, and each is routed only once for all the tables.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

import mark1
import real_data
import workload
from figures import ONE_SEED, cells, core_figures, heading, median_figures
from mark1_golden import Averaged, Format, Hinge
from mark1_hdl import Port, pipeline_of
from mark1_sim import verify

RATES = (0.05, 0.25)
SHARES = [f"{rate:.0%} updating" for rate in RATES]
SAMPLES = 4000
"""Enough that filling the pipeline takes well under 1% of the clocks."""
REAL_DATA = ("wisconsin", "votes", "pima")
"""Those that have two classes and at most 16 features. Spare inputs are 0."""


def delayed(**options):
    core = workload.machine(delay=1, **options)
    return replace(core, delay=pipeline_of(core).least_delay)


def hinge(**options):
    formats = {"input_format": Format(8, 5), "weight_format": Format(16, 11)}
    return workload.machine(rule=Hinge(), **formats, **options)


CLASSIC, FOUR_CLASSES = workload.machine(), {"classes": 4, "lanes": 4}
DESIGNS = {
    "mark1": CLASSIC,
    "`--target`": workload.machine(family="ecp5"),
    "`--delay auto`": delayed(),
    "`--delay auto --target`": delayed(family="ecp5"),
    "`--bus axi`": workload.machine(bus="axi"),
    "`--lanes 1`": workload.machine(lanes=1),
}
IN_README = {
    "textbook.v": "textbook.v",
    "mark1, classic rule": "mark1",
    "classic, `--delay auto`": "`--delay auto`",
    "classic, `--delay auto --target`": "`--delay auto --target`",
}


def textbook_figures():
    inputs = [Port(name, "in", None, "") for name in ("rst", "valid", "label")]
    ports = [*inputs, Port("features", "in", 128, ""), Port("fired", "out", None, "")]
    verilog = (Path(__file__).parent / "baseline" / "textbook.v").read_text()
    return median_figures(verilog, "textbook", ports)


def simulated(core, inputs, labels, epochs=1):
    verdict = verify(core, inputs, labels, epochs=epochs)
    assert verdict.match, verdict.failure
    return verdict


def clocks_a_sample(core, updating):
    count = SAMPLES // core.beats
    return (
        simulated(core, *workload.samples(replace(core, delay=0), count, updating)).cycles / count
    )


def against_the_textbook():
    heading("design", "MHz", "LUTs", "DSPs", "inference", *SHARES)
    textbook = textbook_figures()
    base = textbook.fmax_mhz  # It takes one clock a sample, whatever happens.
    print(
        cells(
            "textbook.v",
            f"{base:.1f}",
            textbook.area.luts,
            textbook.area.dsps,
            *[f"{base:.1f}"] * 3,
        )
    )
    summary = {"textbook.v": (f"{base:.1f}", textbook.area.luts)}
    for title, core in DESIGNS.items():
        routed = core_figures(core)
        speeds = [routed.fmax_mhz / clocks_a_sample(core, rate) for rate in (0, *RATES)]
        texts = (f"{speed:.1f} ({speed / base:.2f}x)" for speed in speeds)
        print(cells(title, f"{routed.fmax_mhz:.1f}", routed.area.luts, routed.area.dsps, *texts))
        summary[title] = f"{speeds[-1]:.1f}", routed.area.luts

    heading("circuit", "million samples/s", "LUTs")
    for title, design in IN_README.items():
        print(cells(title, *summary[design]))
    speed, luts = speeds_at_equal_rates(hinge())[-1], routed_once(hinge()).area.luts
    print(cells("mark1, hinge rule", f"{speed:.1f}", luts))


def routed_once(core):
    """Its one placement, unless the first table already has the median of three."""
    return core_figures(core) if core in DESIGNS.values() else core_figures(core, seeds=ONE_SEED)


def speeds_at_equal_rates(core):
    """Labels cannot set hinge's update rate, so this measures the clocks that one update adds."""
    count = SAMPLES // 10
    verdict = simulated(core, *workload.samples(core, count, max(RATES)))
    cost = round((verdict.cycles - count * core.beats) / verdict.run.updates)
    return routed_once(core).fmax_mhz / (core.beats + np.array(RATES) * cost)


def rules_against_classic():
    heading("rule", "classes", "MHz", "LUTs", *SHARES)
    averaged = workload.machine(rule=Averaged(count_bits=2))  # So that a total fits one DSP.
    for classic, others in [
        (CLASSIC, [hinge(), averaged]),
        (workload.machine(**FOUR_CLASSES), [hinge(**FOUR_CLASSES)]),
    ]:
        base = speeds_at_equal_rates(classic)
        for core in others:
            routed, speeds = routed_once(core), speeds_at_equal_rates(core)
            texts = map("{:.1f} ({:.0%})".format, speeds, speeds / base)
            shape = core.rule.NAME, core.classes, round(routed.fmax_mhz), routed.area.luts
            print(cells(*shape, *texts))


def on_real_data():
    """Scaled and shuffled as `train` does it, and repeated for about SAMPLES in all."""
    cores = {"classic": CLASSIC, "classic, `--delay auto`": delayed(), "hinge": hinge()}
    heading("data", *cores)
    for name in REAL_DATA:
        samples = mark1.reference(real_data.load(name)).samples
        inputs, labels = map(np.array, zip(*samples, strict=True))
        inputs = np.pad(inputs, [(0, 0), (0, CLASSIC.inputs - inputs.shape[1])])
        texts = []
        for core in cores.values():
            raw = inputs.astype(core.input_format.dtype)
            verdict = simulated(core, raw, labels, epochs=SAMPLES // len(labels))
            presented = len(labels) * verdict.run.epochs
            speed = routed_once(core).fmax_mhz * presented / verdict.cycles
            texts.append(f"{speed:.1f} ({verdict.run.updates / presented:.0%})")
        print(cells(name, *texts))


if __name__ == "__main__":
    against_the_textbook()
    rules_against_classic()
    on_real_data()
