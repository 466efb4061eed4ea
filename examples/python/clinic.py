"""A doctor as a Python class: a plug-in for scenario.toml, and also a program that can serve it."""

from collections import deque

import simweft


class Doctor(simweft.Model):
    """Sees one patient at a time, in the order of arrival."""

    consultation: simweft.Duration = 600.0

    patients = simweft.Input(object)
    waited = simweft.Output(float, "s")

    def validate(self) -> None:
        if self.consultation <= 0:
            raise simweft.ParameterError("consultation", "must be above zero")

    def __init__(self) -> None:
        self.arrivals: deque[float] = deque()
        self.wait = 0.0
        self.left = simweft.NEVER

    def time_advance(self) -> float:
        return self.left

    def output(self) -> None:
        self.waited.send(self.wait)

    def internal(self) -> None:
        self.left = simweft.NEVER
        self.call_next()

    def external(self, elapsed: float) -> None:
        self.left -= elapsed
        self.arrivals.extend(self.now for _ in self.patients)
        self.call_next()

    def call_next(self) -> None:
        if self.arrivals and self.left == simweft.NEVER:
            self.wait = self.now - self.arrivals.popleft()
            self.left = self.random.exponential(self.consultation)


if __name__ == "__main__":
    simweft.serve(Doctor)
