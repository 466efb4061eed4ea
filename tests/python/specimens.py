"""Classes for the tests: a plug-in, and a program that serves those that its arguments name."""

import dataclasses
import enum
import sys
from collections import deque
from typing import Annotated, Final

import simweft


class Grade(enum.Enum):
    low = 1
    high = 2


@dataclasses.dataclass
class Parcel:
    id: int
    mass: Annotated[float, "kg"]
    grade: Grade
    notes: list[str]
    label: bytes | None = None


class Packer(simweft.Model):
    """Holds jobs for random times, some of none, and has a confluent transition of its own."""

    mean: simweft.Duration = 2.0
    grade: Grade = Grade.low

    jobs = simweft.Input(int, name="in")
    parcels = simweft.Output(Parcel)
    clashes = simweft.Output(int)

    def __init__(self):
        self.queue = deque()
        self.same_queue = [self.queue]
        self.left = simweft.NEVER
        self.mass = self.random.normal(5, 1)
        self.clashed = 0

    def time_advance(self):
        return self.left

    def output(self):
        self.parcels.send(Parcel(self.queue[0], self.mass, self.grade, [f"at {self.now}"], b"\xff"))
        self.clashes.send(self.clashed)

    def internal(self):
        self.same_queue[0].popleft()
        self.mass = self.random.triangular(1, 2, 9)
        self.left = self.draw() if self.queue else simweft.NEVER

    def external(self, elapsed):
        self.left = self.left - elapsed if self.queue else self.draw()
        self.queue.extend(self.jobs)

    def confluent(self):
        self.clashed += 1
        super().confluent()

    def draw(self):
        return round(self.random.exponential(self.mean))


class Faulty(simweft.Model):
    def time_advance(self):
        return 90

    def internal(self):
        print("about to fail")
        self.divide()

    def divide(self):
        return 1 / 0


class Pipe:
    passed: int = 0


class Cell(simweft.Component):
    """Gives away random shares, divides when it is rich and dies when it is poor."""

    rich: Final[Annotated[float, "kg"]] = 12.0
    mass: Annotated[float, "kg"] = 8.0
    gifts: list[float] = []

    near = simweft.Links(float, ends=Pipe)
    food = simweft.Input(float, "kg")
    seen = simweft.Output(float, "kg")

    def init(self):
        self.wake_after(self.random.uniform(1, 5))

    def step(self):
        for other in self.near:
            gift = self.random.uniform(0, 0.2) * self.mass
            self.mass -= gift
            other.send(gift)
            other.edit(passed=other.here["passed"] + 1)
        self.seen.send(sum(other.mass for other in self.near))

    def receive(self):
        for gift, _ in self.near.received():
            self.mass += gift
            self.gifts = [*self.gifts[-2:], gift]

    def input(self):
        self.mass += sum(self.food) / 20

    def wake(self):
        if self.mass > self.rich:
            self.mass /= 2
            self.clone(self.near, gifts=[])
        elif self.mass < 5:
            self.remove()
        self.wake_after(3)


if __name__ == "__main__":
    simweft.serve(*(globals()[name] for name in sys.argv[1:]))
