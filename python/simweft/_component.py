"""Components of a network as Python classes."""

from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar, overload

from . import _core
from ._core import Neighbour, Peer, Random

T = TypeVar("T")

NO_LIMIT = 2**32 - 1


class Paths:
    """Breadth-first searches from one component, along outgoing links."""

    _self: _core.Self
    _kind: int | None = None

    def hops_to(self, other: Peer) -> int | None:
        """None if no path leads there."""
        return self._self.hops_to(self._kind, other)

    def at_hops(self, hops: int) -> list[Peer]:
        """Those whose shortest path has exactly that many links."""
        return [peer for peer, _, distance in self.tree(hops) if distance == hops]

    def tree(self, max_hops: int = NO_LIMIT) -> list[tuple[Peer, Peer | None, int]]:
        """The spanning tree, nearest first: each component with its parent in the tree and its hops."""
        return self._self.tree(self._kind, max_hops)


class Links(Paths, Generic[T]):
    """A kind of link. On a component it gives the neighbours to which its links of that kind lead."""

    _kind: int

    @overload
    def __init__(
        self, message: type[T], *, ends: type | None = None, directed: bool | None = None
    ) -> None: ...
    @overload
    def __init__(
        self: "Links[Any]", message: object = None, *, ends: type | None = None, directed: bool | None = None
    ) -> None: ...
    def __init__(
        self, message: object = None, *, ends: type | None = None, directed: bool | None = None
    ) -> None:
        """`message` is the type that they carry, and `ends` a class whose annotated attributes each end has.

        Without `directed`, the scenario chooses.
        """
        self.message, self.ends, self.directed = message, ends, directed

    def _bound(self, component: _core.Self, kind: int, decode: Any) -> Self:
        links = object.__new__(type(self))
        links._self, links._kind, links._decode = component, kind, decode
        return links

    _decode: Any

    def __iter__(self) -> Iterator[Neighbour]:
        return iter(self.outgoing())

    def __len__(self) -> int:
        return len(self.outgoing())

    def __getitem__(self, position: int) -> Neighbour:
        return self.outgoing()[position]

    def outgoing(self) -> list[Neighbour]:
        """In the order in which the links were made."""
        return self._self.neighbours(self._kind, True)

    def incoming(self) -> list[Neighbour]:
        """For an undirected kind, the same as `outgoing`."""
        return self._self.neighbours(self._kind, False)

    def send(self, message: T) -> None:
        """Sends a copy along each outgoing link."""
        for neighbour in self:
            neighbour.send(message)

    def received(self) -> list[tuple[T, Peer | None]]:
        """In `receive`: each message with its sender, which is None if that has been removed since."""
        arrived = self._self.received(self._kind)
        return [(self._decode(message), sender) for message, sender in arrived] if self._decode else arrived

    def link(self, other: Peer, /, **ends: Any) -> None:
        """Makes a link at the end of the step, with these attributes at both its ends."""
        self._self.link(self._kind, other, ends)


class Component(Paths):
    """A type of component in a network.

    Its annotated class attributes, each with a default, are all its state; the Final ones are parameters.
    The network keeps them, so `self` lasts for one call of a hook. Times are in seconds.
    """

    @property
    def now(self) -> float:
        """The simulation time."""
        return self._self.now

    @property
    def time_step(self) -> float:
        """The network's common time step, or 0."""
        return self._self.step

    @property
    def random(self) -> Random:
        """Its own stream."""
        return self._self.random

    @property
    def me(self) -> Peer:
        """Itself as others see it, with its `id` and `position`."""
        return self._self.me

    def find(self, id: str) -> Peer | None:
        """Any living component."""
        return self._self.find(id)

    def wake_after(self, seconds: float) -> None:
        """Sets its one timer. NEVER clears it."""
        self._self.wake_after(seconds)

    def clone(self, links: Links[Any] | None = None, /, **changes: Any) -> None:
        """Makes a copy at the end of the step, linked to it by `links` or else by the kind `parent`."""
        self._self.clone(changes, None if links is None else links._kind)

    def move_to(self, x: float, y: float) -> None:
        """Takes effect at the end of the step."""
        self._self.move_to(x, y)

    def remove(self) -> None:
        """Takes it away with its links, at the end of the step."""
        self._self.remove()

    def validate(self) -> None:
        """Checks the parameters before the run, and may raise a ParameterError."""

    def init(self) -> None:
        """Runs at time 0, once the links are there."""

    def receive(self) -> None:
        """Runs when messages arrive on its links."""

    def wake(self) -> None:
        """Runs when its timer has run out."""

    def step(self) -> None:
        """Runs at the end of each common time step."""

    def born(self) -> None:
        """Runs in a clone, as soon as it has been made."""

    def input(self) -> None:
        """Runs for each message from outside the network, which is then in its Input."""
