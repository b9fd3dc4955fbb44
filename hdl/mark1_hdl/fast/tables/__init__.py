"""The datapath behind tables, where a sample is a list of addresses and needs no multiplier."""
