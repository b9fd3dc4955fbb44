"""The base of every link through a bus. Everything except samples goes through registers."""

from abc import abstractmethod

from mark1_driver.core import Core
from mark1_driver.errors import BusError
from mark1_driver.transactions import training_writes
from mark1_golden import Machine
from mark1_golden.state import Address
from mark1_golden.trace import gap_of
from mark1_hdl.buses.layout import Result
from mark1_hdl.buses.registers import WORD_BITS, Command, Kind
from mark1_hdl.ports import traced_weights
from mark1_sim.bench.script import (
    FIRST_SUM,
    Ending,
    Fault,
    Record,
    Script,
    row_beats,
    table,
)
from mark1_sim.bench.timing import settling_clocks, timeout_clocks

LONGEST_PAUSE = 1 << 14
EVERY_BYTE = 0b1111


class BusLink(Core):
    HUNG = Fault.HUNG

    traced = False
    has_strobes = False

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine)
        self._results: list[list[int]] = []
        self._wrong_gaps: list[str] = []
        self._start_clock: int | None = None
        self._end_clock, self._training = 0, False
        self._timeout, self._settling = timeout_clocks(machine), settling_clocks(machine)
        self.poll_clocks, self.most_busy_clocks = self._settling, 8 * self._timeout

    @abstractmethod
    async def write_word(self, offset: int, value: int, strobes: int = EVERY_BYTE) -> None:
        """Some buses can write only some of the bytes."""

    @abstractmethod
    async def send(self, script: Script) -> None:
        """Return once the samples are accepted. Each result goes to `take_result` as it comes."""

    @abstractmethod
    async def drain(self) -> None:
        """Wait for every result."""

    @abstractmethod
    def now(self) -> int:
        """The time, in clocks."""

    def interrupted(self) -> bool | None:
        """None where `irq` cannot be seen."""
        return None

    async def reset(self, last: Script) -> None:
        """Reset the core, in the middle of these samples if its pin can be reached."""
        await self.send(last)
        await self.write(reset=1)

    def take_result(self, result: Result, has_gap: bool = True) -> None:
        """The scoreboard compares the sums with the model's, so the gap is checked against them."""
        self._end_clock = self.now()
        answer, updated, sums, gap = result
        self._results.append([self._end_clock, answer, updated, *sums])
        if has_gap and gap != (expected := gap_of(sums)):
            self._wrong_gaps.append(f"the gap of the sums {sums}: expected {expected}, got {gap}")

    async def check_identity(self) -> None:
        for name, (register, field) in self._fields.items():
            if register.kind is Kind.CONSTANT and (value := await self.read(name)) != field.value:
                raise BusError(f"the register field {name}: expected {field.value}, got {value}")

    async def busy_clocks(self) -> int:
        return self._end_clock - (self._start_clock or 0)

    async def play(self, script: Script) -> Record:
        answers: list[list[int]] = []
        fault = None
        try:
            if script.train is None:
                await self._play(script, answers)
            else:
                await self._train(script, script.train)
            if script.ending is Ending.DRAIN and not self._training:
                await self.drain()
                await self.pause(self._settling)
        except BusError as error:
            fault = str(error)
        fault = next(iter(self._wrong_gaps), fault)
        m, results, self._results = self.machine, self._results, []
        trace = table([], traced_weights(m))
        return Record(
            table(results, FIRST_SUM + m.units), trace, table(answers, 2), fault, self._training
        )

    async def _play(self, script: Script, answers: list[list[int]]) -> None:
        if self._start_clock is None:
            await self.check_identity()
            self._start_clock = self.now()
        if script.clear:
            await self.command(Command.FORGET)
        if script.rate_shift is not None:
            await self.command(Command.SET_RATE, new_rate_shift=script.rate_shift)
            if (shift := await self.read("rate_shift")) != script.rate_shift:
                raise BusError(f"rate_shift: expected {script.rate_shift}, got {shift}")
        for index, gain, offset in script.rescalings:
            numbers = {"new_gain": gain, "new_offset": offset}
            numbers |= {f"{name}_high": value >> WORD_BITS for name, value in numbers.items()}
            await self.command(Command.SET_SCALING, scaling_index=index, **numbers)
        if not script.learning:
            await self.write(learning=0)
        start, beats = 0, row_beats(self.machine)
        for access in script.accesses:
            end = -(-access.after // beats)
            await self.send(script.part(start, end))
            address = Address(access.vector, access.unit, access.input)
            answers.append([end * beats, await self.access(address, access.load)])
            start = end
        finish = self.reset if script.ending is Ending.RESET else self.send
        await finish(script.part(start, None))
        if not script.learning:
            await self.write(learning=1)

    async def _train(self, script: Script, epochs: int) -> None:
        """Starts or continues a training run. Returns when it ends or reaches another epoch."""
        if not self._training:
            await self.carry_out(training_writes(self.registers, epochs))
            self._training, self._start_clock, self._pause = True, self.now(), 64
            # The count may first drop from the last run's value to zero.
            self._epochs_left = epochs + 1
        if script.ending is Ending.RESET:
            await self.pause(1 + script.reset_after)
            await self.reset(Script.empty(self.machine))
            self._training = False
            return
        # The pocket may try its weights on every sample after every sample.
        allowed = self._timeout + self._settling * (self.machine.memory + 2) ** 2
        epoch = await self.read("epoch_count")
        while await self.read("busy"):
            if allowed < 0:
                raise BusError(Fault.HUNG)
            await self.pause(self._pause)
            allowed -= self._pause
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
            if (reached := await self.read("epoch_count")) != epoch:
                self._epochs_left -= max(1, reached - epoch)
                if self._epochs_left < 0:
                    raise BusError(f"the run went on past its limit of {epochs:,} epochs")
                return
        self._training, self._end_clock = False, self.now()
        await self.drain()
        if not await self.read("done"):
            raise BusError("the run ended, and the event `done` is not set")
        await self.write(on_done=0)
