"""Atomic DEVS models as Python classes."""

from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self, TypeVar, overload

from ._core import Clock, Random
from ._types import NEVER

T = TypeVar("T")


class Port(list[T]):
    """Declared once on the class. Each instance then has a list of its own under the same name."""

    __slots__ = ("hint", "name")
    __hash__ = object.__hash__  # type: ignore[assignment]

    @overload
    def __init__(self, type: type[T], unit: str = "", *, name: str | None = None) -> None: ...
    @overload
    def __init__(
        self: "Port[Any]", type: object = Any, unit: str = "", *, name: str | None = None
    ) -> None: ...
    def __init__(self, type: object = Any, unit: str = "", *, name: str | None = None) -> None:
        """`name` is the port's name in a scenario, if that is not the attribute's."""
        self.hint: object = Annotated[type, unit] if unit else type
        self.name = name


class Input(Port[T]):
    """An input port: the list of the messages that have arrived, for one call of a hook."""

    __slots__ = ()


class Output(Port[T]):
    """An output port."""

    __slots__ = ()

    if TYPE_CHECKING:

        def send(self, message: T, /) -> None: ...

    else:
        send = list.append


def declared(cls: type, sort: type[T]) -> dict[str, T]:
    """The attributes of a class and its bases that are of this sort, in the order written."""
    names = dict.fromkeys(name for base in reversed(cls.__mro__) for name in vars(base))
    return {name: value for name in names if isinstance(value := getattr(cls, name, None), sort)}


class Model:
    """An atomic model of Parallel DEVS.

    Its annotated class attributes are its parameters, and Input and Output attributes its ports. `__init__`
    takes no arguments, runs once the parameters are set, and makes the state: any other attributes.
    Times are in seconds.
    """

    #: False for a state that can be neither written out plainly nor pickled.
    savable: ClassVar[bool] = True
    #: Its own stream, for `__init__` and the transitions.
    random: Random
    _clock: Clock
    _ports: ClassVar[dict[str, Port[Any]]] = {}

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        cls._ports = declared(cls, Port)

    def __new__(cls, *_arguments: Any, **_keywords: Any) -> Self:
        self = super().__new__(cls)
        for name, port in cls._ports.items():
            setattr(self, name, list.__new__(type(port)))
        return self

    @property
    def now(self) -> float:
        """The simulation time."""
        return self._clock.now

    def validate(self) -> None:
        """Checks the parameters before the run, and may raise a ParameterError. There is no state yet."""

    def time_advance(self) -> float:
        """The time until its next event. It is asked after `__init__` and after each transition."""
        return NEVER

    def output(self) -> None:
        """Sends messages when the time advance has run out, and leaves the state as it is."""

    def internal(self) -> None:
        """The transition after `output`."""

    def external(self, elapsed: float) -> None:
        """The transition when messages arrive, `elapsed` seconds after the previous one."""

    def confluent(self) -> None:
        """The transition when messages arrive just as the time advance runs out."""
        self.internal()
        self.external(0.0)
