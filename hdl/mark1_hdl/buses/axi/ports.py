"""The AXI ports."""

from mark1_golden import Machine
from mark1_golden.machine import STREAM_BITS
from mark1_hdl.buses.axi_lite.subordinate import Lite
from mark1_hdl.buses.layout import SampleLayout, padded_bits, power_of_two, result_bytes
from mark1_hdl.buses.peripheral import BusPorts, interrupt_line
from mark1_hdl.parts.signals import Bundle, bit, output, word

TAG_BITS = 16


def sample_stream_bits(machine: Machine) -> int:
    return _stream_bits(machine, _tags_at(machine) + TAG_BITS * machine.takes_flags)


def result_bits(machine: Machine) -> int:
    """The gap follows the sums, in as many bytes as one of them."""
    return 8 * result_bytes(machine) + padded_bits(machine.result_format)


def result_stream_bits(machine: Machine) -> int:
    return _stream_bits(machine, result_bits(machine))


def result_size(machine: Machine) -> int:
    return _whole_transfers(machine, result_bits(machine)) // 8


def sample_layout(machine: Machine) -> SampleLayout:
    """A beat is the lanes, each padded to whole bytes, and then the label and the flags, if any."""
    input_bits, has_tags = padded_bits(machine.sensor_format), machine.takes_flags
    tags_at = _tags_at(machine)
    beat_bits = _whole_transfers(machine, tags_at + TAG_BITS * has_tags)
    return SampleLayout(
        size=machine.port_beats * beat_bits // 8,
        meaning="a packet holds any number of them",
        lanes=machine.port_lanes,
        inputs_at=0,
        input_bits=input_bits,
        beat_bits=beat_bits,
        label_at=tags_at if has_tags else None,
        flags_at=tags_at + 8 if has_tags else None,
        transfer_bits=sample_stream_bits(machine),
    )


def _tags_at(machine: Machine) -> int:
    return machine.port_lanes * padded_bits(machine.sensor_format)


def _stream_bits(machine: Machine, payload: int) -> int:
    return machine.stream_bits or min(power_of_two(payload), STREAM_BITS[-1])


def _whole_transfers(machine: Machine, payload: int) -> int:
    """The payload's bits, with the padding that fills its last transfer."""
    return payload + -payload % _stream_bits(machine, payload)


class SampleStream(Bundle):
    def __init__(self, machine: Machine) -> None:
        bits = sample_stream_bits(machine)
        self.tvalid = bit("the source has a transfer")
        self.tready = output(bit("the core can take a transfer"))
        self.tdata = word(bits, "samples, laid out as the header says")
        self.tkeep = word(
            bits // 8, "0: a null byte, which is skipped; tie it high if there are none"
        )
        self.tlast = bit("1: the packet ends; it may hold any number of samples")


class ResultStream(Bundle):
    def __init__(self, machine: Machine) -> None:
        bits = result_stream_bits(machine)
        self.tvalid = output(bit("the core has a transfer; each sample has a result, in order"))
        self.tready = bit("the sink can take a transfer")
        self.tdata = output(word(bits, "results, laid out as the header says"))
        self.tkeep = output(word(bits // 8, "always all ones"))
        self.tlast = output(bit("1: the last transfer of a packet's results"))


class AxiPorts(BusPorts):
    def __init__(self, machine: Machine) -> None:
        super().__init__()
        self.s_axis = SampleStream(machine)
        self.m_axis = ResultStream(machine)
        self.s_axil = Lite()
        self.irq = interrupt_line()
