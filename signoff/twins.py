"""A miter in which a core and its mutant share every register that the mutation leaves alone."""


def twins(graph, switch, steps):
    """Builds the gates of an ASCII AIGER graph twice, with input number `switch` low and high.

    The second copy has its own of only those latches that the switch can reach in `steps` clocks.
    The output is high when an old output, or a shared latch's next value, differs between the two.
    If it is never high, then by induction sharing changed nothing, and the two are equivalent.
    """
    head, *lines = graph.splitlines()
    top, *counts = map(int, head.split()[1:6])
    rows = (tuple(map(int, line.split())) for line in lines)
    inputs, latches, outputs, gates = ([next(rows) for _ in range(count)] for count in counts)
    (switched,) = inputs[switch]
    apart = _reached(switched, latches, gates, steps)
    own = {latch: 2 * (top + n) for n, latch in enumerate(sorted(apart), 1)}
    built = []

    def both(a, b):
        built.append((2 * (top + len(own) + len(built) + 1), a, b))
        return built[-1][0]

    def copy(renamed):
        def literal(old):
            return renamed.get(old & ~1, old & ~1) ^ old & 1

        for gate, a, b in gates:
            renamed[gate] = both(literal(a), literal(b))
        return literal

    true, mutant, same = copy({switched: 0}), copy({switched: 1} | own), 1
    for *_, watched in *outputs, *(row for row in latches if row[0] not in apart):
        a, b = true(watched), mutant(watched)
        same = both(same, both(both(a, b ^ 1) ^ 1, both(a ^ 1, b) ^ 1))
    table = [
        ("aag", top + len(own) + len(built), len(inputs), len(latches) + len(own), 1, len(built)),
        *inputs,
        *((latch, true(value)) for latch, value in latches),
        *((own[latch], mutant(value)) for latch, value in latches if latch in apart),
        (same ^ 1,),
        *built,
    ]
    return "".join(" ".join(map(str, row)) + "\n" for row in table)


def _reached(switched, latches, gates, steps):
    found = set()
    for _ in range(steps):
        touched = {switched, *found}
        for gate, a, b in gates:
            if a & ~1 in touched or b & ~1 in touched:
                touched.add(gate)
        found = {latch for latch, value in latches if value & ~1 in touched}
    return found
