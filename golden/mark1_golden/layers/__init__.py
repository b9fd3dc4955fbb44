"""The fixed layers between a sample and the output units, one to a file.

To add a layer:

1. Write a frozen dataclass here that extends `Layer`, with a `NAME` and `respond`. If it changes
   the number of values or their format, override `outputs`, `output_format` and `lanes_in`.
   `respond` gets scaled inputs, perhaps of 8 bits, and its results must fit `output_format`.
   Its own fields are what a model file saves under its `NAME`, so they must be numbers, strings or
   tuples of these. Check them in `__post_init__`. Its `repr` goes into the core's fingerprint, so
   a field that is added after a release needs `repr=False`.
2. Write its circuit in `mark1_hdl/layers/NAME.py`, as that package's docstring describes.
3. List it in `LAYERS`.

`Machine(layers=(...), ...)` then trains, saves, loads, generates, verifies and proves with it, and
so does every command that is given its model file. To get such a file, `replace` the `layers` and
`init` of a trained model's machine, and save that model. An option that makes the layer from data
belongs in `mark1.design.layers`.
"""

from mark1_golden.layers.association import Association
from mark1_golden.layers.conditioning import Conditioning
from mark1_golden.layers.frames import FrameUnits
from mark1_golden.layers.layer import Layer
from mark1_golden.layers.tables import Tables

LAYERS: list[type[Layer]] = [Conditioning, FrameUnits, Association, Tables]
"""In the order in which a sample passes those that a machine has."""
