"""What `class State` means, whether it is written as a plain class, a dataclass or a NamedTuple."""

import ast
import copy
import dataclasses
from collections import deque
from types import GenericAlias


class FieldList(list):
    """A field cannot change, so a cached function may be given one that is a list."""

    def __hash__(self):
        return hash(freeze(self))


def is_hashable(value):
    try:
        hash(value)
    except TypeError:
        return False
    return True


def snapshot(fields):
    """Later changes to a value do not reach a field that was given it."""
    return {name: x if is_hashable(x) else copy.deepcopy(x) for name, x in fields.items()}


def freeze(value):
    """Returns a hashable form, which is equal where the values are."""
    if isinstance(value, list):
        return list, *map(freeze, value)
    if isinstance(value, tuple):
        return tuple, *map(freeze, value)
    if is_hashable(value):
        return value
    if isinstance(value, set):
        return frozenset(value)
    if isinstance(value, dict):
        return dict, frozenset((key, freeze(item)) for key, item in value.items())
    if isinstance(value, deque):
        return deque, *map(freeze, value)
    return type(value), freeze(vars(value))


def is_number(kind):
    return kind is bool or kind is int or isinstance(kind, range)


def store(name, kind, value):
    """Converts and checks `value` if `kind` is a number, or a set or list of numbers."""
    if is_number(kind):
        if not isinstance(value, int) or (isinstance(kind, range) and int(value) not in kind):
            raise ValueError(f"{name} cannot hold {value!r}")
        return bool(value) if kind is bool else int(value)
    if isinstance(kind, GenericAlias) and kind.__origin__ in (set, list):
        item, *bound = kind.__args__
        if is_number(item):
            value = kind.__origin__(store(name, item, x) for x in value)
        if bound and len(value) > bound[0]:
            raise ValueError(f"{name} holds more than {bound[0]} items")
    return FieldList(value) if type(value) is list else value


def field_kinds(node, scope):
    """Maps each field of the class to its annotation, or to None."""
    kinds = {}
    for line in node.body:
        if isinstance(line, ast.Assign):
            kinds |= {target.id: None for target in line.targets}
        elif isinstance(line, ast.AnnAssign):
            try:
                kinds[line.target.id] = eval(ast.unparse(line.annotation), scope)
            except NameError:  # It names a class that comes later.
                kinds[line.target.id] = None
    return kinds


def start_value(declared, name):
    value = getattr(declared, name, dataclasses.MISSING)
    if isinstance(value, dataclasses.Field):
        return value.default_factory() if value.default is dataclasses.MISSING else value.default
    return value


def state_type(node, scope):
    """Adds `turn`, and the ways of both a dataclass and a NamedTuple, to the plain class State."""
    declared, kinds = scope["State"], field_kinds(node, scope)
    starts = {name: start_value(declared, name) for name in kinds} | {"turn": 0}

    def convert(s):
        stored = {name: store(name, kind, getattr(s, name)) for name, kind in kinds.items()}
        vars(s).update(stored, turn=store("turn", range(2), s.turn))

    fields = [
        (name, object, dataclasses.field(default_factory=lambda value=value: value))
        for name, value in starts.items()
    ]
    methods = {
        "__post_init__": convert,
        "__iter__": lambda s: (getattr(s, name) for name in kinds),
        "__hash__": lambda s: hash(freeze(list(s))),
        "_replace": lambda s, /, **new: type(s)(**vars(s) | new),
    }
    return dataclasses.make_dataclass(
        "State", fields, bases=(declared,), namespace=methods, frozen=True
    )
