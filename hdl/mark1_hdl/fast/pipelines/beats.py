"""What the pipelines that have stages share: a beat, and the flags that travel beside it."""

from myhdl import always_comb, block

from mark1_golden import Machine
from mark1_hdl.fast.context import Context
from mark1_hdl.fast.pipelines.flow import Flow
from mark1_hdl.parts.delay import delay, flag_delay
from mark1_hdl.parts.signals import Bit, Bundle, Logic, Word, bit, bundle_like, fixed, like
from mark1_hdl.parts.wiring import wire
from mark1_hdl.ports import Samples


class Beat(Bundle):
    """The beat that has just been fetched."""

    def __init__(self, sample: Samples, flow: Flow) -> None:
        self.valid = bit("the beat just fetched is to be summed")
        self.restore = like(flow.restoring, "the row just fetched is to be restored")
        self.row = like(flow.read_row, "the row of weights that goes with it")
        self.data = flow.beat_data
        self.tags = bundle_like(sample.tags)


@block
def padding(machine: Machine, at_end: Bit, entering: Word, data: Word) -> Logic:
    inputs = machine.features - (machine.beats - 1) * machine.lane_count
    last_bits = inputs * machine.feature_format.bits
    is_padded = last_bits < len(entering)

    @always_comb
    def pad() -> None:
        """Zeros in any lanes past the last input keep them out of the sum and the update."""
        data.next = entering[last_bits:] if is_padded and at_end else entering

    return pad


@block
def beat_flags(
    context: Context, beat: Beat, first: Bit, summed: Bit, drop: Bit | None = None
) -> Logic:
    """Drives `first` for a sample's first beat, `summed` at its decision, and `flow.decided` in the
    clock after that. `drop` drops every sample that is on its way to a decision."""
    clock, pipeline, flow = context.clock, context.pipeline, context.flow
    adding, deciding, to_decision = flow.adding, flow.deciding, pipeline.decision_stages
    last = bit()
    tags, late = [beat.tags.label, beat.tags.learn], pipeline.ram_stages
    needs_update, dropped = like(flow.decided.update, ""), fixed(bit()) if drop is None else drop

    @always_comb
    def mark_beat() -> None:
        first.next = beat.row == 0
        last.next = beat.valid and beat.row == pipeline.beats - 1

    @always_comb
    def decide() -> None:
        deciding.taken.next = summed and clock.advance and not dropped
        needs_update.next = summed and (
            deciding.wrong or (context.control.always_update and deciding.learn)
        )

    return (
        mark_beat,
        wire([beat.valid, beat.tags.learn], [flow.fetched, flow.learning]),
        flag_delay(clock, beat.valid, adding.valid, pipeline.tree_stages),
        delay(clock, first, adding.first, pipeline.tree_stages),
        delay(clock, tags, [deciding.label, deciding.learn], to_decision - late),
        delay(clock, beat.tags.label, deciding.early_label, pipeline.sum_stages - late)
        if pipeline.compare_stages
        else [],
        flag_delay(clock, last, summed, to_decision, flush=drop),
        decide,
        flag_delay(clock, [summed, needs_update], flow.decided, 1, flush=drop),
    )
