"""A host feeds a core that takes frames: from C, and from Python."""

import subprocess

import numpy as np
import pytest

import mark1

SIGNAL = np.random.default_rng(0).integers(-9, 10, (8, 1, 6)) * np.arange(1, 9)[:, None, None]
LABELS = ["calm"] * 4 + ["rough"] * 4
PROGRAM = r"""
#include <stdio.h>
static unsigned shown;
#define MARK1_READ(core, offset) ((void)(core), shown)
#define MARK1_WRITE(core, offset, value) ((void)(core), printf("%x=%x ", offset, (unsigned)(value)))
#include "mark1.h"

int main(void)
{
    const unsigned results[] = {0x80000000, 0x10001, 0x10001, 0x20000};
    mark1_sample step = {{5}};
    uint8_t answered = 0;
    mark1_feed(0, &step, MARK1_NO_LABEL, 1);
    mark1_feed(0, &step, 1, 0);
    for (int i = 0; i < 4; i++) {
        shown = results[i];
        printf("%d ", mark1_poll(0, &answered));
    }
}
"""


@pytest.fixture(scope="module")
def model():
    return mark1.train((SIGNAL, LABELS), frame=6, a_units=4).model


def test_the_c_driver_feeds_time_steps_and_gives_each_answer_once(model, tmp_path):
    mark1.generate(model=model, bus="wishbone", out=tmp_path)
    (tmp_path / "main.c").write_text(PROGRAM)
    strict = ["-std=c99", "-Wall", "-Wextra", "-Wconversion", "-Werror"]
    subprocess.run(["gcc", *strict, "main.c"], cwd=tmp_path, check=True)
    printed = subprocess.check_output(["./a.out"], cwd=tmp_path, text=True).split()
    assert printed == ["80=200", "84=5", "80=101", "84=5", "-1", "1", "-1", "0"]


@pytest.mark.signoff
def test_a_device_answers_as_the_model_does(model):
    with mark1.Device(model, port="virtual") as device:
        assert device.predict(SIGNAL) == mark1.predict(model, SIGNAL)


def test_the_reference_takes_a_whole_frame(model):
    reference = mark1.reference((SIGNAL, LABELS), model=model)
    frame = SIGNAL[-1].ravel().tolist()
    assert reference.unpack(reference.pack(frame)) == frame
    assert model.layout.classes[reference.step(frame).answer] == mark1.predict(model, SIGNAL)[-1]


@pytest.mark.signoff
def test_a_users_copy_of_the_core_is_verified(tmp_path):
    options = {"frame": 6, "a_units": 4, "epochs": 2}
    mark1.generate((SIGNAL, LABELS), out=tmp_path, **options)
    assert mark1.verify((SIGNAL, LABELS), rtl=tmp_path / "mark1.v", **options).match
