"""One GET of an outside JSON service: retries, rate limits, size limits and plain errors."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Protocol, TypeVar
from urllib.parse import parse_qsl, urlencode

import httpx
import msgspec

from quartet_mcp.kit.bodies import BadBody
from quartet_mcp.kit.outbound import Unreachable
from quartet_weather import __version__
from quartet_weather.errors import Refused, ServiceError, TurnedOff
from quartet_weather.net.endpoints import Endpoint

T = TypeVar("T")

RETRY_PAUSES = (0.2, 0.6)
LONGEST_PAUSE = 2  # a longer Retry-After fails the call, and holds back later ones
LONGEST_HOLD = 3600
CONNECT_SECONDS = 3  # a stalled connection is given up, to leave time for another try
MAX_BODY_BYTES = 2_000_000  # a forecast is about 25 KB
MAX_REDIRECTS = 3
MAX_IN_FLIGHT = 4  # keyless Open-Meteo refuses more than five requests at once


class Network(Protocol):
    """The kit's `Outbound`, or the sample data that takes its place in --demo."""

    async def send(self, request: httpx.Request, limit: int) -> tuple[httpx.Response, bytes]: ...

    async def close(self) -> None: ...


class _Problem(msgspec.Struct):
    reason: str = ""  # Open-Meteo's word for it
    detail: str = ""  # the NWS's and Bright Sky's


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
    def __init__(self, network: Network, name: str, endpoint: Endpoint) -> None:
        self.name = name
        self.is_on = endpoint.turned_on_by is None
        self._network = network
        self._endpoint = endpoint
        self.url, _, query = endpoint.url.partition("?")
        self._own_params = dict(parse_qsl(query))
        if endpoint.api_key:
            self._own_params["apikey"] = endpoint.api_key
        contact = f" ({endpoint.contact.strip()})" if endpoint.contact else ""
        self._headers = {"User-Agent": f"quartet-weather/{__version__}{contact}"}
        self._slots = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._held_until = 0.0

    @contextlib.asynccontextmanager
    async def until(self, deadline: float) -> AsyncIterator[None]:
        """Make it this service's failure if the block is not done at a time on the loop's clock."""
        try:
            async with asyncio.timeout_at(deadline):
                yield
        except TimeoutError:
            raise ServiceError(f"{self.name} did not answer in time.") from None

    async def get(
        self,
        params: Mapping[str, str],
        headers: Mapping[str, str] | None = None,
        *,
        url: str | None = None,
    ) -> Reply:
        """A successful or "not modified" reply. The caller sets the deadline."""
        if not self.is_on:
            flag = self._endpoint.turned_on_by
            raise TurnedOff(f"{self.name} is turned off. Start the server with {flag} to use it.")
        address = f"{url or self.url}?{urlencode({**self._own_params, **params}, safe=',')}"
        pauses = list(RETRY_PAUSES)
        while True:
            try:
                reply = await self._send(address, self._headers | dict(headers or {}))
            except Unreachable as error:
                if not pauses:
                    raise ServiceError(f"{self.name} could not be reached ({error}).") from None
            else:
                if reply.status < 300 or reply.status == 304:
                    return reply
                if not (pauses and _worth_retrying(reply)):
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

    async def _send(self, address: str, headers: dict[str, str]) -> Reply:
        time_limits = {"timeout": {"connect": CONNECT_SECONDS}}
        try:
            request = httpx.Request("GET", address, headers=headers, extensions=time_limits)
        except (httpx.InvalidURL, UnicodeError):  # its text may quote the key
            raise ServiceError(f"The URL that is set for {self.name} is not valid.") from None
        async with self._slots:
            if (wait := self._held_until - time.time()) > 0:
                raise ServiceError(f"{self.name} asked us to wait; {math.ceil(wait)} s are left.")
            try:
                return await self._follow_redirects(request)
            except BadBody as error:
                raise ServiceError(f"{self.name} sent an unreadable reply. {error}") from None

    async def _follow_redirects(self, request: httpx.Request) -> Reply:
        for _ in range(MAX_REDIRECTS + 1):
            response, body = await self._network.send(request, MAX_BODY_BYTES)
            if response.next_request is None:
                return Reply(response.status_code, response.headers, body)
            request = response.next_request
        raise ServiceError(f"{self.name} redirected more than {MAX_REDIRECTS} times.")

    def _refusal(self, reply: Reply) -> Refused:
        message = f"{self.name} answered HTTP {reply.status}"
        if reply.status == 429:
            message += " (rate limit)"
        if reply.reason:
            message += f": {self._quote(reply.reason)}"
        return Refused(message + ".", reply.status)

    def _quote(self, text: str) -> str:
        """A service's own words, cut short and without the key."""
        if self._endpoint.api_key:
            text = text.replace(self._endpoint.api_key, "[key]")
        return text[:200].rstrip(".")


def _worth_retrying(reply: Reply) -> bool:
    if reply.retry_after > LONGEST_PAUSE:
        return False
    if reply.status == 429:  # a used-up quota does not come back within one call
        return "retry-after" in reply.headers or "concurrent" in reply.reason
    return reply.status >= 500
