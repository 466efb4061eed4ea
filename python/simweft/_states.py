"""A model's attributes as a value, for checkpoints and the debug trace."""

import pickle
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from ._errors import Error
from ._types import plain

#: The key under which the attributes that are not plain are kept. The brackets hide it from the debug trace.
PICKLED = "(pickled)"
#: The most that is shown of one such attribute: its parts, and how deep they lie.
MOST_SHOWN = 10_000
DEEPEST = 16


def packed(state: dict[str, Any]) -> dict[str, Any]:
    """What would not come back the same from a value is pickled, and also kept in a readable form."""
    if is_plain(state, set()):
        return state
    others = {name: value for name, value in state.items() if not is_simple(value)}
    try:
        pickled = pickle.dumps(others)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise Error(
            f"its state cannot be saved: {error}\n  hint: keep what cannot be pickled outside the model"
        ) from None
    return state | {name: Sketch().of(value) for name, value in others.items()} | {PICKLED: pickled}


def unpacked(saved: dict[str, Any]) -> dict[str, Any]:
    others: dict[str, Any] = pickle.loads(saved.pop(PICKLED)) if PICKLED in saved else {}
    return saved | others


def is_simple(value: Any) -> bool:
    if type(value) is int:
        return -(2**63) <= value < 2**63
    return (
        value is None or type(value) in (bool, float, bytes) or (type(value) is str and value.isprintable())
    )


def is_plain(value: Any, seen: set[int], depth: int = 0) -> bool:
    """Whether it comes back the same from a Value: lists and dicts of simple things, none of them shared."""
    if type(value) not in (list, dict):
        return is_simple(value)
    if id(value) in seen or depth > DEEPEST:
        return False
    seen.add(id(value))
    if type(value) is list:
        return all(is_plain(item, seen, depth + 1) for item in value)
    return all(
        type(key) is str and is_simple(key) and is_plain(item, seen, depth + 1) for key, item in value.items()
    )


def is_array(value: Any) -> bool:
    return hasattr(value, "tolist") and getattr(value, "ndim", 0) > 0


class Sketch:
    """Any object as lists and dicts of simple things. It shows no address, so equal states look the same."""

    def __init__(self) -> None:
        self.left = MOST_SHOWN
        self.within: list[object] = []

    def of(self, value: Any) -> Any:
        self.left -= 1
        if is_simple(value):
            return value
        if len(self.within) >= DEEPEST or any(value is whole for whole in self.within):
            return "..."
        self.within.append(value)
        shown = self.parts_of(value)
        self.within.pop()
        return shown

    def parts_of(self, value: Any) -> Any:
        if type(value) in (int, str):
            return repr(value)
        if isinstance(value, Mapping):
            return {str(self.of(k)): self.of(v) for k, v in self.while_room(value.items(), ("...", "..."))}
        if isinstance(value, (set, frozenset)):
            return sorted(self.parts_of(list(value)), key=str)
        if isinstance(value, (list, deque)) or type(value) is tuple or is_array(value):
            return [self.of(item) for item in self.while_room(value, "...")]
        with suppress(Error):
            return self.of(plain(value))
        return self.of(vars(value)) if getattr(value, "__dict__", None) else f"<{type(value).__name__}>"

    def while_room(self, items: Iterable[Any], rest: Any) -> Iterator[Any]:
        for item in items:
            if self.left <= 0:
                yield rest
                return
            yield item
