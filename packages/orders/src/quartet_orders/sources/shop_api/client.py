"""Requests to a shop's API. Each only reads, so it is safe to send again.

No redirect is followed, since the keys would go with it. No error quotes a header or a URL.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

import httpx

from quartet_mcp.kit.bodies import BadBody
from quartet_mcp.kit.outbound import Outbound, Unreachable
from quartet_orders import __version__
from quartet_orders.errors import SourceError

T = TypeVar("T")

MAX_REPLY_BYTES = 20_000_000
RETRIES = 2
LONGEST_WAIT_SECONDS = 5.0


class TemporaryFailure(SourceError):
    """A failure that may be over in `wait` seconds."""

    wait = 0.3


class Outage(TemporaryFailure):
    def __init__(self, platform: str, cause: str) -> None:
        super().__init__(
            f"{platform} could not be reached, or is down ({cause}). "
            "Check the shop's address and the network, or try again later."
        )


class RateLimited(TemporaryFailure):
    def __init__(self, platform: str, wait: float) -> None:
        super().__init__(
            f"{platform}'s rate limit was reached. "
            f"Try again in {max(wait, LONGEST_WAIT_SECONDS):.0f} seconds."
        )
        self.wait = wait


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


async def with_retries(ask: Callable[[], Awaitable[T]]) -> T:
    for _ in range(RETRIES):
        try:
            return await ask()
        except TemporaryFailure as failure:
            if failure.wait > LONGEST_WAIT_SECONDS:
                raise
            await asyncio.sleep(failure.wait)
    return await ask()


class ShopClient:
    def __init__(self, platform: str) -> None:
        self._platform = platform
        self._outbound = Outbound()

    async def send(self, request: httpx.Request) -> Reply:
        request.headers["user-agent"] = f"quartet-orders/{__version__}"
        request.headers["accept"] = "application/json"
        try:
            response, body = await self._outbound.send(request, MAX_REPLY_BYTES)
        except Unreachable as error:
            raise Outage(self._platform, str(error)) from None
        except BadBody as error:
            raise SourceError(f"{self._platform}'s reply cannot be read. {error}") from None
        if response.status_code == 429:
            raise RateLimited(self._platform, _seconds_to_wait(response.headers))
        if response.is_server_error:
            raise Outage(self._platform, f"HTTP {response.status_code}")
        if response.is_redirect:
            raise SourceError(
                f"{self._platform} answered with a redirect, and keys are never sent on. "
                f"Set --{self._platform.lower()} to the shop's exact address."
            )
        return Reply(response.status_code, response.headers, body)

    async def close(self) -> None:
        await self._outbound.close()


def _seconds_to_wait(headers: httpx.Headers) -> float:
    seconds = headers.get("retry-after", "")  # Shopify writes 2.0
    return float(seconds) if seconds.replace(".", "", 1).isdecimal() else 1.0
