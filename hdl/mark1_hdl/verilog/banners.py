"""The module is flat, so comment lines mark where each block's logic begins."""

from myhdl._extractHierarchy import _UserVerilogCode

from mark1_hdl.parts.signals import Logic


class Comment(_UserVerilogCode):  # type: ignore[misc]
    """Text that the converter writes out among the processes."""

    name = "comment"

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


def add_banners(instance: Logic, path: str = "") -> None:
    """A block gets one if it is the main block of its file, and not a general part."""
    subs, heading = [], None
    for sub in instance.subs:
        if hasattr(sub, "subs") and _is_main_block(sub):
            add_banners(sub, f"{path} / {sub.name}" if path else sub.name)
            heading = None
        elif heading is None:
            heading = Comment(f"// ---- {path or instance.func.__name__} ".ljust(99, "-") + "\n\n")
            subs.append(heading)
        subs.append(sub)
    instance.subs = subs


def _is_main_block(instance: Logic) -> bool:
    package, _, file = instance.func.__module__.rpartition(".")
    return not package.endswith(".parts") and file in instance.func.__name__
