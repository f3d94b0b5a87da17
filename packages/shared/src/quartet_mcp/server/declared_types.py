"""Reading a function's annotations, and refusing those that msgspec would ignore or fail on."""

import dataclasses
import inspect
import typing
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec.inspect import CustomType, type_info

from quartet_mcp.wire.content import Content, Result


def of(owner: Any) -> dict[str, Any]:
    """The annotations of a function or a class, as objects even if they were written as text."""
    try:
        return typing.get_type_hints(owner, include_extras=True)
    except NameError as error:
        written = getattr(owner, "__annotations__", {})
        users = [name for name, hint in written.items() if str(error.name) in str(hint)]
        raise TypeError(
            f"{'.'.join([owner.__name__, *users[:1]])} has the type {error.name}, which is not "
            "known at run time. Import or define it at the top of the file, not under "
            "TYPE_CHECKING or in a function."
        ) from None


def yields(function: Any) -> bool:
    return inspect.isgeneratorfunction(function) or inspect.isasyncgenfunction(function)


def is_record(hint: Any) -> bool:
    """Whether this is a class with named fields: a Struct, a dataclass or a TypedDict."""
    kind = get_origin(hint) or hint
    if not isinstance(kind, type):
        return False
    is_typed_dict = issubclass(kind, dict) and hasattr(kind, "__required_keys__")
    return issubclass(kind, msgspec.Struct) or dataclasses.is_dataclass(kind) or is_typed_dict


def record_in(return_type: Any) -> Any:
    """The record that a function returns, alone or in a `Result`. None if there is none."""
    shape = get_args(return_type)[0] if get_origin(return_type) is Result else return_type
    return shape if is_record(shape) and shape not in get_args(Content) else None


def as_field(function: str, parameter: inspect.Parameter, hint: Any) -> tuple[str, Any, Any]:
    """A parameter as a Struct's field: its name, type and default."""
    place = f"{function}.{parameter.name}"
    if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        raise TypeError(f"{place} cannot be passed by name. Write each argument as `name: type`.")
    require_supported(place, hint)
    hint = _with_meta(hint)
    if parameter.default is parameter.empty:
        is_optional = NoneType in get_args(hint) or None in get_args(hint)
        return parameter.name, hint, None if is_optional else msgspec.NODEFAULT
    try:
        msgspec.to_builtins(parameter.default)
    except TypeError:
        raise _foreign_bounds(place, parameter.default) from None
    if isinstance(parameter.default, list | dict | set):  # each call gets a copy of its own
        return parameter.name, hint, msgspec.field(default_factory=parameter.default.copy)
    return parameter.name, hint, parameter.default


def require_supported(place: str, hint: Any) -> None:
    for part in _parts(hint, seen=set()):
        if get_origin(part) is Annotated:
            for note in get_args(part)[1:]:
                if not isinstance(note, msgspec.Meta | str):
                    raise _foreign_bounds(place, note)
        elif _is_foreign_class(part):
            raise TypeError(
                f"{place} has the type {part.__module__}.{part.__name__}, which has no JSON form "
                "here. Use a msgspec.Struct, a dataclass, a TypedDict, or a plain type such as str."
            )


def _with_meta(hint: Any, notes: tuple[Any, ...] = ()) -> Any:
    """`Annotated[int | None, "Text"]` as msgspec takes it: `Annotated[int, Meta(...)] | None`."""
    if get_origin(hint) is Annotated:
        return _with_meta(get_args(hint)[0], get_args(hint)[1:] + notes)
    if get_origin(hint) in (Union, UnionType):
        return Union[*(_with_meta(choice, notes) for choice in get_args(hint))]
    metas = [msgspec.Meta(description=note) if isinstance(note, str) else note for note in notes]
    return Annotated[hint, *metas] if metas and hint is not NoneType else hint


def _parts(hint: Any, seen: set[type]) -> Iterator[Any]:
    """The type itself, and every type inside it."""
    yield hint
    if get_origin(hint) is Literal:
        return
    inner = get_args(hint)[:1] if get_origin(hint) is Annotated else get_args(hint)
    if isinstance(hint, type) and is_record(hint) and hint not in seen:
        seen.add(hint)
        inner = tuple(of(hint).values())
    for each in inner:
        yield from _parts(each, seen)


def _is_foreign_class(hint: Any) -> bool:
    if not isinstance(hint, type) or is_record(hint) or hint in (object, Any, Result):
        return False
    return isinstance(type_info(hint), CustomType)


def _foreign_bounds(place: str, value: object) -> TypeError:
    return TypeError(
        f"{place} uses {type(value).__module__}.{type(value).__name__}, which would be ignored. "
        'Write it as `Annotated[int, msgspec.Meta(ge=1, description="...")] = 3`.'
    )
