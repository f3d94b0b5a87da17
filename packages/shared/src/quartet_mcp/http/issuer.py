"""An OAuth issuer's public keys, and verifying the JWTs that it signed.

`jwt.PyJWKClient` would block the event loop, skip keys with no id, and take an RSA key that
names no algorithm for RS256 only. So the keys are fetched and chosen here.
"""

import asyncio
import contextlib
import logging
import time
from urllib.parse import urlsplit

import httpx
import jwt
import msgspec

from quartet_mcp.http.origins import is_loopback, parse_origin
from quartet_mcp.kit.bodies import BadBody
from quartet_mcp.kit.outbound import Outbound, Unreachable
from quartet_mcp.wire.jsonrpc import Json

# Never HS256: the "secret" would be a key that anyone can download.
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512"]
ALGORITHMS += ["ES256", "ES384", "ES512", "EdDSA"]
SECONDS_OF_CLOCK_SKEW = 5
SECONDS_TO_TRUST_KEYS = 300  # a withdrawn key stops working within this time
_SECONDS_BETWEEN_FETCHES = 1  # limit fetches, so that false tokens cannot flood the issuer
_SECONDS_TO_FETCH = 10
_MAX_DOCUMENT_BYTES = 1_000_000

log = logging.getLogger(__name__)


class IssuerDown(Exception):
    """The token may be fine, but there is no way to tell."""


class _Metadata(msgspec.Struct):
    issuer: str
    jwks_uri: str


class _KeySet(msgspec.Struct):
    keys: list[Json]


def is_secure(url: str) -> bool:
    origin = parse_origin(url)
    return origin is not None and (origin[0] == "https" or is_loopback(origin[1]))


class Issuer:
    def __init__(self, url: str, audience: str) -> None:
        self._url = url
        self._audience = audience
        self._keys: dict[str, list[jwt.PyJWK]] = {}  # by the algorithm that they can check
        self._fetched_at = self._tried_at = float("-inf")
        self._fetching = asyncio.Lock()

    async def verify(self, token: str) -> Json:
        """The token's claims. Raises jwt.PyJWTError if it is not valid."""
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError("The token is not signed with an accepted algorithm")
        if time.monotonic() - self._fetched_at < SECONDS_TO_TRUST_KEYS:
            with contextlib.suppress(jwt.InvalidSignatureError):  # the issuer may have a new key
                return self._claims(token, header)
        await self._refresh()
        return self._claims(token, header)

    def _claims(self, token: str, header: Json) -> Json:
        for key in self._keys.get(header["alg"], []):
            is_another_key = key.key_id and header.get("kid") not in (None, key.key_id)
            if is_another_key:
                continue
            with contextlib.suppress(jwt.InvalidSignatureError, jwt.InvalidKeyError):
                return jwt.decode(
                    token,
                    key,
                    algorithms=[header["alg"]],
                    issuer=self._url,
                    audience=self._audience,
                    leeway=SECONDS_OF_CLOCK_SKEW,
                    options={"require": ["exp", "iss", "aud", "sub"]},
                )
        raise jwt.InvalidSignatureError("None of the issuer's keys signed it")

    async def _refresh(self) -> None:
        asked_at = time.monotonic()
        async with self._fetching:
            if self._tried_at < asked_at:  # or another request has just fetched for us
                await asyncio.sleep(self._tried_at + _SECONDS_BETWEEN_FETCHES - time.monotonic())
                try:
                    self._keys = await self._fetch_keys()
                    self._fetched_at = self._tried_at = time.monotonic()
                except (Unreachable, BadBody, TimeoutError, ValueError, httpx.InvalidURL) as error:
                    log.error("Cannot get the keys of %s: %r", self._url, error)
                    self._tried_at = time.monotonic()
        if self._fetched_at < self._tried_at:
            raise IssuerDown

    async def _fetch_keys(self) -> dict[str, list[jwt.PyJWK]]:
        outbound = Outbound()
        try:
            async with asyncio.timeout(_SECONDS_TO_FETCH):
                body = await _get(outbound, await self._find_keys(outbound))
        finally:
            await outbound.close()
        published = msgspec.json.decode(body, type=_KeySet).keys
        return {algorithm: _keys_for(algorithm, published) for algorithm in ALGORITHMS}

    async def _find_keys(self, outbound: Outbound) -> str:
        """Issuers publish their metadata as RFC 8414 says, or as OpenID Connect does."""
        parts = urlsplit(self._url.rstrip("/"))
        for path in (
            f"/.well-known/oauth-authorization-server{parts.path}",
            f"/.well-known/openid-configuration{parts.path}",
            f"{parts.path}/.well-known/openid-configuration",
        ):
            try:
                body = await _get(outbound, parts._replace(path=path).geturl())
                found = msgspec.json.decode(body, type=_Metadata)
            except (ValueError, BadBody):  # such as the web page that a site gives for any path
                continue
            if found.issuer != self._url:
                raise ValueError(f"it calls itself {found.issuer}; the two must match exactly")
            if not is_secure(found.jwks_uri):
                raise ValueError("its jwks_uri is not https")
            return found.jwks_uri
        raise ValueError("it publishes no metadata")


async def _get(outbound: Outbound, url: str) -> bytes:
    request = httpx.Request("GET", url, headers={"user-agent": "quartet-mcp"})
    response, body = await outbound.send(request, _MAX_DOCUMENT_BYTES)
    if not response.is_success:
        raise ValueError(f"{url} answered HTTP {response.status_code}")
    return body


def _keys_for(algorithm: str, published: list[Json]) -> list[jwt.PyJWK]:
    """A key that names no algorithm serves each one that fits its type."""
    keys = []
    for entry in published:
        if entry.get("use", "sig") == "sig" and entry.get("alg", algorithm) == algorithm:
            with contextlib.suppress(jwt.PyJWTError, ValueError, TypeError):
                keys.append(jwt.PyJWK(entry, algorithm))
    return keys
