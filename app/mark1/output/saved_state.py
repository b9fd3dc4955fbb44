"""A state as the C driver saves it, in little-endian words of 32 bits: the core's fingerprint, each
learned word (low half first if it needs two), and a checksum."""

from functools import reduce

import numpy as np

from mark1.design.design import Design
from mark1.model.model import Model
from mark1_golden import InputError, Machine, Raw, model_of, state
from mark1_golden.fingerprint import earlier_fingerprint, fingerprint, settings_fingerprint

WORD = np.dtype("<u4")


def model_from(saved: bytes, core: Design) -> Model:
    machine, basis = core.machine, core.basis
    if basis.layout is None:
        raise InputError(
            "a model needs the data's names, so generate the core from DATA or a model"
        )
    _require_state(machine)
    learned = _learned_in(saved, machine)
    return Model(state.machine_with(machine, learned), basis.scaling, basis.layout, basis.seen)


def state_of(source: Design, core: Design) -> bytes:
    """The state that `source` has at reset, as the C driver would have saved it from `core`."""
    machine = source.machine
    _require_state(core.machine)
    same_scaling = source.basis.scaling.to_json() == core.basis.scaling.to_json()
    if settings_fingerprint(machine) != settings_fingerprint(core.machine) or not same_scaling:
        raise InputError("this model's rule, formats or scaling are not the core's")
    learned = state.words_of(machine, model_of(machine))
    return _sealed(learned.astype(_learned_word(machine)).tobytes(), fingerprint(core.machine))


def _learned_in(saved: bytes, machine: Machine) -> Raw:
    """A state from the rule's earlier revision lacks the words added since, which start at 0."""
    earlier = earlier_fingerprint(machine)
    is_earlier = saved.startswith(np.array(earlier, WORD).tobytes())
    blocks = state.blocks_of(machine)
    present = np.repeat([not (is_earlier and b.added) for b in blocks], [b.size for b in blocks])
    size = present.sum() * _learned_word(machine).itemsize + 2 * WORD.itemsize
    if len(saved) != size:
        raise InputError(f"this core's saved state has {size:,} bytes, and not {len(saved):,}")
    words = saved[WORD.itemsize : -WORD.itemsize]
    if saved != _sealed(words, earlier if is_earlier else fingerprint(machine)):
        raise InputError("this state is blank or damaged, or another core saved it")
    learned = np.zeros(len(present), np.int64)
    learned[present] = np.frombuffer(words, _learned_word(machine))
    return learned


def _require_state(machine: Machine) -> None:
    if not machine.learns:
        raise InputError("a frozen core has no state, since its weights are built in")


def _learned_word(machine: Machine) -> np.dtype[np.signedinteger]:
    return np.dtype("<i8" if state.word_format(machine).bits > 32 else "<i4")


def _sealed(learned: bytes, core_fingerprint: int) -> bytes:
    words = [core_fingerprint, *np.frombuffer(learned, WORD).tolist()]
    checksum = reduce(lambda total, word: ((total << 5 | total >> 27) + word) % 2**32, words, 0)
    return np.array([*words, checksum], WORD).tobytes()
