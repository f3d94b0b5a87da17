"""Settings, declared once as a Struct and read from flags or the environment.

The field `default_city` of quartet-weather is the flag `--default-city` and the variable
`QUARTET_WEATHER_DEFAULT_CITY`. The flag wins.
"""

import os
import re
import types
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from quartet_mcp.server import declared_types

S = TypeVar("S", bound=msgspec.Struct)


class Flag(msgspec.Struct, frozen=True):
    help: str
    metavar: str | None = None


class Secret(msgspec.Struct, frozen=True):
    """Read from the environment only, because other users can see a command line."""

    variable: str
    help: str


class BadSetting(Exception):
    """The message names the setting and what is wrong with it."""


class Option(msgspec.Struct, frozen=True):
    name: str
    flag: str | None
    variable: str
    help: str
    metavar: str | None
    type: Any
    """The type of one value."""
    default: Any
    required: bool
    repeats: Any
    """`tuple` or `list` if it takes several values, and otherwise None."""
    secret: bool


class Serving(msgspec.Struct, frozen=True):
    """The settings that every server has."""

    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], Flag("How much to log on stderr.", "LEVEL")
    ] = "warning"
    http: Annotated[
        str | None, Flag("Serve Streamable HTTP at /mcp instead of stdio.", "[HOST:]PORT")
    ] = None
    public_url: Annotated[
        str | None, Flag("The endpoint's URL as clients see it, such as behind a proxy.", "URL")
    ] = None
    allow_origin: Annotated[
        tuple[str, ...], Flag("A web origin whose pages may call the server.", "ORIGIN")
    ] = ()
    oauth_issuer: Annotated[
        str | None, Flag("Accept OAuth access tokens from this issuer.", "URL")
    ] = None
    oauth_subject: Annotated[
        tuple[str, ...], Flag("Admit only tokens of this subject.", "SUBJECT")
    ] = ()
    oauth_audience: Annotated[
        str | None, Flag("The audience that tokens name, if it is not the public URL.", "AUDIENCE")
    ] = None
    rate_limit: Annotated[
        int,
        msgspec.Meta(ge=0),
        Flag("Tool calls a minute for each HTTP caller. 0 is no limit.", "CALLS"),
    ] = 6000
    token: Annotated[
        str | None, Secret("QUARTET_TOKEN", "A bearer token that HTTP clients must send.")
    ] = None
    signing_key: Annotated[
        str | None, Secret("QUARTET_SIGNING_KEY", "Signs request state. Replicas share one.")
    ] = None


def options(settings: type[msgspec.Struct], command: str) -> list[Option]:
    prefix = re.sub(r"\W", "_", command).upper()
    if not issubclass(settings, msgspec.Struct):
        raise TypeError(f"Declare the settings as `class {settings.__name__}(msgspec.Struct)`")
    declared_types.of(settings)  # msgspec's own error for an unknown type names no field
    return [_option(field, prefix) for field in msgspec.structs.fields(settings)]


def read(settings: type[S], command: str, flags: Mapping[str, Any]) -> S:
    """`flags` holds what the command line gave, by field name."""
    values = {}
    for option in options(settings, command):
        if option.name in flags:
            values[option.name] = _parse(option, flags[option.name], option.flag)
        elif text := os.environ.get(option.variable, "").strip():
            values[option.name] = _parse(option, _split(option, text), option.variable)
        elif option.required:
            ways = " or ".join(filter(None, [option.flag, option.variable]))
            raise BadSetting(f"{ways} is required. {option.help}".strip())
    try:
        return settings(**values)
    except ValueError as error:  # from a Struct's own __post_init__
        raise BadSetting(str(error)) from None


def single_type(hint: Any) -> Any:
    """`Path` from `Path`, `Path | None` or `tuple[Path, ...]`."""
    if typing.get_origin(hint) in (tuple, list, types.UnionType, typing.Union):
        return next(each for each in typing.get_args(hint) if each is not type(None))
    return hint


def _option(field: msgspec.structs.FieldInfo, prefix: str) -> Option:
    is_annotated = typing.get_origin(field.type) is Annotated
    hint, *notes = typing.get_args(field.type) if is_annotated else [field.type]
    declared = next((note for note in notes if isinstance(note, Flag | Secret)), Flag(""))
    kind = single_type(hint)
    if limits := [note for note in notes if isinstance(note, msgspec.Meta)]:
        kind = Annotated[kind, *limits]
    if isinstance(declared, Secret):
        flag, variable, metavar = None, declared.variable, None
    else:
        flag = "--" + field.name.replace("_", "-")
        variable, metavar = f"{prefix}_{field.name.upper()}", declared.metavar
    return Option(
        name=field.name,
        flag=flag,
        variable=variable,
        help=declared.help,
        metavar=metavar,
        type=kind,
        default=None if field.default is msgspec.NODEFAULT else field.default,
        required=field.required,
        repeats=typing.get_origin(hint) if typing.get_origin(hint) in (tuple, list) else None,
        secret=flag is None,
    )


def _split(option: Option, text: str) -> str | list[str]:
    """A variable holds several paths as PATH does, and other values between commas."""
    if not option.repeats:
        return text
    separator = os.pathsep if option.type is Path else ","
    return [part.strip() for part in text.split(separator) if part.strip()]


def _parse(option: Option, given: Any, source: str | None) -> Any:
    if isinstance(given, list):
        return option.repeats(_parse(option, item, source) for item in given)
    if option.type is Path:
        if not given:  # Path("") would mean the working directory
            raise BadSetting(f"{source}: the path is empty")
        return Path(given).expanduser()  # a host's config passes through no shell
    if option.type is bool and isinstance(given, str):
        given = {"yes": True, "on": True, "no": False, "off": False}.get(given.lower(), given)
    choices = typing.get_args(option.type) if typing.get_origin(option.type) is Literal else ()
    try:
        return msgspec.convert(given.lower() if choices else given, option.type, strict=False)
    except msgspec.ValidationError as error:
        problem = f"use one of {', '.join(choices)}" if choices else error
        raise BadSetting(f"{source}: {problem}") from None
