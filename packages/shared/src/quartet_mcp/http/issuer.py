"""An OAuth issuer's public keys, and verifying the JWTs that it signed."""

import asyncio
import logging
import time
from urllib.parse import urlsplit

import httpx
import jwt
import msgspec

from quartet_mcp.http.origins import is_loopback, parse_origin
from quartet_mcp.wire.jsonrpc import Json

# Never HS256: the "secret" would be a key that anyone can download.
ALGORITHMS = [*(f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512))]
ALGORITHMS += ["EdDSA"]
SECONDS_OF_CLOCK_SKEW = 5
SECONDS_TO_TRUST_KEYS = 300  # a withdrawn key stops working within this time
_SECONDS_BETWEEN_FETCHES = 1  # made-up key ids must not turn us on the issuer
_SECONDS_TO_FETCH = 10

log = logging.getLogger(__name__)


class IssuerDown(Exception):
    """The token may be fine, but there is no way to tell."""


class _Metadata(msgspec.Struct):
    issuer: str
    jwks_uri: str


def is_secure(url: str) -> bool:
    origin = parse_origin(url)
    return origin is not None and (origin[0] == "https" or is_loopback(origin[1]))


class Issuer:
    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: dict[str | None, jwt.PyJWK] = {}
        self._fetched_at = self._tried_at = float("-inf")
        self._fetching = asyncio.Lock()

    async def verify(self, token: str, audience: str) -> Json:
        """The token's claims. Raises jwt.PyJWTError if it is not valid."""
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError("The token is not signed with an accepted algorithm")
        return jwt.decode(
            token,
            await self._key(header.get("kid")),
            algorithms=ALGORITHMS,
            issuer=self._url,
            audience=audience,
            leeway=SECONDS_OF_CLOCK_SKEW,
            options={"require": ["exp", "iss", "aud", "sub"]},
        )

    async def _key(self, key_id: str | None) -> jwt.PyJWK:
        asked_at = time.monotonic()
        if key_id not in self._keys or asked_at - self._fetched_at > SECONDS_TO_TRUST_KEYS:
            async with self._fetching:
                if self._tried_at < asked_at:  # or another request has just fetched for us
                    await self._refresh()
            if self._fetched_at < self._tried_at:
                raise IssuerDown
        if key_id not in self._keys:
            raise jwt.InvalidKeyError("The issuer has no such key")
        return self._keys[key_id]

    async def _refresh(self) -> None:
        await asyncio.sleep(max(0, self._tried_at + _SECONDS_BETWEEN_FETCHES - time.monotonic()))
        try:
            async with asyncio.timeout(_SECONDS_TO_FETCH), httpx.AsyncClient() as http:
                response = await http.get(await self._find_keys(http))
                keys = jwt.PyJWKSet.from_dict(msgspec.json.decode(response.content, type=Json)).keys
        except (httpx.HTTPError, jwt.PyJWTError, TimeoutError, ValueError) as error:
            log.error("Cannot get the keys of %s: %r", self._url, error)
            self._tried_at = time.monotonic()
            return
        self._keys = {key.key_id: key for key in keys}
        if len(keys) == 1:  # then a token need not name it
            self._keys[None] = keys[0]
        self._fetched_at = self._tried_at = time.monotonic()

    async def _find_keys(self, http: httpx.AsyncClient) -> str:
        """Issuers publish their metadata as RFC 8414 says, or as OpenID Connect does."""
        parts = urlsplit(self._url.rstrip("/"))
        for path in (
            f"/.well-known/oauth-authorization-server{parts.path}",
            f"{parts.path}/.well-known/openid-configuration",
        ):
            response = await http.get(parts._replace(path=path).geturl())
            if response.is_success:
                found = msgspec.json.decode(response.content, type=_Metadata)
                if found.issuer != self._url:
                    raise ValueError(f"it calls itself {found.issuer}; the two must match exactly")
                if not is_secure(found.jwks_uri):
                    raise ValueError("its jwks_uri is not https")
                return found.jwks_uri
        raise ValueError("it publishes no metadata")
