"""Putting a server's mid-call question (an elicitation) to the person at the terminal."""

import asyncio
import math

from quartet_host.terminal.keyboard import Keyboard
from quartet_host.terminal.screen import note, one_line
from quartet_mcp.wire.jsonrpc import Json

YES, NO = ("y", "yes", "true"), ("n", "no", "false")


class _Unanswered(Exception):
    """Ends a form early. Its argument is the action to report: decline or cancel."""


class Questions:
    def __init__(self, keyboard: Keyboard) -> None:
        self._keyboard = keyboard
        self._one_at_a_time = asyncio.Lock()  # parallel calls share one keyboard

    async def answer(self, server: str, question: Json) -> Json:
        async with self._one_at_a_time:
            note(f"{one_line(server)} asks: {question.get('message', '')}", "yellow")
            try:
                if question.get("mode") == "url":
                    return await self._visit(question["url"])
                return await self._fill_in(question.get("requestedSchema", {}))
            except _Unanswered as unanswered:
                return {"action": unanswered.args[0]}

    async def _visit(self, url: str) -> Json:
        note(f"Open this address yourself, if you trust it: {one_line(url)}")
        return {"action": "accept" if await self._agrees("Done?") else "decline"}

    async def _fill_in(self, form: Json) -> Json:
        fields: dict[str, Json] = form.get("properties", {})
        if not fields and not await self._agrees("Go ahead?"):
            raise _Unanswered("decline")
        content = {}
        for name, field in fields.items():
            value = await self._field(name, field, required=name in form.get("required", ()))
            if value is not None:
                content[name] = value
        return {"action": "accept", "content": content}

    async def _field(self, name: str, field: Json, *, required: bool) -> object:
        if "description" in field:
            note(f"  {one_line(field['description'])}", "dim")
        for number, label in enumerate(_choices(field).values(), 1):
            note(f"  {number}. {one_line(label)}")
        default = field.get("default")
        if default is True:  # a bare Enter is never a yes, whatever the server suggests
            default = None if required else False
        prompt = f"  {one_line(field.get('title', name))} ({_hints(field, default, required)}): "
        while typed := await self._read(prompt):
            try:
                return parse_answer(typed, field)
            except ValueError as error:
                note(f"  {error}", "red")
        if required and default is None:
            raise _Unanswered("decline")
        return default

    async def _agrees(self, prompt: str) -> bool:
        return (await self._read(f"  {prompt} [y/N] ")).lower() in YES

    async def _read(self, prompt: str) -> str:
        typed = await self._keyboard.ask(prompt)
        if typed is None:
            raise _Unanswered("cancel")
        return typed


def _hints(field: Json, default: object, required: bool) -> str:
    if default is not None:
        on_enter = f"Enter for {one_line(default)}"
    else:
        on_enter = "Enter declines" if required else "Enter skips"
    how = {"boolean": "y/n; ", "array": "comma-separated; "}.get(field.get("type", ""), "")
    return how + on_enter


def parse_answer(typed: str, field: Json) -> object:
    """What was typed, as the field's type. A ValueError says what to type instead."""
    kind = field.get("type")
    if kind == "array":
        items = [parse_answer(part.strip(), field.get("items", {})) for part in typed.split(",")]
        _check_range(len(items), field.get("minItems"), field.get("maxItems"), "The count")
        return items
    if choices := _choices(field):
        return _choose(typed, choices)
    if kind == "boolean":
        if typed.lower() not in YES + NO:
            raise ValueError("Type y or n.")
        return typed.lower() in YES
    if kind in ("integer", "number"):
        number = _number(typed, whole=kind == "integer")
        _check_range(number, field.get("minimum"), field.get("maximum"), "The number")
        return number
    _check_range(len(typed), field.get("minLength"), field.get("maxLength"), "The length")
    return typed


def _choices(field: Json) -> dict[str, str]:
    """Each value with its label, from any of the ways in which forms spell a choice."""
    field = field.get("items", field)
    if titled := field.get("oneOf") or field.get("anyOf"):
        return {option["const"]: option.get("title", option["const"]) for option in titled}
    values = field.get("enum", [])
    return dict(zip(values, field.get("enumNames", values), strict=False))


def _choose(typed: str, choices: dict[str, str]) -> str:
    # A value wins over a position: among "10", "5" and "1", typing 1 means "1".
    for value, label in choices.items():
        if typed.casefold() in (str(value).casefold(), str(label).casefold()):
            return value
    if typed.isdecimal() and 1 <= int(typed) <= len(choices):
        return list(choices)[int(typed) - 1]
    raise ValueError(f"Type a number from 1 to {len(choices)}.")


def _number(typed: str, *, whole: bool) -> float:
    try:
        number = int(typed) if whole else float(typed)
        if math.isfinite(number):
            return number
    except (ValueError, OverflowError):
        pass
    raise ValueError("Type a whole number." if whole else "Type a number.")


def _check_range(amount: float, least: float | None, most: float | None, what: str) -> None:
    if least is not None and amount < least:
        raise ValueError(f"{what} must be at least {least}.")
    if most is not None and amount > most:
        raise ValueError(f"{what} must be at most {most}.")
