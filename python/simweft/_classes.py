"""Describes users' classes to the library, and finds them in plug-ins."""

import copy
import dataclasses
import inspect
import sys
import threading
import types
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Final, get_origin

from . import _core
from ._component import Component, Links
from ._errors import Error, ParameterError
from ._model import Input, Model, Output, Port, declared
from ._states import packed, unpacked
from ._types import Fields, defaults_of, hints_of, shape_of

Values = dict[str, Any]
ModelClass = type[Model] | type[Component]


class Description:
    """What models and components have in common."""

    def __init__(self, cls: ModelClass, base: ModelClass) -> None:
        self.cls: Any = cls
        self.base = base
        self.summary = (cls.__doc__ or "").strip().partition("\n")[0]
        self.ports: dict[str, Port[Any]] = declared(cls, Port)
        self.input_names, inputs = self.side(Input)
        self.output_names, outputs = self.side(Output)
        self.inputs, self.outputs = inputs.declaration, outputs.declaration
        self.decoders = [inputs.decoders.get(name) for name in inputs.names]
        others = {*self.ports, *declared(cls, Links), *hints_of(base)}
        self.hints = {name: hint for name, hint in hints_of(cls).items() if name not in others}
        for name in [*self.hints, *self.ports, *declared(cls, Links)]:
            if hasattr(base, name) or name in hints_of(base):
                raise Error(f"the name `{name}` is taken by simweft.{base.__name__}")

    def side(self, sort: type[Port[Any]]) -> tuple[list[str], Fields]:
        ports = {name: port for name, port in self.ports.items() if isinstance(port, sort)}
        fields = Fields({port.name or name: port.hint for name, port in ports.items()})
        if len(fields.names) != len(ports):
            raise Error(f"two of its {sort.__name__} ports have one name")
        return list(ports), fields

    def has(self, hook: str) -> bool:
        return getattr(self.cls, hook) is not getattr(self.base, hook)


class ModelDescription(Description):
    def __init__(self, cls: type[Model]) -> None:
        super().__init__(cls, Model)
        self.fields = Fields(self.hints)
        self.parameters = self.fields.declaration
        self.own_defaults = defaults_of(cls, self.hints)
        self.defaults = dict.fromkeys(self.hints) | self.own_defaults
        self.savable = bool(cls.savable)
        if self.input_names and not self.has("external"):
            raise Error("it has an Input, but no `external`")
        if self.output_names and not self.has("output"):
            raise Error("it has an Output, but no `output`")
        if (self.has("internal") or self.has("output")) and not self.has("time_advance"):
            raise Error("it has events, but no `time_advance`")

    def with_defaults(self, given: Values) -> Values:
        return copy.deepcopy(self.own_defaults) | self.fields.decode(given)

    def blank(self, params: Values) -> Any:
        model = self.cls.__new__(self.cls)
        for name, value in params.items():
            setattr(model, name, value)
        return model

    def validate(self, given: Values) -> None:
        for name in self.hints:
            if name not in given and name not in self.own_defaults:
                raise ParameterError(name, "is required")
        if self.has("validate"):
            self.blank(self.with_defaults(given)).validate()

    def make(self, given: Values, clock: _core.Clock, random: _core.Random) -> Any:
        params = self.with_defaults(given)
        model = self.blank(params)
        model._clock, model.random = clock, random
        ports = {name: getattr(model, name) for name in self.ports}
        # A dataclass would set its defaults again.
        fields = dataclasses.fields(model) if dataclasses.is_dataclass(model) else ()
        known = params | ports
        model.__init__(
            **{field.name: known[field.name] for field in fields if field.init and field.name in known}
        )
        for name, port in ports.items():
            if getattr(model, name) is not port:
                raise Error(f"`__init__` replaces the port `{name}`")
        return model

    def confluent(self, model: Model) -> Callable[[], None] | None:
        return model.confluent if self.has("confluent") else None

    def state_of(self, model: Model) -> Values:
        return {n: v for n, v in vars(model).items() if n not in self.ports and n not in ("_clock", "random")}

    def save(self, model: Model, given: Values) -> Values:
        """Parameters are left out unless it has changed them, so that it can go on with others."""
        params = self.with_defaults(given)
        state = {n: v for n, v in self.state_of(model).items() if n not in params or not same(v, params[n])}
        return packed(state)

    def load(self, model: Model, saved: Values) -> None:
        state = unpacked(saved)
        for name in self.state_of(model).keys() - state.keys() - self.hints.keys():
            delattr(model, name)
        vars(model).update(state)


def same(a: Any, b: Any) -> bool:
    return type(a) is type(b) and (a == b) is True


