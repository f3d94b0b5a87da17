"""Running a handler that is a plain `def`.

These threads are not asyncio's own. It has as few as five, and looks up host names on them, so a
few slow handlers there would hold up every other call.
"""

import asyncio
import contextvars
import inspect
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from quartet_mcp.wire.jsonrpc import Json

MAX_THREADS = 64

_threads = ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="handler")


async def call(function: Callable[..., Any], arguments: Json) -> Any:
    loop, variables = asyncio.get_running_loop(), contextvars.copy_context()
    returned = await loop.run_in_executor(_threads, variables.run, _call, function, arguments)
    # A plain decorator around an async function returns its coroutine.
    return await returned if inspect.isawaitable(returned) else returned


def _call(function: Callable[..., Any], arguments: Json) -> Any:
    try:
        return function(**arguments)
    except StopIteration as error:  # a future cannot carry it, so the call would never end
        raise RuntimeError(f"{function.__name__} raised StopIteration") from error
