"""Lays the converter's text out for readers. No logic is changed, added or removed."""

import re

_REGISTER = re.compile(
    r"always @\(posedge (?P<clock>\w+)\) begin  // \w+\n"
    r"    if \((?P<enable>\w+)\) begin\n"
    r"(?P<loads>(?:        \w+ <= [^\n]*;\n)+)"
    r"    end\n"
    r"end"
)


def tidy(text: str) -> str:
    text = re.sub(r"^// $| +$", "", text, flags=re.MULTILINE)
    # Icarus starts a thread whenever it enters a named block, so only those that need a scope
    # for their variables keep the name.
    text = re.sub(r"begin: (\w+)\n(?! +(?:reg|integer) )", r"begin  // \1\n", text)
    text = re.sub(r"(?s)initial begin\n.*?\nend", lambda rom: rom[0].replace(" <= ", " = "), text)
    # MyHDL gives a large constant a sign bit, even where the target has no room for it.
    text = re.sub(r"(?<== )\d+'h(\w+);", _trimmed, text)
    text = text.replace("\n\n/* verilator lint_on WIDTHTRUNC", "\n/* verilator lint_on WIDTHTRUNC")
    text = re.sub(r"// ----.*\n+(?=// ----)", "", text)  # the banner of a block that was pruned
    paragraphs: list[str] = []
    for paragraph in re.split(r"\n{2,}", text.strip()):
        joined = paragraphs and _join(paragraphs[-1], paragraph)
        paragraphs[len(paragraphs) - bool(joined) :] = [joined or paragraph]
    return "\n\n".join(paragraphs) + "\n"


def _trimmed(constant: re.Match[str]) -> str:
    return f"{int(constant[1], 16).bit_length() or 1}'h{constant[1]};"


def _join(above: str, below: str) -> str | None:
    """Neighbours that read as one: assignments, or registers with the same enable."""
    if above.startswith("assign") and below.startswith("assign"):
        return f"{above}\n{below}"
    new = _REGISTER.fullmatch(below)
    old = new and _REGISTER.fullmatch(above)
    if new and old and old.group("clock", "enable") == new.group("clock", "enable"):
        return above[: old.end("loads")] + below[new.start("loads") :]
    return None
