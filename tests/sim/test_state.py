"""A state saved from one core and loaded into another, in the model and in the Verilog."""

import numpy as np
import pytest

from machines import machine, noise
from mark1_golden import Averaged, Classic, Format, Hinge, InputError, Voted, model_of, state
from mark1_hdl import to_verilog
from mark1_sim import verify
from proving import planted

FINE = {"input_format": Format(8, 5), "weight_format": Format(14, 11)}
CORES = {
    "classic": machine(3, Classic(), classes=3),
    "hinge": machine(2, Hinge(), **FINE),
    "balanced": machine(3, Hinge(balance=True, class_counts=(5, 2, 3)), classes=3, **FINE),
    "averaged": machine(2, Averaged(count_bits=4)),
    "folded averaged": machine(7, Averaged(forget=6), classes=3, lanes=3),
    "delayed averaged": machine(2, Averaged(count_bits=4), delay=6),
    "delayed folded averaged": machine(5, Averaged(count_bits=4), lanes=2, delay=2),
    "delayed hinge": machine(2, Hinge(), delay=3, **FINE),
    "wide averaged": machine(2, Averaged(count_bits=30), bus="wishbone"),
    "voted": machine(2, Voted(vectors=3, count_bits=2), classes=3),
    "folded voted": machine(5, Voted(vectors=4, count_bits=3), lanes=2),
}


def learned(core, rows=60):
    model = model_of(core)
    model.present(*noise(core, rows))
    model.flush()
    return model


@pytest.mark.parametrize("name", CORES)
def test_a_restored_model_goes_on_as_the_saved_one(name):
    core = CORES[name]
    saved, loaded = learned(core), learned(core, 7)
    words = state.words_of(core, saved)
    addresses = state.addresses_of(core)
    assert [state.access(core, saved, address, None) for address in addresses] == words.tolist()
    for address, word in zip(addresses, words.tolist(), strict=True):
        assert state.word_format(core).holds(word)
        state.access(core, loaded, address, word)
    rebuilt = model_of(state.machine_with(core, words))

    inputs, labels = noise(core, 200)
    learn = np.arange(200) % 3 > 0
    expected = saved.present(inputs, labels, learn).sums
    for model in loaded, rebuilt:
        assert np.array_equal(model.present(inputs, labels, learn).sums, expected)
        assert np.array_equal(state.words_of(core, model), state.words_of(core, saved))


@pytest.mark.parametrize("name", list(CORES)[1:])
def test_the_verilog_goes_on_from_a_restored_state(name, no_late_copy):
    assert verify(CORES[name], *noise(CORES[name], 12), epochs=1).failure is None


@pytest.mark.parametrize(
    ("name", "pattern", "replacement"),
    [
        ("hinge", r"(rate_state_age <= )\w+\[18:0\]", r"\1rate_state_age"),
        ("averaged", r"(count <= )load_word\[3:0\]", r"\1count"),
        ("voted", r"(survived <= )found", r"\1halving ? found : survived"),
        ("voted", r"(age <= )\w+\[1:0\]", r"\1age"),
    ],
)
def test_the_stress_finds_a_word_that_is_not_restored(name, pattern, replacement, tmp_path):
    core, path = CORES[name], tmp_path / "faulty.v"
    path.write_text(planted(pattern, replacement)(to_verilog(core)))
    assert "restored state" in verify(core, *noise(core, 12), epochs=1, rtl=path).failure


def test_a_voted_core_can_start_in_any_slot(no_late_copy):
    core = CORES["voted"]
    words = state.words_of(core, learned(core, 9))
    words[-4:] = 2, 0, 1, 3
    start = state.machine_with(core, words)
    assert verify(start, *noise(core, 12), epochs=1).failure is None


def test_averaged_answers_with_the_weights_that_were_loaded():
    core = CORES["averaged"]
    model, sample = learned(core), np.array([[3, 5]])
    for index, weight in enumerate([2, -7, 0]):
        state.access(core, model, state.Address(0, 0, index), weight)
    assert model.infer(sample).sums.tolist() == [[3 * 2 - 5 * 7]]
    model.present(sample, np.array([0]))
    assert model.kept.tolist() == [[[2, -7, 0, 1]]]


def test_a_state_that_no_core_could_have_is_refused():
    core = CORES["voted"]
    words = state.words_of(core, learned(core))
    with pytest.raises(InputError, match="has 49 words, and not 48"):
        state.machine_with(core, words[1:])
    words[-2] = 3
    with pytest.raises(InputError, match="current slot"):
        state.machine_with(core, words)
