"""What every pipelined core that learns shows outside, whether it has weights or tables."""

from collections.abc import Sequence

from myhdl import block

from mark1_hdl.fast.context import Context
from mark1_hdl.fast.counters import counters
from mark1_hdl.fast.output_unit import Load
from mark1_hdl.fast.result_stage import result_stage
from mark1_hdl.fast.store import Store
from mark1_hdl.fast.weight_port import Accessible, weight_port
from mark1_hdl.parts.delay import delay
from mark1_hdl.parts.module import probes, shown
from mark1_hdl.parts.signals import Logic, Signed
from mark1_hdl.parts.wiring import pack


@block
def outputs(
    context: Context,
    ranked: Sequence[Signed],
    store: Store,
    load: Load,
    units: Sequence[Accessible],
) -> Logic:
    """The results, the weight port, the counters and the trace of written weights."""
    clock, pipeline, io, flow = context.clock, context.pipeline, context.io, context.flow
    waits = pipeline.compare_stages
    return (
        delay(clock, ranked, store.deciding_totals, waits) if waits else [],
        result_stage(clock, pipeline, store.answer, io.result),
        weight_port(context, load, units),
        counters(context, [flag for unit in units for flag in unit.saturated]),
        pack([weight for unit in units for weight in unit.written], io.trace_weights),
        probes(io=io, clock=clock, flow=flow, adding=flow.adding),
        probes(store=store, load=load, units=units, totals=[unit.total for unit in units]),
        shown("sums", sum=[unit.total for unit in units]),
    )
