"""Random scripts, each aimed at one part of a core."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mark1_golden import Conditioning, Format, InputError, Machine, Raw, state
from mark1_golden.machine import MAX_RATE_SHIFT
from mark1_hdl.buses import bus_of
from mark1_hdl.parts.signals import index_bits
from mark1_sim.bench.saved_states import any_registers, near_misses, readings, restorations
from mark1_sim.bench.script import Access, Ending, Script, Stalls, row_beats, row_values
from mark1_sim.bench.timing import clocks_per_sample

STALLS = (Stalls(100, 100), Stalls(0, 190), Stalls(190, 0), Stalls(0, 0))
RANDOM_BEATS = 48
ACCESSES = 8
KEPT_SAMPLES = 8
EPOCH_BITS = 6
MOST_LOADS = 256
MOST_RESCALINGS = 32
MOST_FRAMES = 16


class RandomStimulus:
    def __init__(self, machine: Machine, random: np.random.Generator) -> None:
        self._machine, self._random = machine, random

    def samples(self, stalls: Stalls) -> Script:
        m, random = self._machine, self._random
        count = max(2, RANDOM_BEATS // clocks_per_sample(m))
        inputs = self._values(m.sensor_format, count, row_values(m))
        labels, learn = random.integers(m.classes, size=count), random.random(count) < 0.8
        if random.random() < 0.25:
            inputs >>= int(random.integers(m.sensor_format.bits))
        # A few samples over and over can be learned, which makes for runs with no update.
        rows = random.integers(min(count, int(random.integers(1, 5))), size=count)
        rows = rows if random.random() < 0.3 else np.arange(count)
        return Script(inputs[rows], labels[rows], learn, stalls=stalls)

    def recording(self, stalls: Stalls) -> Script:
        """Overlapping frames, for long enough that the ring buffer goes round."""
        m, random, layer = self._machine, self._random, self._machine.frames
        assert layer
        signal = self._values(m.sensor_format, 4 * layer.length * m.sensors)
        frames = sliding_window_view(signal, row_values(m))[:: layer.hop * m.sensors][:MOST_FRAMES]
        labels = np.full(len(frames), random.integers(m.classes))
        return Script(frames, labels, np.ones(len(frames), np.bool_), stalls=stalls)

    def bad_labels(self) -> Iterator[Script]:
        """Labels that are no class: the lowest, the highest, and those that truncate to a class."""
        m, random = self._machine, self._random
        last = m.classes - 1
        aliases = [last | 1 << bit for bit in range(last.bit_length(), 8)]
        bad = [
            label for label in (m.classes, m.label_values - 1, *aliases) if label < m.label_values
        ]
        labels = np.array([*bad, m.classes, m.classes, last, 0, m.classes, last])
        learn = np.array([True] * len(bad) + [False, False, True, True, True, True])
        keep = np.array([False] * len(bad) + [False, True, True, True, True, False])
        inputs = self._values(m.sensor_format, len(labels), row_values(m))
        script = Script(inputs, labels, learn, stalls=STALLS[int(random.integers(len(STALLS)))])
        if m.memory:
            yield replace(Script.empty(m), clear=True)
            yield replace(script, keep=keep)
            yield replace(Script.empty(m), train=1)
        else:
            yield script

    def corrupted(self, stalls: Stalls) -> Script:
        """The first has the highest label, which must not be counted for its damaged copy too."""
        script = self.samples(stalls)
        script.labels[0], script.learn[0] = max(0, self._machine.label_values - 1), True
        return replace(script, corrupted=True)

    def cut_short(self, stalls: Stalls) -> Script:
        unsent = int(self._random.integers(self._machine.port_beats))
        return replace(self.samples(stalls), ending=Ending.RESET, unsent=unsent)

    def with_accesses(self, stalls: Stalls) -> Script:
        """Weight reads and loads, requested at any beat. A few addresses lie past the end."""
        m, random, script = self._machine, self._random, self.samples(stalls)
        if not m.learns:
            return script
        count = max(3, ACCESSES // bus_of(m).slowdown)
        places = np.sort(random.integers(len(script.inputs) * row_beats(m) + 1, size=count))
        if stalls.source:
            places[0] = 0  # so that it may race the first beat into an empty core
        units = random.integers(m.units, size=count)
        indices = random.integers(m.inputs + 1, size=count)
        vectors, last = m.storage.vectors, state.last_vector(m)
        kept = random.integers(1 << last.bit_length(), size=count) * random.integers(2, size=count)
        units[0] = random.integers(1 << index_bits(m.units))
        indices[1] = random.integers(1 << (m.inputs + bool(vectors)).bit_length())
        indices[2] = m.inputs
        values = self._values(m.weight_format, count).tolist()
        loads = [value if random.random() < 0.6 else None for value in values]
        # The rule's own words make sense only together, so `restored` loads those.
        own = range(1, last + 1)
        loads = [None if v in own else load for v, load in zip(kept.tolist(), loads, strict=True)]
        accesses = map(
            Access, places.tolist(), units.tolist(), indices.tolist(), loads, kept.tolist()
        )
        return replace(script, accesses=tuple(accesses))

    def restored(self) -> Iterator[Script]:
        """A reset, a load of all that the rule has learned elsewhere, and more to learn."""
        m, most = self._machine, MOST_LOADS // bus_of(self._machine).slowdown
        reads, learning = readings(m, max(ACCESSES, most // 4)), np.ones(1, np.bool_)
        for loads in restorations(m, self.samples(Stalls()), most):
            yield self.cut_short(Stalls())
            # A register that was not restored may show for only one sample.
            yield replace(self.samples(Stalls()).part(0, 1), learn=learning, accesses=loads)
            yield replace(self.samples(STALLS[0]), accesses=reads)
            yield replace(Script.empty(m), accesses=reads)

    def registers(self) -> Iterator[Script]:
        """Loads beside the registers must leave them alone, and loads of any values must hold."""
        m, random = self._machine, self._random
        reads = readings(m, min(ACCESSES, len(state.register_addresses(m))))
        accesses = near_misses(m, random, max(2, 2 * ACCESSES // bus_of(m).slowdown)) + reads
        yield replace(Script.empty(m), accesses=accesses)
        if not m.storage.vectors:
            yield replace(self.samples(Stalls()), accesses=any_registers(m, random) + reads)
            yield replace(Script.empty(m), accesses=reads)

    def with_weights(self) -> Script:
        """Most of the weights are loaded with one value, so that the sums do not cancel out."""
        places, form = weights_to_load(self._machine), self._machine.weight_format
        values = self._values(form, len(places))
        values[self._random.random(len(places)) < 0.6] = values[0]
        loads = (Access(0, unit, i, int(v)) for (unit, i), v in zip(places, values, strict=True))
        script = self.samples(Stalls())
        learn = script.learn & (np.arange(len(script.learn)) >= len(script.learn) // 2)
        return replace(script, accesses=tuple(loads), learn=learn)

    def addressed_limits(self) -> Iterator[Script]:
        """The weights that one sample addresses, at either limit and then at both in turn."""
        m, w = self._machine, self._machine.weight_format
        sample = self._values(m.sensor_format, 1, m.sensors)
        indices = m.weights_read(m.features_of(sample)[0]).tolist()
        places = list(islice(np.ndindex(m.features, m.units), MOST_LOADS // bus_of(m).slowdown))
        for label, limits in enumerate(product((w.lowest, w.highest), repeat=2)):
            loads = tuple(Access(0, unit, indices[t], limits[t % 2]) for t, unit in places)
            labels = np.array([label, label, label + 1, label + 1]) % m.classes
            yield Script(sample.repeat(4, axis=0), labels, np.ones(4, np.bool_), loads)

    def behind_a_queue(self) -> Script:
        """The load must wait for samples that a slow sink holds in the queue."""
        m, script = self._machine, self.samples(Stalls(0, 248))
        load = Access(len(script.inputs) * row_beats(m), 0, m.inputs, m.weight_format.highest // 3)
        return replace(script, accesses=(load,)) if m.learns else script

    def rate_shifts(self) -> Iterator[Script]:
        """Each shift is set while earlier samples may still be in flight."""
        for shift in MAX_RATE_SHIFT, int(self._random.integers(2, MAX_RATE_SHIFT)), 1:
            yield replace(self.samples(STALLS[1]), rate_shift=shift, ending=Ending.TAKEN)
        yield self.with_accesses(Stalls())

    def rescalings(self) -> Iterator[Script]:
        """Each is made while earlier samples may still be in flight.

        Readings lie around a new baseline, where they are not all clipped and the gain shows.
        """
        m, random, scaling = self._machine, self._random, self._machine.conditioning
        assert scaling
        raw, baseline = scaling.format, self._values(scaling.format, m.sensors).astype(np.int64)
        gains = np.array(scaling.gains) // 2 + random.integers(1, scaling.gains, endpoint=True)
        shifted = [(i, int(gains[i]), int(gains[i]) * int(baseline[i])) for i in range(m.sensors)]
        most = MOST_RESCALINGS // bus_of(m).slowdown
        chosen = [shifted[i] for i in random.permutation(m.sensors - 1)[:most]] + shifted[-1:]
        extremes = zip(
            (0, m.sensors - 1, (1 << index_bits(m.sensors)) - 1),
            (scaling.gain_format.highest, 0, 1),
            self._values(scaling.offset_format, 3).tolist(),
            strict=True,
        )
        reach = np.minimum(np.ldexp(m.scaled_format.highest / gains, scaling.frac), raw.highest)
        yield replace(self.samples(STALLS[1]), ending=Ending.TAKEN)
        for rewrites, ending in (chosen, Ending.TAKEN), (extremes, Ending.DRAIN):
            script = self.samples(STALLS[1])
            near = baseline + (random.normal(size=script.inputs.shape) * reach).astype(np.int64)
            inputs = near.clip(raw.lowest, raw.highest).astype(raw.dtype)
            held = tuple(rewrite for rewrite in rewrites if _model_holds(scaling, *rewrite))
            yield replace(script, inputs=inputs, rescalings=held, ending=ending)

    def training_runs(self) -> Iterator[Script]:
        """On an empty memory, on one filled in stages, for no epochs, and cut off by a reset."""
        nothing = Script.empty(self._machine)
        yield replace(nothing, clear=True)
        yield replace(nothing, train=2)
        one_bit = 1 << int(self._random.integers(min(EPOCH_BITS, self._machine.counter_bits)))
        for epochs, most in (one_bit, 2), (0, KEPT_SAMPLES), (3, KEPT_SAMPLES):
            script = self.samples(STALLS[0])
            keep = self._random.permutation(len(script.labels)) <= self._random.integers(most)
            yield replace(script, keep=keep, ending=Ending.TAKEN)
            yield replace(nothing, train=epochs)
        clocks = int(2 ** self._random.uniform(2, 10))
        yield replace(nothing, train=2, ending=Ending.RESET, reset_after=clocks)

    def _values(self, form: Format, *shape: int) -> Raw:
        return random_values(self._random, form, *shape)


def random_values(random: np.random.Generator, form: Format, *shape: int) -> Raw:
    """Half from the whole range, and half from its edges and from around zero."""
    edges = [v for v in (form.lowest, form.highest, -1, 0, 1) if form.holds(v)]
    anywhere = random.integers(form.lowest, form.highest, shape, endpoint=True)
    chosen = np.where(random.random(shape) < 0.5, anywhere, random.choice(edges, shape))
    return chosen.astype(form.dtype)


def weights_to_load(machine: Machine) -> list[tuple[int, ...]]:
    places = np.ndindex(machine.units, machine.inputs + 1)
    return list(islice(places, MOST_LOADS // bus_of(machine).slowdown))


def _model_holds(scaling: Conditioning, index: int, gain: int, offset: int) -> bool:
    """With the widest readings, a register can take a value that is too wide for the model."""
    try:
        scaling.rewritten(index, gain, offset)
    except InputError:
        return False
    return scaling.offset_format.holds(offset)
