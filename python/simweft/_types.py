"""Python's annotations as Simweft's types, and its objects as values."""

import dataclasses
import datetime
import enum
import math
import os
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Final, Literal, Union, get_args, get_origin

from ._errors import Error

#: The time advance of a model that waits for input.
NEVER = math.inf

#: A span of time: in Python a number of seconds, and in a scenario a text such as "9 min".
Duration = Annotated[float, datetime.timedelta]

#: A type as the process protocol spells it.
Declaration = dict[str, Any]
Decoder = Callable[[Any], Any]

SIMPLE: dict[object, str] = {bool: "bool", int: "int", float: "float", str: "string", bytes: "bytes"}
SIMPLE |= {Any: "any", object: "any", dict: "any"}
BASES: dict[type, Decoder] = {int: int, float: float, str: str, Mapping: dict, Sequence: list}


class Shape(typing.NamedTuple):
    declaration: Declaration
    #: Turns a plain value into the annotated class, or None if it is one already.
    decode: Decoder | None = None


def shape_of(hint: Any, within: tuple[Any, ...] = ()) -> Shape:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Final:
        return shape_of(arguments[0], within)
    if origin is Annotated:
        return annotated(shape_of(arguments[0], within), arguments[1:])
    if origin in (Union, types.UnionType) and len(arguments) == 2 and type(None) in arguments:
        declaration, decode = shape_of(next(a for a in arguments if a is not type(None)), within)
        return Shape(declaration | {"optional": True}, decode and or_none(decode))
    if origin is Literal and all(isinstance(name, str) for name in arguments):
        return Shape({"type": "enum", "names": list(arguments)})
    if origin in (list, Sequence) or hint is list:
        declaration, decode = shape_of(arguments[0] if arguments else Any, within)
        return Shape({"type": "list", "items": declaration}, decode and each(decode))
    if origin in (dict, Mapping):
        return Shape({"type": "any"})
    if hint in SIMPLE:
        return Shape({"type": SIMPLE[hint]})
    if isinstance(hint, type) and issubclass(hint, enum.Enum):
        return Shape({"type": "enum", "names": list(hint.__members__)}, hint.__members__.__getitem__)
    if hint not in within and is_record(hint):
        fields = Fields(hints_of(hint), (*within, hint))
        return Shape(fields.declaration, lambda value: hint(**fields.decode(value)))
    raise Error(
        f"{hint!r} cannot be the type of a parameter, an attribute or a port\n"
        "  hint: use bool, int, float, str, bytes, Duration, an Enum, a dataclass, list[T], T | None or Any"
    )


def or_none(decode: Decoder) -> Decoder:
    return lambda value: None if value is None else decode(value)


def each(decode: Decoder) -> Decoder:
    return lambda values: list(map(decode, values))


def annotated(shape: Shape, notes: tuple[Any, ...]) -> Shape:
    for note in notes:
        if note is datetime.timedelta:
            shape = Shape(shape.declaration | {"type": "duration"})
        elif isinstance(note, str) and note:
            shape = Shape(shape.declaration | {"unit": note}, shape.decode)
    return shape


def is_record(hint: Any) -> bool:
    named_tuple = isinstance(hint, type) and issubclass(hint, tuple) and hasattr(hint, "_fields")
    return named_tuple or dataclasses.is_dataclass(hint) or typing.is_typeddict(hint)


def hints_of(cls: type) -> dict[str, Any]:
    """The annotated attributes of a class that are public and belong to its instances."""
    hints = typing.get_type_hints(cls, include_extras=True)
    return {
        name: hint
        for name, hint in hints.items()
        if not name.startswith("_") and ClassVar not in (hint, get_origin(hint))
    }


def defaults_of(cls: type, hints: Mapping[str, Any]) -> dict[str, Any]:
    """The default of each of those attributes that has one."""
    defaults = {name: getattr(cls, name) for name in hints if hasattr(cls, name)}
    defaults |= getattr(cls, "_field_defaults", {})
    for field in dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ():
        if field.name in hints and field.default_factory is not dataclasses.MISSING:
            defaults[field.name] = field.default_factory()
    return defaults


class Fields:
    """Named attributes as a record."""

    def __init__(self, hints: Mapping[str, Any], within: tuple[Any, ...] = ()) -> None:
        shapes = {}
        for name, hint in hints.items():
            try:
                shapes[name] = shape_of(hint, within)
            except Error as error:
                raise Error(f"in `{name}`, {error}") from None
        self.names = list(shapes)
        self.declaration = {"type": "record", "fields": {n: s.declaration for n, s in shapes.items()}}
        self.decoders = {name: shape.decode for name, shape in shapes.items() if shape.decode}

    def decode(self, values: dict[str, Any]) -> dict[str, Any]:
        """Changes `values` in place."""
        for name, decode in self.decoders.items():
            if name in values:
                values[name] = decode(values[name])
        return values


def plain(value: Any) -> Any:
    """One step from an object towards None, bool, int, float, str, bytes, list and dict."""
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, datetime.timedelta):
        return value.total_seconds()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    for kind, base in BASES.items():
        if isinstance(value, kind):
            return base(value)
    raise Error(f"a value of the type {type(value).__name__} cannot leave Python")
