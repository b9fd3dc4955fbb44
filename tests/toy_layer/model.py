"""A layer that limits each input, as it would be written in `mark1_golden/layers/`."""

from dataclasses import dataclass

from mark1_golden import Layer


@dataclass(frozen=True, kw_only=True)
class Limiter(Layer):
    NAME = "limiter"

    limit: int

    def respond(self, sensed):
        return sensed.clip(max=self.limit)
