"""The registers that carry samples and results, and how a sample fills them."""

from importlib.resources import files

from mark1_golden import Machine
from mark1_hdl.buses.layout import SampleLayout, power_of_two
from mark1_hdl.buses.registers import (
    WORD_BITS,
    Field,
    Kind,
    Register,
    gap_registers,
    memory_map,
    number,
    register_of,
    whole_words,
)
from mark1_hdl.buses.timing import longest_wait
from mark1_hdl.parts.signals import index_bits

START, DATA, RESULT, SUM_UNIT, SUM = range(0x80, 0x94, 4)
FLAGS_AT = 8
FRAME_COUNT_AT, FRAME_COUNT_BITS = 16, 8
POSTED_PAIR = START // 8
"""Writes to START and DATA, which share these 8 bytes, are posted: answered at once, and carried
out afterwards. The host's next access waits until they are done."""
DATA_SHEET = files(__package__).joinpath("data_sheet.md").read_text("utf-8")


def registers(machine: Machine) -> list[Register]:
    learns, units = int(machine.learns), machine.units
    second_flag = "it begins a recording" if machine.frames else "store it in the trainer"
    missing = "the latest sample is incomplete, dropped or still waiting"
    counted = FRAME_COUNT_BITS if machine.frames else 0
    tags = [
        Field("label", 0, 8, "the correct class; writing START begins a new sample"),
        Field("flags", FLAGS_AT, 2, f"1: learn from this sample, 2: {second_flag}"),
    ]
    result = [
        Field("answer", 0, index_bits(machine.classes), "the latest sample's class"),
        Field("updated", 8, learns, "1: that sample updated the weights"),
        Field("frame_count", FRAME_COUNT_AT, counted, "frames answered since reset; it wraps"),
        Field("no_answer", 31, 1, f"1: {'no frame has an answer yet' if counted else missing}", 1),
    ]
    unit_bits = index_bits(units) if units > 1 else 0
    sum_bits = whole_words(machine.result_format.bits)
    no_tags = [Field("start", 0, WORD_BITS, "a write begins a sample")]
    its_sum = "that unit's sum in the latest result, sign-extended"
    own = [
        *register_of(START, "start", Kind.PORT, *(tags if machine.takes_flags else no_tags)),
        *number(DATA, "data", Kind.PORT, WORD_BITS, "the sample's next inputs, the first lowest"),
        *register_of(RESULT, "result", Kind.STATUS, *result),
        *number(SUM_UNIT, "sum_unit", Kind.SETTING, unit_bits, "the unit whose sum SUM shows"),
        *number(SUM, "sum", Kind.STATUS, sum_bits, its_sum),
    ]
    return sorted(memory_map(machine) + gap_registers(machine) + own)


def slot_bits(machine: Machine) -> int:
    """An input fills one of C's integer types, so that an array of them needs no packing."""
    return power_of_two(machine.sensor_format.bits)


def data_words(machine: Machine) -> int:
    return -(-machine.sensors * slot_bits(machine) // WORD_BITS)


def sample_layout(machine: Machine) -> SampleLayout:
    return SampleLayout(
        size=(1 + data_words(machine)) * WORD_BITS // 8,
        meaning="a word for START, and then the words for DATA",
        lanes=machine.port_lanes,
        inputs_at=WORD_BITS,
        input_bits=slot_bits(machine),
        beat_bits=machine.port_lanes * slot_bits(machine),
        label_at=0 if machine.takes_flags else None,
        flags_at=FLAGS_AT if machine.takes_flags else None,
    )


def facts(machine: Machine) -> dict[str, str]:
    words = f"{data_words(machine)} x {WORD_BITS} bits to DATA"
    waiting = "DATA waits" if machine.frames else "DATA, RESULT and GAP wait"
    return {
        "throughput": "set by the host's writes and reads, each of which takes several clocks",
        "writes": f"a sample is {words}, with {slot_bits(machine)} bits for each input",
        "longest wait": f"{waiting} up to {longest_wait(machine):,} clocks",
    }
