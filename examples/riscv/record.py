"""Makes up a pump's vibration on two days, as a 12-bit converter would record it at 2 kHz.

Each day is a folder with a WAV file for each state of the pump. All are about equally loud.
"""

from pathlib import Path

import numpy as np
from scipy.io import wavfile

RATE = 2000
DAYS = {"monday": (100, 1000), "friday": (95, 48)}
"""The shaft's turns in a second, and the time steps in each recording."""


def vibration(state, turns, noise):
    """A loose mount rattles at three times the shaft's speed, and a worn bearing rings."""
    angle = 2 * np.pi * turns
    fault = {
        "healthy": 0,
        "loose": 0.8 * np.sin(3 * angle),
        "worn": 2 * np.exp(-5 * (2.3 * turns % 1)) * np.sin(8 * angle),
    }[state]
    signal = np.sin(angle) + fault + 0.25 * noise
    return np.rint(400 * signal / signal.std()).astype(np.int16)


def main():
    random = np.random.RandomState(0)  # Unlike a Generator, it draws the same in every version.
    for day, (speed, steps) in DAYS.items():
        Path(day).mkdir(exist_ok=True)
        for state in "healthy", "loose", "worn":
            turns = random.uniform() + speed * np.arange(steps) / RATE
            signal = vibration(state, turns, random.normal(size=steps))
            wavfile.write(f"{day}/{state}.wav", RATE, signal)
            print(f"{day}/{state}.wav")


if __name__ == "__main__":
    main()
