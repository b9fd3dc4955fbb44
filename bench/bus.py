"""What the AXI wrapper costs: its throughput and area beside the bare core's."""

from dataclasses import replace

import workload
from figures import median_figures
from mark1_hdl import to_verilog, top_ports
from mark1_sim import verify

SAMPLES = 2000
UPDATING = (0, 0.1, 1)


def samples_a_clock(core, updating):
    verdict = verify(core, *workload.samples(core, SAMPLES, updating), epochs=1)
    assert verdict.match, verdict.failure
    return SAMPLES / verdict.cycles


def main():
    shares = " | ".join(f"Msamples/s, {share:.0%} updating" for share in UPDATING)
    print(f"| core | MHz | LUTs | FFs | {shares} |\n|---|{'--:|' * (3 + len(UPDATING))}")
    bare, alone = workload.machine(), []
    for name, core in ("bare", bare), ("behind AXI", replace(bare, bus="axi")):
        figures = median_figures(to_verilog(core), "mark1", top_ports(core))
        rates = [figures.fmax_mhz * samples_a_clock(core, share) for share in UPDATING]
        alone = alone or rates
        cells = [f"{rate:.1f} ({rate / base:.0%})" for rate, base in zip(rates, alone, strict=True)]
        area = f"{figures.area.luts:,} | {figures.area.ffs:,}"
        print(f"| {name} | {figures.fmax_mhz:.0f} | {area} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
