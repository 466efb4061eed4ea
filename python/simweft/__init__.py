"""Simweft couples simulators into one system, and answers questions about it.

>>> scenario = simweft.load("scenario.toml")
>>> scenario.run({"capacity": "3e6 m3"}).measures
"""

from ._component import Component, Links
from ._core import Neighbour, Peer, Random
from ._core import version as __version__
from ._errors import Error, InputError, ParameterError, Problem, RunError, ScenarioWarning
from ._model import Input, Model, Output
from ._program import EXAMPLES, PREFIX, describe
from ._results import Diff, Results, Run, diff
from ._scenario import Scenario, load
from ._serve import serve
from ._studies import Solution, Study
from ._types import NEVER, Duration

__all__ = [
    "EXAMPLES",
    "NEVER",
    "PREFIX",
    "Component",
    "Diff",
    "Duration",
    "Error",
    "Input",
    "InputError",
    "Links",
    "Model",
    "Neighbour",
    "Output",
    "ParameterError",
    "Peer",
    "Problem",
    "Random",
    "Results",
    "Run",
    "RunError",
    "Scenario",
    "ScenarioWarning",
    "Solution",
    "Study",
    "__version__",
    "describe",
    "diff",
    "load",
    "serve",
]
