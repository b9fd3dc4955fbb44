"""Formal proofs of a generated core. See docs/proofs.md.

Most templates say what every register holds on the way, so that induction over one clock proves
them all together. The rest are left to property-directed reachability, which finds its own
invariants. `weights`, `data`, `delay` and `equivalence` first prove the assertions of `order`, and
then assume them. Logic with no loop needs no such invariants: see `alone`. The templates in
`blocks/` and `steps/` compare it with hdl's plain blocks, which `plain` converts.

A template names a signal by the role that its block publishes with `probes`:
`core.sequencer.pause` is the signal, and `core.sequencer.pause.cut` is what its readers get once it
is cut. Yosys flattens the design first, so a cut touches one instance only. Each part of a core
brings its own templates:

- `Pipeline.invariants` names a folder in `pipelines/`. It has `order`, `data`, `writes` if the
  pipeline learns, and `deciding` and `lockstep` if it has an equivalence.
- `Store.invariants` names a file in `stores/`: how often a sample is summed, and what becomes its
  result.
- A rule's decision block names a file in `decisions/`: the signals cut so that any decision comes.
- `Bus.properties` names files in `buses/`.
- A layer's `Circuit` names a file in `layers/` and one in `arithmetic/`.

A new datapath is a file in `datapaths/`. Any other new subject of proofs is a function that yields
`claims.Property`, listed in `properties`.
"""

from mark1_fpga.formal.prover import Finding, Outcome, findings

__all__ = ["Finding", "Outcome", "findings"]
