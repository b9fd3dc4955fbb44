"""The default core: tuned blocks, their pipelines, and every trick that buys a clock or a LUT.

`datapath` connects the blocks. They compute what the plain ones in core/ do, and `prove` shows it.
Each trick is explained where it is made. These are their gains on the ECP5, with 16-bit weights.
A training speed is for 16 inputs, with a quarter of the samples updating.

    where                          trick                                      gain
    update_unit                    one adder, and saturation from its carry   44 LUTs, not 132
    ../parts/adder_network         adders that synthesis cannot merge         184 LUTs, not 408,
                                                                              for 8 products
    early_bias                     the bias and the threshold join the tree   12% faster training
    pipelines/replay/one_beat      an update with no second pass              3 clocks, not 4; for
                                                                              hinge 4, not 6
    pipelines/delayed              updates that take effect late              no clock for one
    multiplier                     the DSP's own registers, with --target     180 MHz, not 126
    weight_memory                  the block RAM's own, with --target         155 MHz, not 107, for
                                                                              784 inputs on 4 lanes
"""