class KindDescription:
    def __init__(self, name: str, links: Links[Any]) -> None:
        self.name, self.links, self.directed = name, links, links.directed
        shape = None if links.message is None else shape_of(links.message)
        self.message = None if shape is None else shape.declaration
        self.decode = None if shape is None else shape.decode
        self.ends = links.ends and Fields(hints_of(links.ends)).declaration
        self.defaults = links.ends and all_defaults(links.ends, hints_of(links.ends))


def all_defaults(cls: type, hints: Values) -> Values:
    defaults = defaults_of(cls, hints)
    for name in hints:
        if name not in defaults:
            raise Error(f"the attribute `{name}` needs a default")
    return {name: defaults[name] for name in hints}


class ComponentDescription(Description):
    def __init__(self, cls: type[Component]) -> None:
        super().__init__(cls, Component)
        fixed = {name: hint for name, hint in self.hints.items() if get_origin(hint) is Final}
        changing = {name: hint for name, hint in self.hints.items() if name not in fixed}
        self.fixed, self.changing = Fields(fixed), Fields(changing)
        self.parameters, self.state = self.fixed.declaration, self.changing.declaration
        self.defaults, self.initial_state = all_defaults(cls, fixed), all_defaults(cls, changing)
        self.kinds = [KindDescription(name, links) for name, links in declared(cls, Links).items()]
        self.validator = self.validate if self.has("validate") else None
        if self.input_names and not self.has("input"):
            raise Error("it has an Input, but no `input`")
        if self.has("__init__") and not dataclasses.is_dataclass(cls):
            raise Error("a component has `init` in place of `__init__`")

    def validate(self, params: Values) -> None:
        component = object.__new__(self.cls)
        vars(component).update(self.fixed.decode(params))
        component.validate()

    def hook(self, name: str) -> Callable[[_core.Self, Values, Values, Any], Values] | None:
        """What runs a hook on one component, and gives its new state."""
        if not self.has(name):
            return None
        method = getattr(self.cls, name)

        def visit(native: _core.Self, params: Values, state: Values, message: Any) -> Values:
            given = self.fixed.decode(params)
            given["_self"] = native
            for position, kind in enumerate(self.kinds):
                given[kind.name] = kind.links._bound(native, position, kind.decode)
            for port_name, port in self.ports.items():
                given[port_name] = list.__new__(type(port))
            if message is not None:
                position, value = message
                decode = self.decoders[position]
                given[self.input_names[position]].append(decode(value) if decode else value)
            component = object.__new__(self.cls)
            component.__dict__ = after = given | self.changing.decode(state)
            method(component)
            for position, port_name in enumerate(self.output_names):
                for value in given[port_name]:
                    native.send(position, value)
            # What it has added or replaced stays, for the library to refuse.
            for key, value in given.items():
                if after.get(key) is value:
                    del after[key]
            return after

        return visit


def described(name: str, cls: ModelClass) -> tuple[str, Description]:
    if not isinstance(cls, type) or not issubclass(cls, (Model, Component)):
        raise TypeError(f"expected a subclass of simweft.Model or simweft.Component, but got {cls!r}")
    try:
        return name, ModelDescription(cls) if issubclass(cls, Model) else ComponentDescription(cls)
    except (Error, NameError) as error:
        raise Error(f"in the class `{name}`: {error}") from None


def source_files(classes: Iterable[ModelClass]) -> list[str]:
    """Where they are defined, as far as that is in files."""
    paths = {getattr(inspect.getmodule(cls), "__file__", None) for cls in classes}
    return sorted(path for path in paths if path and Path(path).is_file())


loading = threading.RLock()
loaded: dict[Path, tuple[bytes, types.ModuleType]] = {}


def of_plugin(file: str) -> list[tuple[str, Description]]:
    """The public classes of `town.py`, named `town.Town` and so on. The file is run again once it changes."""
    path = Path(file).resolve()
    name = f"_simweft_plugin_{path.stem}"
    try:
        source = path.read_bytes()
    except OSError as error:
        raise Error(f"cannot read the plug-in {file}: {error.strerror}") from None
    with loading:
        known, module = loaded.get(path, (None, types.ModuleType(name)))
        if known != source:
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = str(path)
            if str(path.parent) not in sys.path:
                sys.path.append(str(path.parent))
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
            loaded[path] = source, module
        sys.modules[name] = module
        return [
            described(f"{Path(file).stem}.{key}", value)
            for key, value in vars(module).items()
            if isinstance(value, type) and issubclass(value, (Model, Component))
            if value not in (Model, Component) and not key.startswith("_")
        ]
