"""Loading, saving and using a running core, on simulated boards that these tests make."""

import json

import numpy as np
import pytest

import mark1
from mark1.design.prepare import describe
from mark1_driver.running import mapped
from mark1_golden import model_of, state
from mark1_hdl.buses.registers import memory_map
from signoff_cases import cases

PATIENT = "--timeout 60"
RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.integers(-9, 10, (24, 2))
NAMES = np.where(FEATURES.sum(axis=1) + RANDOM.integers(-6, 7, 24) > 0, "high", "low")
EARLIER, LATER = (FEATURES[:16], NAMES[:16]), (FEATURES[16:], NAMES[16:])
RULES = {
    "hinge": {"rule": "hinge", "balance": True, "scale": "standard"},
    "averaged": {"rule": "averaged", "forget": 8},
    "voted": {"rule": "voted", "vectors": 3},
    "tables": {"tables": 2, "table_bits": 2},
}


def words(model):
    return state.words_of(model.machine, model_of(model.machine)).tolist()


@pytest.mark.parametrize("rule", cases({rule: rule for rule in RULES}, quick=["hinge"]))
def test_learning_survives_a_power_cycle(rule, tmp_path):
    model = mark1.train(EARLIER, epochs=2, **RULES[rule]).model
    twice = tuple(np.concatenate([part, part]) for part in LATER)
    expected = mark1.adapt(model, twice).model
    with (
        mark1.virtual_board(EARLIER, epochs=2, **RULES[rule]) as port,
        mark1.Device(model, port=port, timeout=60) as device,
    ):
        assert words(device.read()) != words(model)
        device.load()
        assert device.learn(LATER)[0] == mark1.predict(model, LATER[0])[0]
        device.save(tmp_path / "saved.json")
        device.reset()
        assert device.counters["sample_count"] == 0
        device.load(tmp_path / "saved.json")
        device.learn(LATER)
        assert words(device.read()) == words(expected) != words(model)
        assert device.predict(LATER[0]) == mark1.predict(expected, LATER[0])


def test_the_command_loads_saves_and_looks(cli, cli_json, tmp_path):
    def weights(name):
        return json.loads((tmp_path / name).read_text())["weights"]

    cli("train and --out and.json")
    cli("train and --fire ge --out other.json")
    with mark1.virtual_board("and") as port:
        board = f"board --port {port} {PATIENT}"
        assert "no sample since its reset" in cli(f"{board} and --out blank.json").stderr
        assert weights("blank.json") == [[0, 0, 0]]
        assert cli_json(f"{board} --model and.json")["loaded"]
        assert "another rule" in cli(f"{board} --model other.json", 2).stderr
        cli(f"{board} --model blank.json --out saved.json")
        assert weights("saved.json") == weights("and.json") == [[2, 1, -2]]

        trained = cli_json(f"{board} or --model and.json")
        assert trained["match"]
        assert trained["raw"] == cli_json("train or --model and.json")["raw"]
        assert cli_json(board)["counters"]["update_count"] == trained["updates"] > 0
        cli(f"{board} or --out saved.json")
        assert weights("saved.json") == [trained["weights"][0] + trained["bias"]]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("--port virtual", "needs DATA or --model"),
        ("--port virtual --out saved.json", "--out needs DATA or --model"),
        ("--port virtual --lanes 1", "--lanes needs DATA or --model"),
        ("and --port virtual --out saved.json --test or", "--test is for training"),
        ("and --port virtual --out missing/saved.json", "cannot write"),
    ],
)
def test_bad_command_lines(cli, line, reason):
    assert reason in cli(f"board {line}", 2).stderr


@pytest.fixture
def frozen_registers(tmp_path):
    """A file with a core's constants at 0x1100. Whatever is written to it, nothing happens."""
    model, path = mark1.train("and").model, tmp_path / "memory"
    path.write_bytes(bytes(0x2000))
    with mapped(path, 0x1100) as memory:
        for register in memory_map(describe(None, model=model, bus="axi-lite").machine):
            memory.write(register.offset, register.value)
    return model, path


def test_a_device_file_is_mapped_at_its_address(frozen_registers):
    model, path = frozen_registers
    before = path.read_bytes()
    assert before[0x1101:0x1104] == b"1KM"
    with mark1.Device(model, mmio=path, address=0x1100) as device:
        assert path.read_bytes() == before
        with pytest.raises(mark1.Mark1Error, match="3 words that were loaded, 3 read back wrong"):
            device.load()
    with pytest.raises(mark1.InputError, match="closed"):
        device.read()


@pytest.mark.parametrize(
    ("keywords", "reason"),
    [
        ({"address": 0x1000}, "not a mark1 core"),
        ({"address": 0x1104}, "multiple of 256"),
        ({"address": 0x4000}, "cannot map"),
        ({"address": 0x1100, "bus": "axi"}, "axi-lite or wishbone"),
        ({"port": "virtual"}, "either port"),
    ],
)
def test_bad_devices(frozen_registers, keywords, reason):
    model, path = frozen_registers
    with pytest.raises(mark1.Mark1Error, match=reason):
        mark1.Device(model, mmio=path, **keywords)
