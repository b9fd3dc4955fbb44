"""The textbook machine: a sample is summed, decided and learned in the clock that takes it."""

from collections.abc import Sequence

from myhdl import always_comb

from mark1_golden import Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.flow import Decision, Direction, directions_in
from mark1_hdl.fast.pipelines.pipeline import Needs, Pipeline
from mark1_hdl.parts.delay import flag_delay
from mark1_hdl.parts.module import module
from mark1_hdl.parts.signals import Logic, bit, signals_in


@module
def direct_sequencer(
    context: Context, decisions: Sequence[Decision], moves: Sequence[Direction]
) -> Logic:
    """The sequencer of the one-clock core: a sample is summed, decided and learned in the clock
    that takes it. A weight access closes the sample port.
    """
    clock, io, flow = context.clock, context.io, context.flow
    sample, deciding, valid = io.sample, flow.deciding, bit()
    wanted = directions_in(decisions)
    given = list(signals_in(moves))

    @always_comb
    def admit() -> None:
        sample.ready.next = clock.advance and not io.weight.valid
        valid.next = sample.valid and not io.weight.valid
        flow.access.idle.next = True
        flow.beat_data.next = sample.data
        deciding.label.next = sample.tags.label
        deciding.learn.next = sample.tags.learn

    @always_comb
    def decide() -> None:
        deciding.taken.next = valid and clock.advance
        flow.write.update.next = valid and deciding.wrong

    @always_comb
    def move() -> None:
        for i in range(len(given)):
            given[i].next = wanted[i] and flow.write.update

    return (
        admit,
        decide,
        move,
        flag_delay(clock, [valid, flow.write.update], flow.decided, 1),
    )


class Direct(Pipeline):
    invariants = "direct"
    circuit = staticmethod(direct_sequencer)

    @classmethod
    def serves(cls, machine: Machine, needs: Needs) -> bool:
        planned = cls.for_weights(machine, needs)
        return not (planned.stages or planned.beats > 1 or planned.has_store or needs.sets_rate)
