"""The tuned blocks, the pipelines, and every trick that buys a clock or a LUT.

`datapath` connects them. They compute what the plain blocks in core/ do.
"""
