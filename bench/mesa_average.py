"""`simweft-bench average SIDE STEPS` in Mesa 3 (pip install mesa networkx). It prints the same figures.

    python mesa_average.py SIDE STEPS asked|kept

With `asked`, an agent asks its cell for its neighbours at each step. With `kept`, it keeps them in a
plain list, which is faster but holds only while the graph never changes.
"""

import json
import sys
import time

from mesa import Model
from mesa.discrete_space import Cell, FixedAgent, OrthogonalMooreGrid

RATE = 0.5


class Averager(FixedAgent):  # type: ignore[misc]
    def __init__(self, model: Model, cell: Cell, value: float) -> None:
        super().__init__(model)
        self.cell = cell
        self.value = self.next_value = value
        self.kept: list[Averager] = []

    def step(self) -> None:
        total = 0.0
        neighbours = self.kept or list(self.cell.neighborhood.agents)
        for other in neighbours:
            total += other.value
        self.next_value = self.value + RATE * (total / len(neighbours) - self.value)

    def advance(self) -> None:
        self.value = self.next_value


def main(side: int, steps: int, keep: bool) -> None:
    start = time.perf_counter()
    model = Model(seed=1)
    grid = OrthogonalMooreGrid((side, side), torus=True, random=model.random)
    agents = [Averager(model, grid[divmod(i, side)], float(i % 101)) for i in range(side * side)]
    for agent in agents:
        # This also fills Mesa's own cache of neighbourhoods before the clock starts.
        neighbours = list(agent.cell.neighborhood.agents)
        agent.kept = neighbours if keep else []
    built = time.perf_counter()
    for _ in range(steps):
        model.agents.do("step")
        model.agents.do("advance")
    run = time.perf_counter() - built
    squares = sum(agent.value**2 for agent in agents)
    print(json.dumps({"build_s": built - start, "run_s": run, "components": len(agents), "squares": squares}))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), {"asked": False, "kept": True}[sys.argv[3]])
