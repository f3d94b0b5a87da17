"""One GET of an outside JSON service: retries, rate limits, size limits and plain errors."""

import asyncio
import math
import time
import zlib
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode

import httpx
import msgspec
from socksio import SOCKSError

from quartet_weather import __version__
from quartet_weather.errors import ServiceError

T = TypeVar("T")

RETRY_PAUSES = (0.2, 0.6)
LONGEST_PAUSE = 2  # a longer Retry-After fails the call, and holds back later ones
LONGEST_HOLD = 3600
MAX_BODY_BYTES = 2_000_000  # a forecast is about 20 KB
MAX_REDIRECTS = 3
MAX_IN_FLIGHT = 4  # keyless Open-Meteo refuses more than five requests at once


class _Problem(msgspec.Struct):
    reason: str = ""  # Open-Meteo's word for it
    detail: str = ""  # the NWS's


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes

    def seconds_until(self, header: str) -> float | None:
        """Read an HTTP date against the server's own clock, in case ours is wrong."""
        moment = self._moment(header)
        return None if moment is None else moment - (self._moment("date") or time.time())

    def _moment(self, header: str) -> float | None:
        try:
            return parsedate_to_datetime(self.headers.get(header, "")).timestamp()
        except (ValueError, OverflowError, OSError):
            return None

    @property
    def retry_after(self) -> float:
        value = self.headers.get("retry-after", "")
        return float(value) if value.isdecimal() else self.seconds_until("retry-after") or 0

    @property
    def reason(self) -> str:
        try:
            problem = msgspec.json.decode(self.body, type=_Problem)
        except (ValueError, RecursionError):
            return ""
        return " ".join((problem.reason or problem.detail).split())


class Upstream:
    def __init__(
        self,
        client: httpx.AsyncClient,
        name: str,
        url: str,
        *,
        api_key: str | None = None,
        contact: str | None = None,
    ) -> None:
        self.name = name
        self._client = client
        self._endpoint, _, query = url.partition("?")
        self._own_params = dict(parse_qsl(query))
        self._api_key = api_key
        agent = f"quartet-weather/{__version__}" + (f" ({contact.strip()})" if contact else "")
        self._headers = {"User-Agent": agent, "Accept-Encoding": "gzip"}
        self._slots = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._exchanges: set[asyncio.Task[Reply]] = set()
        self._held_until = 0.0

    async def get(
        self, params: Mapping[str, str], headers: Mapping[str, str] | None = None
    ) -> Reply:
        """A successful or "not modified" reply. The caller sets the deadline."""
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                reply = await self._send(params, headers)
            except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, UnicodeError) as error:
                # Only the kind of error is shown: its text may hold the URL, and so the key.
                if not pauses:
                    kind = type(error).__name__
                    raise ServiceError(f"{self.name} could not be reached ({kind}).") from None
            else:
                if reply.status < 300 or reply.status == 304:
                    return reply
                if not (pauses and self._worth_retrying(reply)):
                    until = time.time() + min(reply.retry_after, LONGEST_HOLD)
                    self._held_until = max(self._held_until, until)
                    raise self._refusal(reply)
                pauses[0] = max(pauses[0], reply.retry_after)
            await asyncio.sleep(pauses.pop(0))

    def read(self, reply: Reply, parse: Callable[[bytes], T]) -> T:
        """Parse a body. One that makes no sense is the service's failure, like any other."""
        try:
            return parse(reply.body)
        except (ValueError, OverflowError, OSError, RecursionError) as error:
            web_page = reply.body.lstrip().startswith(b"<")
            cause = "a web page in place of JSON" if web_page else self._quote(str(error))
            raise ServiceError(f"{self.name} sent an unreadable reply: {cause}.") from None

    @staticmethod
    def _worth_retrying(reply: Reply) -> bool:
        if reply.retry_after > LONGEST_PAUSE:
            return False
        if reply.status == 429:  # a used-up quota does not come back within one call
            return "retry-after" in reply.headers or "concurrent" in reply.reason
        return reply.status >= 500

    def _refusal(self, reply: Reply) -> ServiceError:
        message = f"{self.name} answered HTTP {reply.status}"
        if reply.status == 429:
            message += " (rate limit)"
        if reply.reason:
            message += f": {self._quote(reply.reason)}"
        return ServiceError(message + ".")

    def _quote(self, text: str) -> str:
        return (text.replace(self._api_key, "[key]") if self._api_key else text)[:200].rstrip(".")

    async def _send(self, params: Mapping[str, str], headers: Mapping[str, str] | None) -> Reply:
        if self._api_key:
            params = {**params, "apikey": self._api_key}
        url = f"{self._endpoint}?{urlencode({**self._own_params, **params}, safe=',')}"
        request = self._client.build_request(
            "GET", url, headers={**self._headers, **(headers or {})}
        )
        await self._slots.acquire()
        # Cancelled at the wrong moment, httpx loses a pooled connection for good. So an
        # exchange runs to its own end or time limit, even if its caller has gone.
        exchange = asyncio.create_task(self._exchange(request))
        self._exchanges.add(exchange)
        exchange.add_done_callback(self._release)
        return await asyncio.shield(exchange)

    def _release(self, exchange: asyncio.Task[Reply]) -> None:
        self._exchanges.remove(exchange)
        self._slots.release()
        if not exchange.cancelled():
            exchange.exception()  # or asyncio logs a failure that nobody waited for

    async def _exchange(self, request: httpx.Request) -> Reply:
        if (wait := self._held_until - time.time()) > 0:
            raise ServiceError(f"{self.name} asked us to wait; {math.ceil(wait)} s are left.")
        async with asyncio.timeout(self._client.timeout.read):
            # httpx would follow redirects too, but reads their bodies with no limit.
            for _ in range(MAX_REDIRECTS + 1):
                async with aclosing(await self._client.send(request, stream=True)) as response:
                    if response.next_request is None:
                        body = await self._receive(response)
                        return Reply(response.status_code, response.headers, body)
                    request = response.next_request
        raise ServiceError(f"{self.name} redirected more than {MAX_REDIRECTS} times.")

    async def _receive(self, response: httpx.Response) -> bytes:
        """Inflate by hand: httpx has no limit on what one chunk of gzip may become."""
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            self._check_size(body)
        if response.headers.get("content-encoding", "").lower() != "gzip":
            return bytes(body)
        try:
            inflated = zlib.decompressobj(wbits=31).decompress(body, MAX_BODY_BYTES + 1)
        except zlib.error:
            raise ServiceError(f"{self.name} sent damaged gzip data.") from None
        self._check_size(inflated)
        return inflated

    def _check_size(self, body: bytes | bytearray) -> None:
        if len(body) > MAX_BODY_BYTES:
            raise ServiceError(f"{self.name} sent more than {MAX_BODY_BYTES:,} bytes.")
