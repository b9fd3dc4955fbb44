"""The default core: tuned blocks, their pipelines, and every trick that buys a clock or a LUT.

`datapath` connects the blocks. They compute what the plain ones in core/ do, and `prove` shows it.
Each trick is explained where it is made. These are their gains on the ECP5, with 16-bit weights.
A training speed is for 16 inputs, with a quarter of the samples updating.

- `update_unit` has one adder and no comparator: 44 LUTs, where the plain one takes 132.
- `parts/adder_network` keeps synthesis from merging adders: 184 LUTs for 8 products, not 408.
- `pipelines/early_bias` puts the bias and the threshold into the tree: training is 12% faster.
- `pipelines/replay/one_beat` updates with no second pass: 3 clocks and not 4, or for hinge 4 and
  not 6.
- `pipelines/replay/moves` turns a single unit's steps towards the label ahead of the decision.
  Without that, a core with --target reaches only 130 MHz.
- `weight_memory` uses a block RAM's own output register with --target: 155 MHz and not 107, for
  784 inputs on 4 lanes.
- `multiplier` (--target) and `pipelines/delayed` (--delay) have their rows in docs/performance.md.
"""
