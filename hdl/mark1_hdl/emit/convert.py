"""Turns a block into Verilog modules."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mark1_hdl.emit.hierarchy import Instance, Module, modules_of
from mark1_hdl.emit.liveness import prune
from mark1_hdl.emit.modules import NAME, Attributes, module_text
from mark1_hdl.emit.naming import Named
from mark1_hdl.emit.patches import forget_arrays, quick_elaboration
from mark1_hdl.emit.probes import Scope
from mark1_hdl.parts.module import converting
from mark1_hdl.parts.signals import Logic

ONE_FILE = "/* verilator lint_{} DECLFILENAME */"


@dataclass(frozen=True)
class Converted:
    verilog: str
    scope: Scope
    """The top block, through which the published signals are found."""


def convert(
    top: Logic, ports: list[Named], name: str, attributes: Attributes | None = None
) -> Converted:
    """The module `name` with these ports in this order, and then those below it, named after it.

    A `top` that was made within `converting()` has not wasted time on the modules' insides.
    """
    with quick_elaboration(), converting():
        *inner, outer = prune(modules_of(top, ports))
        names: dict[Module, str] = {}
        by_text: dict[str, str] = {}
        variants = Counter[str]()
        for module in inner:
            text = module_text(module, names, is_top=False, attributes={})
            if text not in by_text:
                variants[module.kind] += 1
                number = f"_{variants[module.kind]}" if variants[module.kind] > 1 else ""
                by_text[text] = f"{name}_{module.kind}{number}"
            names[module] = by_text[text]
        text = module_text(outer, names, is_top=True, attributes=attributes or {})
        texts = [text.replace(NAME, name)]
    forget_arrays()
    if by_text:
        by_name = {own: text.replace(NAME, own) for text, own in by_text.items()}
        below = [by_name[own] for own in dict.fromkeys(map(names.__getitem__, _top_down(outer)))]
        texts[0] += f"{ONE_FILE.format('off')}  // The submodules follow.\n"
        texts += [*below[:-1], f"{below[-1]}{ONE_FILE.format('on')}\n"]
    return Converted("\n".join(texts), Scope(outer.body, outer))


def _top_down(module: Module) -> Iterator[Module]:
    """The modules below this one, each ahead of its own parts, as a reader meets them."""
    for inner in dict.fromkeys(p.module for p in module.parts if isinstance(p, Instance)):
        yield inner
        yield from _top_down(inner)
